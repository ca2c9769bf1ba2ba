"""An episode log on disk: its settings, a record an episode, and each environment's actions.

An environment adds all its copies' actions, step after step, to a file of its own. They are written
before the record that points at them, and records have one size. A kill in mid-write therefore
leaves at worst some unused actions and part of a record, which is ignored and then replaced.
"""

import itertools
import json
import os
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import portalocker

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.files import file_errors, replacing

TRUNCATED, TERMINATED, INTERRUPTED = range(3)
OUTCOMES = ["truncated", "terminated", "interrupted"]
RECORD = np.dtype(
    [
        *((name, "<u8") for name in ("seed", "digest", "first")),
        *((name, "<f8") for name in ("x", "z", "heading", "reward")),
        *((name, "<u4") for name in ("length", "copy", "copies", "writer", "outcome")),
    ]
)
"""An episode's actions are every `copies`th of its writer's, from the `first` on."""
ACTION = np.dtype(("<f4", 2))
_FROM_ENGINE = ["seed", "digest", "x", "z", "heading", "length"]


class LogFiles:
    """Any number of processes may add to one log."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._settings = self.folder / "settings.json"
        self.records_path = self.folder / "episodes.bin"

    def begin(self, settings: dict[str, Any]) -> None:
        """Make the folder a log with these settings, unless it is one already."""
        with file_errors("write", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.records_path.open("ab") as records, _locked(records) as size:
                if not self._settings.exists() and not size:
                    with replacing(self._settings) as scratch:
                        scratch.write_text(json.dumps(settings, indent=2), "utf-8")

    def read_settings(self) -> object:
        with file_errors("read", self._settings):
            if not self._settings.exists():
                raise RodentError(
                    f"'{self.folder}' is not an episode log: it has no settings.json."
                )
            try:
                return json.loads(self._settings.read_bytes())
            except (ValueError, RecursionError) as error:
                raise RodentError(f"Cannot read '{self._settings}': {error}.") from None

    def count(self) -> int:
        with file_errors("read", self.records_path):
            return self.records_path.stat().st_size // RECORD.itemsize

    def read_records(self, first: int, count: int) -> Array:
        with file_errors("read", self.records_path):
            return np.fromfile(self.records_path, RECORD, count, offset=first * RECORD.itemsize)

    def read_actions(self, record: Any) -> Array | None:
        """Return an episode's (step, 2) actions, or None if they are not all there."""
        path = self.actions_path(record["writer"])
        first, copies, length = (int(record[name]) for name in ("first", "copies", "length"))
        last = first + (length - 1) * copies
        with file_errors("read", path):
            if not (length and copies) or path.stat().st_size < (last + 1) * ACTION.itemsize:
                return None
            return np.array(np.memmap(path, ACTION, "r", shape=last + 1)[first::copies])

    def actions_path(self, writer: int) -> Path:
        return self.folder / f"actions-{writer}.bin"


class LogWriter:
    """One environment's end of a log. Add each step's actions to `pending`, as float32 bytes."""

    def __init__(self, files: LogFiles, copies: int) -> None:
        self.pending = bytearray()
        self._files, self._copies = files, copies
        self._open = ExitStack()
        self.close = weakref.finalize(self, self._open.close)
        with file_errors("write", files.folder):
            self._records = self._open.enter_context(files.records_path.open("ab", buffering=0))
            for self._number in itertools.count():
                with suppress(FileExistsError):
                    actions = files.actions_path(self._number).open("xb", buffering=0)
                    self._actions = self._open.enter_context(actions)
                    break

    def flush(self) -> None:
        with file_errors("write", self._files.folder):
            while self.pending:
                del self.pending[: self._actions.write(self.pending)]

    def add(self, ended: Array, copies: Any, rewards: Any, outcomes: Any) -> None:
        """Write down the EPISODE records that these copies have ended with the latest step."""
        self.flush()
        records = np.empty(len(ended), RECORD)
        records[_FROM_ENGINE] = ended[_FROM_ENGINE]
        records["copy"], records["reward"], records["outcome"] = copies, rewards, outcomes
        records["writer"], records["copies"] = self._number, self._copies
        written = self._actions.tell() // ACTION.itemsize
        records["first"] = written - ended["length"] * self._copies + copies
        content = memoryview(records.view(np.uint8))
        with file_errors("write", self._files.folder), _locked(self._records) as size:
            if torn := size % RECORD.itemsize:
                self._records.truncate(size - torn)
            while content:
                content = content[self._records.write(content) :]


@contextmanager
def _locked(records: Any) -> Iterator[int]:
    """Keep other writers out of the records' file, and yield its size."""
    portalocker.lock(records, portalocker.LOCK_EX)
    try:
        yield records.seek(0, os.SEEK_END)
    finally:
        portalocker.unlock(records)
