"""`read_track`: parsing and preparing in one call."""

from typing import Any

import pandas as pd

from rodent.files import PathLike
from rodent.schemas.tracks import track_options
from rodent.tracks.parsing import parse_tracks
from rodent.tracks.preparing import prepare
from rodent.tracks.track import Track


def read_track(source: PathLike | pd.DataFrame, **options: Any) -> Track:
    """Read one animal's path from a tracking file or a DataFrame.

    It reads DeepLabCut, SLEAP, EthoVision, ANY-maze, ezTrack, NWB, plain tables and exported runs.
    What the file does not say is asked for: `fps`, and one of `cm_per_pixel`, `unit` and `corners`.

    The other options are `animal`, `body_part`, `min_likelihood`, `max_gap_s`, `origin`, `y_up`,
    `smooth_s`, `rate_hz`, `time_column`, `frame_column`, `x_column` and `y_column`.
    `rodent.schemas.tracks.TrackOptions` describes each. One that is None keeps its default.
    """
    chosen = track_options(options)
    return prepare(parse_tracks(source, chosen), chosen)
