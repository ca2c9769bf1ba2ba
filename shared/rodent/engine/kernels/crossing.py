"""Where a move crosses the border of a trigger's place."""

import math

from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import least, most
from rodent.engine.kernels.regions import holds
from rodent.engine.kernels.world_layout import Array, Record

Move = tuple[float, float, float, float]
"""From x and z, to x and z."""

NO_CROSSING = 2.0
TOGETHER = 1e-9
"""Crossings this close along a move, as shares of it, count as one moment."""


@inline
def is_inside(place: Record, corners: Array, x: float, z: float) -> bool:
    boxed = (place.left <= x) & (x <= place.right) & (place.top <= z) & (z <= place.bottom)
    return bool(boxed and (place.is_box or holds(place, corners, x, z)))


@inline
def may_cross(place: Record, move: Move) -> bool:
    left, right = least(move[0], move[2]), most(move[0], move[2])
    top, bottom = least(move[1], move[3]), most(move[1], move[3])
    apart = (
        (right < place.left) | (left > place.right) | (bottom < place.top) | (top > place.bottom)
    )
    within = (
        (left >= place.left)
        & (right <= place.right)
        & (top >= place.top)
        & (bottom <= place.bottom)
    )
    if place.radius > 0 and not apart:
        ax, az, bx, bz = move[0] - place.x, move[1] - place.z, move[2] - place.x, move[3] - place.z
        start, end, rim = ax * ax + az * az, bx * bx + bz * bz, place.radius * place.radius
        # No point of a move is nearer to the centre, squared, than its ends less this.
        sag = (bx - ax) * (bx - ax) + (bz - az) * (bz - az)
        return bool((most(start, end) > rim) & (least(start, end) - sag <= rim))
    return not (apart | (within & place.is_box))


@seldom
def next_change(place: Record, corners: Array, move: Move, inside: bool, since: float) -> float:
    """The share of a move, from `since` on, at which the rat stops being `inside` or outside."""
    x, z, dx, dz = move[0], move[1], move[2] - move[0], move[3] - move[1]
    while since < 1:
        until = _next_border(place, corners, x, z, dx, dz, since + TOGETHER)
        middle = 0.5 * (since + until)
        # A last sliver is left to the very end, so that the answer agrees with where the rat is.
        is_sliver = since > 1 - 2 * TOGETHER
        if not is_sliver and is_inside(place, corners, x + middle * dx, z + middle * dz) != inside:
            return since
        since = until
    return 1.0 if is_inside(place, corners, move[2], move[3]) != inside else NO_CROSSING


@inline
def _next_border(
    place: Record, corners: Array, x: float, z: float, dx: float, dz: float, after: float
) -> float:
    """The first share beyond `after` at which the move meets the border, or else 1."""
    first = 1.0
    if place.radius > 0:
        x, z, squared = x - place.x, z - place.z, dx * dx + dz * dz
        closing = -(x * dx + z * dz)
        gap = closing * closing - squared * (x * x + z * z - place.radius * place.radius)
        if gap > 0:
            for share in (
                (closing - math.sqrt(gap)) / squared,
                (closing + math.sqrt(gap)) / squared,
            ):
                first = share if after < share < first else first
        return first
    ax, az = corners[place.last - 1, 0] - x, corners[place.last - 1, 1] - z
    for corner in range(place.first, place.last):
        bx, bz = corners[corner, 0] - x, corners[corner, 1] - z
        a_side, b_side = dx * az - dz * ax, dx * bz - dz * bx
        if a_side != b_side and least(a_side, b_side) <= 0 <= most(a_side, b_side):
            share = (ax * bz - az * bx) / (b_side - a_side)
            first = share if after < share < first else first
        ax, az = bx, bz
    return first
