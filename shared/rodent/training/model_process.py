"""Answers observations with a model, with its memory capped. `isolated` starts this as a process.

Standard input holds the model and then observations. It writes one byte once it is ready, and then
its output's bytes for each observation.
"""

import json
import os
import signal
import sys
from typing import Any

import numpy as np

from rodent.training.model_check import open_session
from rodent.training.model_probe import cap_memory

LAST_RESORT_SECONDS = 15
"""Of processor time for one answer. It ends a hung model whose parent has died."""


def serve(info: dict[str, Any]) -> None:
    source, target, requests = info["input"], info["output"], sys.stdin.buffer
    content = requests.read(info["size_bytes"])
    cap_memory(len(content))
    signal.setitimer(signal.ITIMER_PROF, LAST_RESORT_SECONDS)
    session = open_session(content)
    given = np.zeros(source["shape"], source["dtype"])
    answer = np.zeros(target["shape"], target["dtype"])
    binding = session.io_binding()
    binding.bind_input(source["name"], "cpu", 0, given.dtype, given.shape, given.ctypes.data)
    binding.bind_output(target["name"], "cpu", 0, answer.dtype, answer.shape, answer.ctypes.data)
    os.write(sys.stdout.fileno(), b"!")
    while content := requests.read(4 * given.size):
        signal.setitimer(signal.ITIMER_PROF, LAST_RESORT_SECONDS)
        given[:] = np.frombuffer(content, np.float32)
        session.run_with_iobinding(binding)
        os.write(sys.stdout.fileno(), answer.data)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
