"""Where a track's time was spent."""

import numpy as np

from rodent.analysis.tables import Array
from rodent.schemas import Arena

CELLS = 50


def occupancy(arena: Arena, track: Array, here: Array | None = None) -> tuple[Array, float]:
    """Return the (z, x) seconds in each square, and its side, for (time, x, z) rows.

    `here` marks the rows that are in this arena, if not all are. An interval counts only if
    neither of its ends is NaN.
    """
    sides = arena.depth, arena.width
    cell = max(sides) / CELLS
    time, x, z = track[1:].T
    counts = ~np.isnan(track[:-1, 1]) & (True if here is None else here[1:])
    seconds, *_ = np.histogram2d(
        z.clip(0, arena.depth),  # tracking strays a little past the walls
        x.clip(0, arena.width),
        bins=[max(round(side / cell), 1) for side in sides],
        range=[(0, side) for side in sides],
        weights=(time - track[:-1, 0]) * counts,
    )
    return seconds, cell
