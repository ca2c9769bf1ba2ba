"""An episode log on disk: its settings, a record an episode, and each environment's actions.

An environment adds all its copies' actions, step after step, to a file of its own. They are written
before the record that points at them, and records have one size. A kill in mid-write therefore
leaves at worst some unused actions and part of a record, which is ignored and then replaced.
"""

import io
import itertools
import json
import os
import sys
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from rodent.engine.kernels.bound import bind
from rodent.engine.kernels.episode_layout import ACTION_BYTES, ENDING, Episodes, Ledger
from rodent.engine.kernels.episodes import find_intact, note_endings
from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.files import file_errors, replacing

if sys.platform == "win32":
    from portalocker import LOCK_EX, lock, unlock
else:  # called directly, since portalocker's checks take a sixth as long as a step of 256 copies
    from fcntl import LOCK_EX, LOCK_UN
    from fcntl import flock as lock

    def unlock(file: io.IOBase) -> None:
        lock(file, LOCK_UN)


_BUFFER_BYTES, _CACHED_BYTES = 1 << 18, 1 << 22


class LogFiles:
    """Any number of processes may add to one log."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._settings = self.folder / "settings.json"
        self.records_path = self.folder / "episodes.bin"

    def begin(self, settings: dict[str, Any]) -> None:
        """Make the folder a log with these settings, unless it is one already."""
        with file_errors("write", self.folder):
            if self._settings.exists():
                return
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.records_path.open("ab") as records:
                lock(records, LOCK_EX)
                if not self._settings.exists() and not records.seek(0, os.SEEK_END):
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
            return self.records_path.stat().st_size // ENDING.itemsize

    def read_records(self, first: int, count: int) -> tuple[Array, Array]:
        """Return the records, and whether each is intact."""
        with file_errors("read", self.records_path):
            records = np.fromfile(self.records_path, ENDING, count, offset=first * ENDING.itemsize)
        find_intact(_words(records), intact := np.empty(len(records), bool))
        return records, intact

    def read_actions(self, record: Any) -> Array | None:
        """Return an episode's (step, 2) actions, or None if they are not all there."""
        path = self.actions_path(record["writer"])
        first, copies, length = (int(record[name]) for name in ("first", "copies", "length"))
        span = (length - 1) * copies + 1
        with file_errors("read", path):
            if path.stat().st_size < first + span * ACTION_BYTES:
                return None
            return np.array(np.memmap(path, "<f4", "r", first, (span, 2))[::copies])

    def actions_path(self, writer: int) -> Path:
        return self.folder / f"actions-{writer}.bin"


class LogWriter:
    """One environment's end of a log. Keep `rewards` and `terminated` up for each copy."""

    def __init__(self, files: LogFiles, episodes: Episodes) -> None:
        self._folder, opened = files.folder, ExitStack()
        self._close = weakref.finalize(self, opened.close)
        with file_errors("write", files.folder):
            self._records = opened.enter_context(files.records_path.open("ab", buffering=0))
            for number in itertools.count():
                with suppress(FileExistsError):
                    actions = files.actions_path(number).open("xb", buffering=_BUFFER_BYTES)
                    self._actions = opened.enter_context(actions)
                    break
        self.add_actions = self._actions.write
        """Takes each step's actions, as float32 bytes. Give its OSError to `fail`."""
        self._moves, self._ended, self._cached = episodes.actions.data, episodes.restart, 0
        count = len(episodes.current)
        self.rewards, self.terminated = np.zeros(count), np.zeros(count, bool)
        endings = np.zeros(count, ENDING)
        self._endings = endings.view(np.uint8).data
        ledger = Ledger(
            episodes.current,
            episodes.restart,
            self.terminated,
            self.rewards,
            endings,
            _words(endings),
            episodes.length,
            number,
        )
        self._note_endings = bind(note_endings, ledger, 0)

    def add_step(self, terminated: Array) -> None:
        """Write down a step of many copies, and the episodes that it ended."""
        try:
            self._cached += self.add_actions(self._moves)
            if self._cached > _CACHED_BYTES and sys.platform == "linux":
                # Nobody reads them back soon, and reusing pages is cheaper than taking new ones.
                os.posix_fadvise(self._actions.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                self._cached = 0
        except OSError as error:
            self.fail(error)
        if np.count_nonzero(self._ended):
            self.terminated[...] = terminated
            self.add_ended()

    def add_ended(self) -> None:
        """Write down the episodes that are marked to restart."""
        records = self._records
        try:
            self._actions.flush()
            content = self._endings[: self._note_endings(self._actions.tell()) * ENDING.itemsize]
            lock(records, LOCK_EX)
            try:
                size = records.seek(0, os.SEEK_END)
                if torn := size % ENDING.itemsize:
                    records.truncate(size - torn)
                while content:
                    content = content[records.write(content) :]
            finally:
                unlock(records)
        except OSError as error:
            self.fail(error)

    def fail(self, error: OSError) -> None:
        with file_errors("write", self._folder):
            raise error

    def close(self) -> None:
        with suppress(OSError):  # what is left unwritten belongs to no record
            self._close()


def _words(records: Array) -> Array:
    return records.view("<u4").reshape(-1, ENDING.itemsize // 4)
