"""Distances to solids, and paths across them."""

from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.maths import clamp, least, most, norm
from rodent.engine.kernels.world_layout import Array, Grid, Record

GRAZE = 1e-7
"""A path that only touches a face does not cross it, and one along a joint crosses one side."""


@inline
def cell_at(grid: Grid, x: float, z: float) -> int:
    column = int(clamp(x * grid.columns_per_cm, 0.0, grid.columns - 1.0))
    row = int(clamp(z * grid.rows_per_cm, 0.0, grid.rows - 1.0))
    return row * grid.columns + column


@inline
def cell_centre(grid: Grid, cell: int) -> tuple[float, float]:
    row, column = divmod(cell, grid.columns)
    return (column + 0.5) * grid.cell_width, (row + 0.5) * grid.cell_depth


@inline
def cell_reach(grid: Grid) -> float:
    """A little more than the distance from a cell's centre to its corners."""
    return 0.5 * norm(grid.cell_width, grid.cell_depth) + 100 * GRAZE


@inline
def in_frame(box: Record, x: float, z: float) -> tuple[float, float]:
    """A point's offsets along and across a box."""
    dx, dz = x - box.x, z - box.z
    return dx * box.ux + dz * box.uz, dz * box.ux - dx * box.uz


@inline
def from_frame(box: Record, along: float, across: float) -> tuple[float, float]:
    """A vector along and across a box, as x and z."""
    return along * box.ux - across * box.uz, along * box.uz + across * box.ux


@inline
def gap_to(box: Record, x: float, z: float) -> tuple[float, float]:
    """The vector to a point from the nearest point of a box, in the box's frame."""
    u, v = in_frame(box, x, z)
    return (
        u - clamp(u, -box.half_length, box.half_length),
        v - clamp(v, -box.half_width, box.half_width),
    )


@inline
def squared_distance(box: Record, x: float, z: float) -> float:
    u, v = gap_to(box, x, z)
    return u * u + v * v


@inline
def crosses(box: Record, ax: float, az: float, bx: float, bz: float) -> bool:
    """Whether the segment from a to b crosses the box: none of three axes separates them."""
    au, av = in_frame(box, ax, az)
    bu, bv = in_frame(box, bx, bz)
    au, bu = au + GRAZE, bu + GRAZE
    long, wide = box.half_length, box.half_width - GRAZE
    du, dv = bu - au, bv - av
    return bool(
        (least(au, bu) < long)
        & (most(au, bu) > -long)
        & (least(av, bv) < wide)
        & (most(av, bv) > -wide)
        & (abs(au * dv - av * du) <= long * abs(dv) + most(wide, 0.0) * abs(du))
    )


@inline
def _narrow(low: float, high: float, at_a: float, at_b: float) -> tuple[float, float]:
    """Keep the part of [low, high] where a value that runs from `at_a` to `at_b` is positive."""
    if at_a < 0 and at_b < 0:
        return 1.0, 0.0
    if at_a < 0:
        return most(low, at_a / (at_a - at_b)), high
    if at_b < 0:
        return low, least(high, at_a / (at_a - at_b))
    return low, high


@inline
def may_cross(
    box: Record, ax: float, az: float, a_reach: float, bx: float, bz: float, b_reach: float
) -> bool:
    """False only if no segment from near a to near b can cross the box."""
    low, high = stretch_within(box, ax, az, a_reach, bx, bz, b_reach)
    return low <= high


@inline
def stretch_within(
    box: Record, ax: float, az: float, a_reach: float, bx: float, bz: float, b_reach: float
) -> tuple[float, float]:
    """The shares of the way from near a to near b at which a path may enter and leave the box."""
    au, av = in_frame(box, ax, az)
    bu, bv = in_frame(box, bx, bz)
    long, wide = box.half_length + 2 * GRAZE, box.half_width - GRAZE
    low, high = _narrow(0.0, 1.0, wide + a_reach - av, wide + b_reach - bv)
    low, high = _narrow(low, high, wide + a_reach + av, wide + b_reach + bv)
    low, high = _narrow(low, high, long + a_reach - au, long + b_reach - bu)
    return _narrow(low, high, long + a_reach + au, long + b_reach + bu)


@inline
def shades(
    box: Record, ax: float, az: float, height: float, bx: float, bz: float, eye: float
) -> bool:
    """Whether a path crosses the box below its top. From height 0, any crossing counts."""
    if height > box.top:
        if box.top <= eye:
            return False
        above = (height - box.top) / (height - eye)
        ax, az = ax + above * (bx - ax), az + above * (bz - az)
    return crosses(box, ax, az, bx, bz)


@inline
def weaken(
    solids: Array,
    listed: Array,
    first: int,
    last: int,
    shut: Array,
    kind: int,
    source: tuple[float, float, float],
    target: tuple[float, float, float],
) -> tuple[float, int]:
    """The share that gets through the listed solids, and how many walls it crosses.

    A wall weakens a path once, by the densest of its parts that the path crosses.
    """
    through, densest, wall, crossed = 1.0, 1.0, -1, 0
    for entry in range(first, last):
        solid = solids[listed[entry]]
        if shut[solid.gate] and shades(
            solid, source[0], source[1], source[2], target[0], target[1], target[2]
        ):
            if solid.wall != wall:
                through, densest, wall, crossed = through * densest, 1.0, solid.wall, crossed + 1
            densest = least(densest, solid.passes[kind])
    return through * densest, crossed
