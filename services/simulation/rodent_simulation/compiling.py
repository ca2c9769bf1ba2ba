"""Has the kernels for triggers and linked arenas compiled before anybody needs them."""

import logging
import os
import subprocess
import sys
import threading

import rodent
from rodent.engine.kernels.episodes import drive
from rodent.engine.kernels.stepping import advance


def compile_triggers_aside() -> None:
    """Call it after warming up. If that found the cache empty, another process fills in the rest.

    The service starts meanwhile, and later loads the kernels from the cache.
    """
    if any(kernel.stats.cache_misses for kernel in (advance, drive)):  # type: ignore[union-attr]
        command = [sys.executable, "-m", __name__]
        threading.Thread(target=subprocess.run, args=[command], daemon=True).start()


if __name__ == "__main__":
    os.nice(19)
    logging.disable(logging.WARNING)  # the notice of compiling would not be a line of JSON
    for model in (None, lambda observation: 0):
        rodent.experiment("home_cage_open_field").run(1, model=model)
