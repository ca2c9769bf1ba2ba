"""Keeps the rows of a recorded run as it grows."""

import numpy as np

from rodent.engine.kernels.state_layout import ROW, SOURCE_ROW, Rows
from rodent.errors import RodentError
from rodent.schemas import limits

NO_ROWS = Rows(np.empty(0, ROW), np.empty((0, 0), SOURCE_ROW))


class Recorder:
    """Hands out room for rows. Rows that are written never change, so copies can share them."""

    def __init__(self, sources: int) -> None:
        self._room = Rows(np.empty(0, ROW), np.empty((0, sources), SOURCE_ROW))
        self._most = limits.RECORDING_BYTES // (ROW.itemsize + sources * SOURCE_ROW.itemsize)

    def reserve(self, kept: int, wanted: int) -> None:
        """Make room for `wanted` rows in all, keeping the first `kept`."""
        if wanted <= len(self._room.rat):
            return
        if wanted > self._most:
            raise RodentError(
                f"Recording {wanted - 1:,} steps would pass the limit of "
                f"{limits.RECORDING_BYTES / 1e9:g} GB. Run at most {self._most - 1:,} steps, "
                "or keep the summary only."
            )
        size = min(max(wanted, 2 * kept), self._most)
        larger = Rows(*(np.empty((size, *part.shape[1:]), part.dtype) for part in self._room))
        for new, old in zip(larger, self._room, strict=True):
            new[:kept].view(np.uint8)[:] = old[:kept].view(np.uint8)
        self._room = larger

    def rows(self, first: int, last: int) -> Rows:
        return Rows(self._room.rat[first:last], self._room.sources[first:last])

    def fork(self, kept: int) -> "Recorder":
        """Return a recorder that shares the first `kept` rows, and has no room beyond them."""
        fork = Recorder(self._room.sources.shape[1])
        fork._room = self.rows(0, kept)
        return fork
