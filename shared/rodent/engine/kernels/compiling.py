"""The decorators that compile kernels, and where the compiled code is kept."""

import functools
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

from rodent.errors import RodentError

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts.
_STRICT = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inline(function: Function) -> Function:
    """Compile a function that other kernels absorb, which lets their loops be vectorised."""
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_STRICT)(function)
    )


def seldom(function: Function) -> Function:
    """Compile a function that other kernels call now and then."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_STRICT)(function))


def entry(function: Function) -> Function:
    """Compile a kernel that Python calls. It is cached on disk, and releases the GIL."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder(users_folder))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_STRICT)(function))
    except RuntimeError as error:  # numba found no folder to write in
        raise RodentError(
            f"Cannot keep the compiled engine in '{_cache_folder(users_folder).parent}'. "
            "Set NUMBA_CACHE_DIR to a folder that you can write to."
        ) from error
    finally:
        numba.config.CACHE_DIR = users_folder


@functools.cache
def _cache_folder(users_folder: str) -> Path:
    """Name it after all the kernels' sources: numba alone misses an edit to a callee."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    base = Path(users_folder or platformdirs.user_cache_dir("rodent-lab"))
    return base / f"kernels-{hashlib.sha256(sources).hexdigest()[:16]}"


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, the first time that a kernel is not in the cache."""

    shown = False

    def on_start(self, started: Any) -> None:
        if not self.shown and started.data["dispatcher"].__module__.startswith(__package__):
            self.shown = True
            logging.getLogger("rodent").warning(
                "Compiling the engine for this computer. It takes about half a minute, once."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
