"""Tracks made by hand, in centimetres."""

import itertools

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
