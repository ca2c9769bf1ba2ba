"""A body that follows a recorded track, in place of moving by itself."""

import math

from rodent.engine.kernels.boxes import cell_at
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.maths import TINY, norm
from rodent.engine.kernels.movement import walk
from rodent.engine.kernels.world_layout import Array, Obstacles, Record

X, Z, MOVED = range(3)
PLACING = 3
"""An action of this many values is a place, and the distance to it: NaN if it went unseen."""
STRAY_CM = 5.0
"""How far past a wall tracking may put an animal that is still on this side of it."""
_TRAILING_CM = 2.0  # the heading is that of a trailer this long, so jitter hardly turns it
_POINT_CM = 1e-4


@inline
def place(rats: Record, action: Array) -> bool:
    """Put the first rat at a sample of its track, and return whether it was seen there."""
    is_seen = not math.isnan(action[MOVED])
    ahead_x = _TRAILING_CM * rats.heading_x[0] + action[X] - rats.x[0]
    ahead_z = _TRAILING_CM * rats.heading_z[0] + action[Z] - rats.z[0]
    length = norm(ahead_x, ahead_z)
    if length > TINY:
        rats.heading_x[0], rats.heading_z[0] = ahead_x / length, ahead_z / length
    rats.x[0], rats.z[0], rats.stirred[0] = action[X], action[Z], 0
    rats.wake[0] = 0  # triggers must look, since it may have come further than it has `moved`
    rats.moved[0] = action[MOVED] if is_seen else 0.0
    return is_seen


@entry
def keep_to_sides(obstacles: Obstacles, shut: Array, places: Array) -> None:
    """Bring back the places that stray into or past a wall, unless they go on beyond it."""
    x, z, settled = places[0, X], places[0, Z], 0
    for at in range(1, len(places) + 1):
        strays = False
        if at < len(places):
            x, z, strays = _follow(obstacles, shut, x, z, places[at, X], places[at, Z])
            if strays and norm(places[at, X] - x, places[at, Z] - z) > STRAY_CM:
                x, z, settled, strays = places[at, X], places[at, Z], at, False  # it really crossed
        if not strays:
            # Only now is it known that they came back, so they are followed again.
            back_x, back_z = places[settled, X], places[settled, Z]
            for past in range(settled + 1, at):
                back_x, back_z, _ = _follow(
                    obstacles, shut, back_x, back_z, places[past, X], places[past, Z]
                )
                places[past, X], places[past, Z] = back_x, back_z
            settled = at


@inline
def _follow(
    obstacles: Obstacles, shut: Array, x: float, z: float, to_x: float, to_z: float
) -> tuple[float, float, bool]:
    """Where a point gets to, sliding along walls, and whether that is short of its aim."""
    dx, dz = to_x - x, to_z - z
    cell = obstacles.cells[cell_at(obstacles.grid, x, z)]
    if cell.first == cell.last and dx * dx + dz * dz <= obstacles.stride * obstacles.stride:
        return to_x, to_z, False
    x, z, bumped = walk(obstacles, shut, _POINT_CM, x, z, dx, dz)
    return (x, z, True) if bumped else (to_x, to_z, False)
