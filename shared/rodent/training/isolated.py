"""Someone else's model as a controller. It runs in a process of its own, and can harm only that."""

import json
import math
import os
import select
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.training.controllers import Policy, as_action

SLACK_SECONDS, SECONDS_AN_ACTION = 10.0, 0.05
"""It may fall this far behind a pace of one action in so many seconds."""


class IsolatedPolicy(Policy):
    """`info` is what the model check found. After a failure, the next action starts it afresh."""

    deterministic = True

    def __init__(self, content: bytes, info: dict[str, Any], provenance: dict[str, Any]) -> None:
        self._content, self._info, self.provenance = content, info, provenance
        self.episode_length, self.dt = info["episode_length"], info["dt"]
        self._answer_bytes = 8 * math.prod(info["output"]["shape"])
        self._process: Any = None
        self._stop: Callable[[], object] = lambda: None
        self._slack = SLACK_SECONDS

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        is_index = self._info["action"] == "index"

        def decide() -> None:
            answer = np.frombuffer(self._ask(observation.tobytes()))
            action[0] = as_action(answer.astype(np.int64) if is_index else answer)

        return decide

    def close(self) -> None:
        self._stop()
        self._process = None

    def _ask(self, observation: bytes) -> bytes:
        began = time.monotonic()
        try:
            if self._process is None:
                self._start()
            os.write(self._process.stdin.fileno(), observation)
            in_time = self._answers.poll(1000 * max(self._slack, 0))
            answer = os.read(self._process.stdout.fileno(), self._answer_bytes) if in_time else b""
        except BrokenPipeError:
            in_time, answer = [(0, 0)], b""
        self._slack = min(
            self._slack + SECONDS_AN_ACTION - (time.monotonic() - began), SLACK_SECONDS
        )
        if len(answer) == self._answer_bytes:
            return answer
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
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process, self._slack = subprocess.Popen(command, env=settings, **pipes), SLACK_SECONDS  # type: ignore[call-overload]
        self._stop = weakref.finalize(self, _end, self._process)
        self._answers = select.poll()
        self._answers.register(self._process.stdout, select.POLLIN)
        self._process.stdin.write(self._content)
        self._process.stdin.flush()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
