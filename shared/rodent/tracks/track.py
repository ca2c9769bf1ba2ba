"""One animal's path, ready to be put on a floor."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from rodent.schemas.tracks import TrackRecord
from rodent.tracks.alignment import Alignment
from rodent.tracks.filtering import resampled, smoothed
from rodent.tracks.raw import Array

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Placed:
    """A track on a floor: seconds from 0, and centimetres right and down from the top left."""

    time: Array
    x: Array
    z: Array
    tracked: Array
    """False, with NaN for `x` and `z`, where a gap was not bridged."""
    arena: Array | None = None
    """Each sample's arena id, for an export of linked arenas. `x` and `z` are that arena's."""
    jumps: Array = field(default_factory=lambda: np.empty(0, np.int64))
    """The rows after which a passage was taken: row + 1 was not walked to from there."""


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """One body part of one animal, with its short gaps bridged. `read_track` makes it."""

    record: TrackRecord
    simulated: bool
    """True only for a simulated run that was exported and read back."""
    assumed_effect: bool
    """Whether that run's rat was under a treatment's assumed effect."""
    _time: Array
    _points: Array
    _detected: Array
    _alignment: Alignment
    _arena: Array | None
    _jumps: Array

    def __repr__(self) -> str:
        record, coverage = self.record, self.record.coverage
        whose = [record.file or "a DataFrame", record.animal, record.body_part]
        return (
            f"<Track: {', '.join(filter(None, whose))}{' (simulated)' * self.simulated}; "
            f"{record.frames:,} frames, {self._time[-1]:g} s; {coverage.detected:.1%} detected, "
            f"{coverage.bridged:.1%} bridged, {coverage.missing:.1%} missing>"
        )

    def to_dataframe(self) -> pd.DataFrame:
        """Return a row a frame, in the file's own coordinates and neither smoothed nor resampled.

        `detected` is False in every gap, and `tracked` only in those that were not bridged.
        """
        import pandas as pd

        x, y = self._points.T
        columns = {"time": self._time, "x": x, "y": y}
        columns |= {"detected": self._detected, "tracked": ~np.isnan(x)}
        return pd.DataFrame(columns | ({} if self._arena is None else {"arena": self._arena}))

    def placed(self, width: float, depth: float, filtered: bool = True) -> Placed:
        """Return it on a floor of that many centimetres; if `filtered`, smoothed and resampled."""
        options, time, jumps, arena = self.record.options, self._time, self._jumps, self._arena
        points = self._alignment.on_floor(self._points, width, depth)
        if filtered and options.smooth_s:
            points = smoothed(time, points, jumps, options.smooth_s)
        if filtered and options.rate_hz:
            time, points, rows = resampled(time, points, jumps, options.rate_hz)
            jumps = np.searchsorted(time, self._time[jumps])
            arena = None if arena is None else arena[rows]
        x, z = np.ascontiguousarray(points.T)
        arena = None if arena is None else arena.copy()
        return Placed(time.copy(), x, z, ~np.isnan(x), arena, jumps.copy())
