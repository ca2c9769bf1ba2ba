"""Which region a rat is in, what the floor is like there, and its visits."""

from rodent.engine.kernels.boxes import cell_at, squared_distance
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import clamp, least, most
from rodent.engine.kernels.world_layout import NONE, Array, Floor, Grid, Record

_ON_BORDER = 1e-9


@seldom
def holds(zone: Record, corners: Array, x: float, z: float) -> bool:
    """Whether a point lies in a zone or on its border."""
    if zone.radius > 0:
        return bool(
            (x - zone.x) * (x - zone.x) + (z - zone.z) * (z - zone.z) <= zone.radius * zone.radius
        )
    inside = False
    ax, az = corners[zone.last - 1, 0] - x, corners[zone.last - 1, 1] - z
    for corner in range(zone.first, zone.last):
        bx, bz = corners[corner, 0] - x, corners[corner, 1] - z
        if least(az, bz) <= 0 <= most(az, bz):
            side = ax * bz - az * bx
            if abs(side) <= _ON_BORDER and ax * bx + az * bz <= 0:
                return True
            inside ^= ((az > 0) != (bz > 0)) & ((side > 0) == (bz > az))
        ax, az = bx, bz
    return inside


@inline
def locate(grid: Grid, floor: Floor, rats: Record, lanes: range, stirred: int) -> None:
    """Note each rat's cell, region, cover and elevation."""
    for i in lanes:
        rats.cell[i] = cell_at(grid, rats.x[i], rats.z[i])
    for entry in range(stirred):
        i = rats.stirred[entry]
        x, z = rats.x[i], rats.z[i]
        cell = floor.cells[rats.cell[i]]
        region, surface, covered = int(cell.region), int(cell.surface), int(cell.covered)
        for listing in range(cell.first_zone, cell.first_zone + cell.zone_count):
            zone = floor.zones[floor.listed_zones[listing]]
            inside = (zone.left <= x) & (x <= zone.right) & (zone.top <= z) & (z <= zone.bottom)
            if zone.radius > 0 or zone.last > zone.first:
                inside = holds(zone, floor.corners, x, z)
            if inside:
                region = region if zone.region == NONE else zone.region
                surface = surface if zone.surface == NONE else zone.surface
                covered = covered if zone.covered == NONE else zone.covered
        elevation = 0.0
        if surface:
            ramp = floor.surfaces[surface]
            climbed = (x - ramp.x) * ramp.along_x + (z - ramp.z) * ramp.along_z
            elevation = ramp.low + ramp.rise * clamp(climbed, 0.0, 1.0)
        rats.region[i], rats.covered[i], rats.elevation[i] = region, covered, elevation


@inline
def count_entries(
    floor: Floor, margin: float, rats: Record, visits: Array, lanes: range, stepped: bool
) -> None:
    """Count an entry for each rat in a region that it had left by more than the margin."""
    for i in lanes:
        region, before = rats.region[i], rats.counted_region[i]
        if (region == before and not rats.lingering[i]) or not (stepped or before == NONE):
            continue
        move = rats.moves[i] = rats.moves[i] + 1
        if before != NONE:
            visits[i, before].held = move - 1
        visit = visits[i, region]
        if visit.held < move - 1:
            visit.first_step = visit.first_step if visit.entries else rats.step[i]
            visit.entries, rats.entered_at[i] = visit.entries + 1, rats.step[i]
        visit.held = move
        rats.counted_region[i], rats.lingering[i] = region, 0
        cell = floor.cells[rats.cell[i]]
        for listing in range(cell.first_border, cell.last_border):
            border = floor.borders[floor.listed_borders[listing]]
            left = visits[i, border.wall]
            if (
                left.held == move - 1
                and squared_distance(border, rats.x[i], rats.z[i]) <= margin * margin
            ):
                left.held, rats.lingering[i] = move, 1
