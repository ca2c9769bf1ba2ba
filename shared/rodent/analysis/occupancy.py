"""Where a track's time was spent."""

import numpy as np

from rodent.analysis.tables import Array
from rodent.schemas import Arena

CELLS = 50


def occupancy(arena: Arena, track: Array, here: Array | None = None) -> tuple[Array, float]:
    """Return the (z, x) seconds in each square, and its side, for (time, x, z) rows.

    `here` marks the rows that are in this arena, if not all are.
    """
    sides = arena.depth, arena.width
    cell = max(sides) / CELLS
    time, x, z = track[1:].T
    seconds, *_ = np.histogram2d(
        z.clip(0, arena.depth),  # tracking strays a little past the walls
        x.clip(0, arena.width),
        bins=[max(round(side / cell), 1) for side in sides],
        range=[(0, side) for side in sides],
        weights=(time - track[:-1, 0]) * (1 if here is None else here[1:]),
    )
    return seconds, cell
