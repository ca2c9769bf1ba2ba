"""Where a track's time was spent."""

import numpy as np

from rodent.analysis.tables import Array
from rodent.schemas import Arena

CELLS = 50


def squares(arena: Arena) -> tuple[list[int], float]:
    """Return how many squares a heat map has along z and x, and their side."""
    cell = max(arena.depth, arena.width) / CELLS
    return [max(round(side / cell), 1) for side in (arena.depth, arena.width)], cell


def occupancy(arena: Arena, track: Array, here: Array | None = None) -> tuple[Array, float]:
    """Return the (z, x) seconds in each square, and its side, for (time, x, z) rows.

    `here` marks the rows that are in this arena, if not all are. An interval counts only if
    neither of its ends is NaN.
    """
    shape, cell = squares(arena)
    time, x, z = track[1:].T
    counts = ~np.isnan(track[:-1, 1]) & (True if here is None else here[1:])
    seconds, *_ = np.histogram2d(
        z.clip(0, arena.depth),  # tracking strays a little past the walls
        x.clip(0, arena.width),
        bins=shape,
        range=[(0, arena.depth), (0, arena.width)],
        weights=(time - track[:-1, 0]) * counts,
    )
    return seconds, cell
