"""SLEAP's analysis files. Its CSV is one of the `tables`."""

import numpy as np

from rodent.tracks.formats.hdf5 import Hdf5
from rodent.tracks.raw import RawTracks, Series, Unreadable, check_frames, check_series


def parse_hdf5(file: Hdf5) -> RawTracks | None:
    """Return None unless it is SLEAP's."""
    if "pred_points" in file:
        raise Unreadable("it is a SLEAP project. In SLEAP, export it as an analysis file")
    if "tracks" not in file or "node_names" not in file:
        return None
    shape, nodes = file.shape("tracks"), file.texts("node_names")
    if len(shape) != 4 or shape[1:3] != (2, len(nodes)):
        raise Unreadable(
            f"its tracks are shaped {shape}, and not (track, 2, {len(nodes)}, frame). Export it "
            "with SLEAP's usual order of axes"
        )
    check_frames(shape[3])
    check_series(shape[0] * max(len(nodes), 1))
    tracks = file.array("tracks").astype(np.float64, copy=False)
    scores = None
    if "point_scores" in file and file.shape("point_scores") == (shape[0], *shape[2:]):
        scores = file.array("point_scores").astype(np.float64, copy=False)
    is_named = "track_names" in file and file.is_text("track_names")  # else it is empty numbers
    animals = list(file.texts("track_names")) if is_named else []
    if len(set(animals)) != len(tracks):
        animals = [f"track_{number}" for number in range(len(tracks))]
    series = [
        Series(
            tracks[track, 0, node],
            tracks[track, 1, node],
            None if scores is None else scores[track, node],
            animal=animal,
            body_part=part,
        )
        for track, animal in enumerate(animals)
        for node, part in enumerate(nodes)
    ]
    return RawTracks("sleap", series)
