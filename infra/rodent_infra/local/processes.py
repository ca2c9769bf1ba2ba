"""A process that is started, watched and stopped, with its output in a file."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rodent.errors import RodentError
from rodent_infra.secret_files import write_private

READY_SECONDS, STOP_SECONDS = 180, 10
LOG_BYTES = 50_000_000
_SET_PARENT_DEATH_SIGNAL = 1


@dataclass
class Process:
    """Its id stands in `run/<name>.pid`, and its output in `logs/<name>.log`, under `home`."""

    name: str
    home: Path
    command: list[str]
    is_ready: Callable[[], bool]
    options: dict[str, Any] = field(default_factory=dict)
    stop_signal: int = signal.SIGTERM
    started_at: float = 0.0
    _child: subprocess.Popen[bytes] | None = None
    _is_stopping: bool = False

    @property
    def log_path(self) -> Path:
        return self.home / "logs" / f"{self.name}.log"

    @property
    def alive(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self) -> None:
        self._kill_group()
        # Should the launcher itself be killed, Linux stops its children.
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        with self.log_path.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=prctl
                and (lambda: prctl(_SET_PARENT_DEATH_SIGNAL, int(self.stop_signal))),
                **self.options,
            )
        self.started_at, self._is_stopping = time.monotonic(), False
        write_private(self.home / "run" / f"{self.name}.pid", str(self._child.pid))

    def wait_until_ready(self) -> None:
        while not self.is_ready():
            if not self.alive or time.monotonic() > self.started_at + READY_SECONDS:
                last_words = self.log_path.read_bytes()[-600:].decode(errors="replace")
                raise RodentError(f"{self.name} did not start. {self.log_path} ends:\n{last_words}")
            time.sleep(0.05)

    def trim_log(self) -> None:
        """Keep a full log as the one old log, and begin again."""
        if self.log_path.stat().st_size > LOG_BYTES:
            self.log_path.with_suffix(".old.log").write_bytes(self.log_path.read_bytes())
            os.truncate(self.log_path, 0)

    def ask_to_stop(self) -> None:
        if self._child and not self._is_stopping:  # a second signal would cut its stopping short
            self._is_stopping = True
            self._child.send_signal(self.stop_signal)

    def stop(self) -> None:
        self.ask_to_stop()
        if self._child:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(STOP_SECONDS)
            self._kill_group()
            (self.home / "run" / f"{self.name}.pid").unlink(missing_ok=True)

    def _kill_group(self) -> None:
        if self._child:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self._child = None
