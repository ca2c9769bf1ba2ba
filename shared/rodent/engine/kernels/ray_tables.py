"""Works out, cell by cell, which walls can shade a source and which faces can mirror it.

Each kernel splits every cell of a table in four, and keeps for each quarter only what can still
matter there. Shadows are convex, so a wall that shades a cell's four corners shades all of it.
"""

import numpy as np

from rodent.engine.kernels.boxes import cell_centre, cell_reach, crosses, may_cross, shades
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.maths import least, most, norm
from rodent.engine.kernels.rays import SEAM, before_mirror, bounce_along, fade, on_mirror
from rodent.engine.kernels.world_layout import ALWAYS, NONE, Array, Grid, Record

_BEHIND = 1e-6
_ANY_GATE = 0xFFFFFFFF


@inline
def _parent(grid: Grid, cell: int) -> int:
    row, column = divmod(cell, grid.columns)
    return (row // 2) * (grid.columns // 2) + column // 2


@inline
def _corner(grid: Grid, x: float, z: float, corner: int) -> tuple[float, float]:
    return x + ((corner & 1) - 0.5) * grid.cell_width, z + ((corner >> 1) - 0.5) * grid.cell_depth


@entry
def split_shade(
    grid: Grid,
    solids: Array,
    source: Record,
    lowest_eye: float,
    highest_eye: float,
    coarse: Array,
    coarse_list: Array,
    cells: Array,
    listed: Array,
) -> int:
    """Fill `cells` and `listed` from a table of half the resolution; return the list's length."""
    reach, used = cell_reach(grid), 0
    for number in range(len(cells)):
        cell, parent = cells[number], coarse[_parent(grid, number)]
        cell.through, cell.crossed, cell.first = parent.through, parent.crossed, used
        x, z = cell_centre(grid, number)
        listing, last = np.int64(parent.first), np.int64(parent.first + parent.count)
        while listing < last:
            wall, wall_first = solids[coarse_list[listing]].wall, used
            covering, has_door = NONE, False
            while listing < last and solids[coarse_list[listing]].wall == wall:
                solid = solids[coarse_list[listing]]
                if _may_shade(solid, source, x, z, reach, lowest_eye):
                    listed[used] = coarse_list[listing]
                    used += 1
                    has_door |= solid.gate > 0
                    if _always_shades(grid, solid, source, x, z, highest_eye):
                        covering = coarse_list[listing]
                listing += 1
            if covering != NONE and not has_door:
                cell.through *= solids[covering].passes[source.kind]
                cell.crossed += 1
                used = wall_first
        cell.count, cell.gates = used - cell.first, 0
        for kept in range(np.int64(cell.first), used):
            cell.gates |= solids[listed[kept]].gate_bit
    return used


@inline
def _may_shade(solid: Record, source: Record, x: float, z: float, reach: float, eye: float) -> bool:
    above = 0.0
    if source.height > solid.top:
        if solid.top <= eye:
            return False
        above = (source.height - solid.top) / (source.height - eye)
    from_x, from_z = source.x + above * (x - source.x), source.z + above * (z - source.z)
    return may_cross(solid, from_x, from_z, above * reach, x, z, reach)


@inline
def _always_shades(
    grid: Grid, solid: Record, source: Record, x: float, z: float, eye: float
) -> bool:
    for corner in range(4):
        corner_x, corner_z = _corner(grid, x, z, corner)
        if not shades(solid, source.x, source.z, source.height, corner_x, corner_z, eye):
            return False
    return True


@entry
def split_mirrors(
    grid: Grid,
    solids: Array,
    source: Record,
    mirrors: Array,
    coarse: tuple[Array, Array, Array],
    fine: tuple[Array, Array, Array],
) -> tuple[int, int]:
    """Fill a table of (cells, bounces, blockers) likewise; return the two lists' lengths."""
    coarse_cells, coarse_bounces, coarse_blockers = coarse
    cells, bounces, blockers = fine
    reach, used, blocking = cell_reach(grid), 0, 0
    for number in range(len(cells)):
        parent, first = coarse_cells[_parent(grid, number)], used
        x, z = cell_centre(grid, number)
        for listing in range(parent.first, parent.last):
            old, new = coarse_bounces[listing], bounces[used]
            mirror = mirrors[old.mirror]
            new.mirror, new.first = old.mirror, blocking
            if _strength(source, mirror, x, z, -reach) > 0 and _narrow_bounce(
                grid, solids, source, mirror, x, z, old, coarse_blockers, new, blockers
            ):
                used, blocking = used + 1, new.last

        # Drop what a mirror that nothing can block outshines everywhere in the cell.
        best = _brightest(source, mirrors, bounces[first:used], x, z, _ANY_GATE)
        found, used = used, first
        for listing in range(first, found):
            other = bounces[listing].mirror
            if other == best or not _outshines(grid, source, mirrors[best], mirrors[other], x, z):
                bounces[used] = bounces[listing]
                used += 1

        cell = cells[number]
        cell.first, cell.last, cell.gates = first, used, 0
        cell.usual = _brightest(source, mirrors, bounces[first:used], x, z, ALWAYS)
        for listing in range(first, used):
            bounce, usual = bounces[listing], mirrors[cell.usual]
            other = mirrors[bounce.mirror]
            cell.gates |= bounce.gates & ~ALWAYS
            if not (other.gate or _outshines(grid, source, usual, other, x, z)):
                cell.gates |= ALWAYS
    return used, blocking


@inline
def _strength(source: Record, mirror: Record, x: float, z: float, detour: float) -> float:
    path = norm(mirror.image_x - x, mirror.image_z - z) + detour
    return float(mirror.reflection * fade(path, 1 / source.radius))


@inline
def _brightest(
    source: Record, mirrors: Array, bounces: Array, x: float, z: float, gates: int
) -> int:
    """The strongest fixed mirror of those that nothing with one of these gates can block."""
    best, strongest = 0, 0.0
    for listing in range(len(bounces)):
        mirror = mirrors[bounces[listing].mirror]
        strength = _strength(source, mirror, x, z, 0.0)
        if strength > strongest and not (mirror.gate or bounces[listing].gates & gates):
            best, strongest = bounces[listing].mirror, strength
    return best


@inline
def _outshines(
    grid: Grid, source: Record, mirror: Record, other: Record, x: float, z: float
) -> bool:
    """Whether a mirror is at least as strong as another all over the cell at (x, z)."""
    reach = cell_reach(grid)
    if _strength(source, mirror, x, z, reach) >= _strength(source, other, x, z, -reach):
        return True
    # One that reflects no less wins wherever its image is nearer, which is a half plane.
    dx, dz = mirror.image_x - other.image_x, mirror.image_z - other.image_z
    lead = (x - 0.5 * (mirror.image_x + other.image_x)) * dx + (
        z - 0.5 * (mirror.image_z + other.image_z)
    ) * dz
    spread = 0.5 * (abs(dx) * grid.cell_width + abs(dz) * grid.cell_depth)
    return bool(mirror.reflection >= other.reflection and lead >= spread)


@inline
def _narrow_bounce(
    grid: Grid,
    solids: Array,
    source: Record,
    mirror: Record,
    x: float,
    z: float,
    old: Record,
    old_blockers: Array,
    new: Record,
    blockers: Array,
) -> bool:
    """List what may block a bounce into the cell at (x, z). False if none can ever arrive."""
    along, out = before_mirror(mirror, x, z)
    half_along = 0.5 * (abs(mirror.ux) * grid.cell_width + abs(mirror.uz) * grid.cell_depth)
    half_out = 0.5 * (abs(mirror.uz) * grid.cell_width + abs(mirror.ux) * grid.cell_depth)
    if out + half_out <= 0:
        return False
    near, far, in_front = most(out - half_out, 0.0), out + half_out, out >= half_out
    left, right = along - half_along, along + half_along
    low = least(bounce_along(mirror, left, near), bounce_along(mirror, left, far))
    high = most(bounce_along(mirror, right, near), bounce_along(mirror, right, far))
    if high < -SEAM or low > mirror.length + SEAM:
        return False
    whole = in_front and low >= -SEAM and high <= mirror.length + SEAM
    low, high = most(low, 0.0), least(high, mirror.length)
    low_x, low_z = on_mirror(mirror, low)
    high_x, high_z = on_mirror(mirror, high)
    mid_x, mid_z = on_mirror(mirror, 0.5 * (low + high))
    window, reach = 0.5 * (high - low) + _BEHIND, cell_reach(grid)

    new.last, new.gates = new.first, 0 if whole else ALWAYS
    new.gates |= solids[mirror.solid].gate_bit if mirror.gate else 0
    for listing in range(old.first, old.last):
        solid = solids[old_blockers[listing]]
        if old_blockers[listing] == mirror.solid or _is_behind(solid, mirror):
            continue
        inward = may_cross(solid, source.x, source.z, 0.0, mid_x, mid_z, window)
        if (
            inward
            and not solid.gate
            and crosses(solid, source.x, source.z, low_x, low_z)
            and crosses(solid, source.x, source.z, high_x, high_z)
        ):
            return False
        if inward or may_cross(solid, mid_x, mid_z, window, x, z, reach):
            if in_front and not solid.gate and _hides_mirror(grid, solid, mirror, x, z):
                return False
            blockers[new.last] = old_blockers[listing]
            new.last += 1
            new.gates |= solid.gate_bit
    return True


@inline
def _is_behind(solid: Record, mirror: Record) -> bool:
    lengthwise = abs(solid.ux * mirror.uz - solid.uz * mirror.ux) * solid.half_length
    crosswise = abs(solid.ux * mirror.ux + solid.uz * mirror.uz) * solid.half_width
    return bool(before_mirror(mirror, solid.x, solid.z)[1] + lengthwise + crosswise < _BEHIND)


@inline
def _hides_mirror(grid: Grid, solid: Record, mirror: Record, x: float, z: float) -> bool:
    for corner in range(4):
        corner_x, corner_z = _corner(grid, x, z, corner)
        along, out = before_mirror(mirror, corner_x, corner_z)
        at_x, at_z = on_mirror(mirror, bounce_along(mirror, along, out))
        if not crosses(solid, at_x, at_z, corner_x, corner_z):
            return False
    return True
