"""`read_track`."""

from __future__ import annotations

from typing import Any

import pandas as pd

from rodent.schemas.base import checked
from rodent.schemas.tracks import TrackOptions
from rodent.tracks.preparing import prepare
from rodent.tracks.raw import RawTracks, Series
from rodent.tracks.track import Track


def read_track(source: pd.DataFrame, **options: Any) -> Track:
    """Read one animal's path from a table of `time`, `x` and `y`."""
    time, x, y = (source[name].to_numpy(float) for name in ("time", "x", "y"))
    raw = RawTracks("table", [Series(x, y, time=time)])
    return prepare(raw, checked(TrackOptions, options, ""))
