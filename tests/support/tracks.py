"""Tracks made by hand, in centimetres."""

import itertools
import json

import numpy as np
import pandas as pd

import rodent


def track_of(time, x, z, **options):
    time, x, z = np.broadcast_arrays(time, x, z)
    return rodent.read_track(pd.DataFrame({"time": time, "x": x, "y": z}), unit="cm", **options)


def tour(*stops, seconds=1.0, samples=20):
    """Return a track that takes the same time from each stop to the next."""
    legs = [np.linspace(a, b, samples, endpoint=False) for a, b in itertools.pairwise(stops)]
    points = np.vstack([*legs, stops[-1:]])
    return track_of(np.arange(len(points)) * seconds / samples, *points.T)


def walk_as_deeplabcut():
    """Return a CSV of 101 frames, in which the centre goes from (40, 100) to (240, 100) pixels.

    The nose is 10 pixels lower. Frames 41 to 59 are unlikely, and far astray.
    """
    lines = ["scorer" + ",net" * 6, "bodyparts" + ",centre" * 3 + ",nose" * 3]
    lines.append("coords" + ",x,y,likelihood" * 2)
    for frame in range(101):
        x, likelihood = (900, 0.1) if 40 < frame < 60 else (40 + 2 * frame, 0.9)
        lines.append(f"{frame},{x},100,{likelihood},{x},110,{likelihood}")
    return "\n".join(lines).encode()


def track_upload(content=None, name="rat7.csv", **options):
    """The form for that walk: by default 50 cm in 10 s, with 2 s and 10 cm of it unseen."""
    given = {"fps": 10, "cm_per_pixel": 0.25} | options
    content = walk_as_deeplabcut() if content is None else content
    return {"data": {"options": json.dumps(given)}, "files": {"file": (name, content)}}
