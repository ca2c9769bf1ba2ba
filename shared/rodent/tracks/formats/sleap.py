"""SLEAP's analysis files. Its CSV is one of the `tables`."""

import json

import numpy as np

from rodent.tracks.formats.hdf5 import Hdf5
from rodent.tracks.raw import Array, RawTracks, Series, Unreadable, check_frames, check_series

_AXES = ("track", "xy", "node", "frame")


def parse_hdf5(file: Hdf5) -> RawTracks | None:
    """Return None unless it is SLEAP's."""
    if "pred_points" in file:
        raise Unreadable("it is a SLEAP project. In SLEAP, export it as an analysis file")
    if "tracks" not in file or "node_names" not in file:
        return None
    tracks, nodes = _in_usual_order(file, "tracks"), file.texts("node_names")
    shape = tracks.shape
    if len(shape) != 4 or shape[1:3] != (2, len(nodes)):
        raise Unreadable(
            f"its tracks are shaped {shape}, and not (track, 2, {len(nodes)}, frame). Export it "
            "with SLEAP's usual order of axes"
        )
    check_frames(shape[3])
    check_series(shape[0] * max(len(nodes), 1))
    scores = _in_usual_order(file, "point_scores") if "point_scores" in file else None
    if scores is not None and scores.shape != (shape[0], *shape[2:]):
        raise Unreadable("it has more or fewer scores than points. Export it again")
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


def _in_usual_order(file: Hdf5, path: str) -> Array:
    """Newer files name their axes, and may have them in any order."""
    values = file.array(path).astype(np.float64, copy=False)
    axes = json.loads(file.attribute(path, "dims", "[]"))
    return (
        values.transpose([axes.index(axis) for axis in _AXES if axis in axes]) if axes else values
    )
