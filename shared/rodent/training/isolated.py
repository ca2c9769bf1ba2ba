"""Someone else's model as a controller. It runs in its own process, and can harm only that."""

import json
import os
import select
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.training.controllers import Policy, as_action

SLACK_SECONDS, SECONDS_AN_ACTION = 10.0, 0.05
"""It may fall this far behind a pace of one action in so many seconds."""
START_SECONDS = 120
"""Starting is not held against its pace: many may start at once on a busy machine."""


class IsolatedPolicy(Policy):
    """`info` is what the model check found. After a failure, the next action starts it afresh."""

    deterministic = True

    def __init__(self, content: bytes, info: dict[str, Any], provenance: dict[str, Any]) -> None:
        self._content, self._info, self.provenance = content, info, provenance
        self.episode_length, self.dt = info["episode_length"], info["dt"]
        self._process: Any = None
        self._stop: Callable[[], object] = lambda: None
        self._slack = SLACK_SECONDS

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        output = self._info["output"]
        direct = self._info["action"] == "continuous" and output["dtype"] == "float32"
        answer = action if direct else np.zeros(output["shape"], output["dtype"])

        def decide() -> None:
            self._ask(observation, answer)
            if not direct:
                action[0] = as_action(answer)

        return decide

    def close(self) -> None:
        self._stop()
        self._process = None

    def _ask(self, observation: Array, answer: Array) -> None:
        if self._process is None:
            self._start()
        began = time.monotonic()
        try:
            os.write(self._process.stdin.fileno(), observation.data)
            in_time = bool(self._answers.poll(1000 * max(self._slack, 0)))
            size = os.readv(self._process.stdout.fileno(), [answer.data]) if in_time else 0
        except BrokenPipeError:
            in_time, size = True, 0
        self._slack = min(
            self._slack + SECONDS_AN_ACTION - (time.monotonic() - began), SLACK_SECONDS
        )
        if size == answer.nbytes:
            return
        self.close()
        if in_time:
            raise RodentError(
                "The model stopped on an observation: it ran out of memory, or failed."
            )
        raise RodentError(
            f"The model is too slow: it must average {SECONDS_AN_ACTION * 1000:g} ms an action."
        )

    def _start(self) -> None:
        command = [
            sys.executable,
            "-P",
            "-m",
            "rodent.training.model_process",
            json.dumps(self._info),
        ]
        settings = {
            name: value for name, value in os.environ.items() if not name.startswith("RODENT_")
        }
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=settings | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy's threads only slow its start
        )
        self._slack = SLACK_SECONDS
        self._stop = weakref.finalize(self, _end, self._process)
        self._answers = select.poll()
        self._answers.register(self._process.stdout, select.POLLIN)
        with suppress(BrokenPipeError):  # the first observation finds that it has died
            self._process.stdin.write(self._content)
            self._process.stdin.flush()
        if not self._answers.poll(1000 * START_SECONDS):
            self.close()
            raise RodentError(f"The model did not start within {START_SECONDS} s. Try again.")
        os.read(self._process.stdout.fileno(), 1)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
