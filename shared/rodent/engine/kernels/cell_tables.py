"""Finds what lies in and near each cell. These run once for an arena."""

import math

from rodent.engine.kernels.boxes import cell_centre, crosses, from_frame, in_frame, squared_distance
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.maths import least, most, norm
from rodent.engine.kernels.odour import corner_cell, hidden_corners, quad_at
from rodent.engine.kernels.world_layout import NONE, Air, Array, Grid, Record

_JUST_OUTSIDE = 1e-4


@entry
def pair_nearby(grid: Grid, boxes: Array, reaches: Array, nearest: Array, pairs: Array) -> int:
    """Pair each cell with the boxes within its reach of its centre, and lower `nearest` to them.

    Returns the number of pairs, which may be more than there was room to write.
    """
    longest = 0.0
    for reach in reaches:
        longest = most(longest, reach)
    found = 0
    for number in range(len(boxes)):
        box = boxes[number]
        half_x = abs(box.ux) * box.half_length + abs(box.uz) * box.half_width + longest
        half_z = abs(box.uz) * box.half_length + abs(box.ux) * box.half_width + longest
        left = int(most((box.x - half_x) * grid.columns_per_cm, 0.0))
        right = int(least((box.x + half_x) * grid.columns_per_cm + 1, 1.0 * grid.columns))
        top = int(most((box.z - half_z) * grid.rows_per_cm, 0.0))
        bottom = int(least((box.z + half_z) * grid.rows_per_cm + 1, 1.0 * grid.rows))
        for row in range(top, bottom):
            for column in range(left, right):
                cell = row * grid.columns + column
                x, z = (column + 0.5) * grid.cell_width, (row + 0.5) * grid.cell_depth
                squared = squared_distance(box, x, z)
                if squared <= reaches[cell] * reaches[cell]:
                    nearest[cell] = least(nearest[cell], math.sqrt(squared))
                    if found < len(pairs):
                        pair = pairs[found]
                        pair.cell, pair.box, pair.distance = cell, number, math.sqrt(squared)
                    found += 1
    return found


@entry
def label_patches(columns: int, kinds: Array, labels: Array, stack: Array) -> int:
    """Number the patches of touching cells of one kind; cells of kind NONE get no number."""
    patches = 0
    for seed in range(len(kinds)):
        if kinds[seed] == NONE or labels[seed] != NONE:
            continue
        labels[seed], stack[0], depth = patches, seed, 1
        while depth:
            depth -= 1
            row, column = divmod(stack[depth], columns)
            for other_row in range(max(row - 1, 0), min(row + 2, len(kinds) // columns)):
                for other_column in range(max(column - 1, 0), min(column + 2, columns)):
                    other = other_row * columns + other_column
                    if kinds[other] == kinds[seed] and labels[other] == NONE:
                        labels[other], stack[depth] = patches, other
                        depth += 1
        patches += 1
    return patches


@entry
def place_spots(grid: Grid, walls: Array, spots: Array) -> None:
    """Stand each odour cell at its centre or, if that is in a wall, on the wall's nearer face.

    A link between cells then crosses a wall once, however many cells thick the wall is.
    """
    for cell in range(len(spots)):
        x, z = cell_centre(grid, cell)
        for _ in range(4):
            moved = False
            for number in range(len(walls)):
                wall = walls[number]
                if squared_distance(wall, x, z) < (0.5 * _JUST_OUTSIDE) ** 2:
                    across, face = in_frame(wall, x, z)[1], wall.half_width + _JUST_OUTSIDE
                    dx, dz = from_frame(wall, 0.0, (face if across >= 0 else -face) - across)
                    x, z, moved = x + dx, z + dz, True
            if not moved:
                break
        spots[cell, 0], spots[cell, 1] = x, z


@entry
def thread_doorways(grid: Grid, walls: Array, spots: Array, taken: Array) -> None:
    """Where no link between cells runs through a doorway, move the nearest link's spots into it.

    Otherwise a door narrower than a cell could stand open and let nothing by.
    """
    for number in range(len(walls)):
        door = walls[number]
        if door.gate:
            cell, other, detour = _link_for(grid, walls, door, spots, taken)
            for end in (cell, other):
                if end != NONE:
                    taken[end] = True
                    if detour:
                        spots[end, 0], spots[end, 1] = _doorstep(door, spots[end])


@inline
def _link_for(
    grid: Grid, walls: Array, door: Record, spots: Array, taken: Array
) -> tuple[int, int, float]:
    """The cells of the link across a door's wall that misses the doorway by least, and how far."""
    best = NONE, NONE, 2 * (grid.cell_width + grid.cell_depth)
    for cell in range(len(spots)):
        along, across = in_frame(door, spots[cell, 0], spots[cell, 1])
        miss = most(abs(along) - door.half_length + _JUST_OUTSIDE, 0.0)
        if miss >= best[2]:
            continue
        for other in (cell + 1 if (cell + 1) % grid.columns else len(spots), cell + grid.columns):
            if other >= len(spots):
                continue
            far_along, far_across = in_frame(door, spots[other, 0], spots[other, 1])
            detour = miss + most(abs(far_along) - door.half_length + _JUST_OUTSIDE, 0.0)
            if across * far_across >= 0 or detour >= best[2]:
                continue
            if detour == 0 or not (
                taken[cell]
                or taken[other]
                or _is_cut_off(walls, door, spots[cell])
                or _is_cut_off(walls, door, spots[other])
            ):
                best = cell, other, detour
    return best


@inline
def _doorstep(door: Record, spot: Array) -> tuple[float, float]:
    across = in_frame(door, spot[0], spot[1])[1]
    dx, dz = from_frame(door, 0.0, math.copysign(door.half_width + _JUST_OUTSIDE, across))
    return door.x + dx, door.z + dz


@inline
def _is_cut_off(walls: Array, door: Record, spot: Array) -> bool:
    x, z = _doorstep(door, spot)
    crossed = False
    for number in range(len(walls)):
        crossed |= crosses(walls[number], spot[0], spot[1], x, z)
    return crossed


@entry
def release_cell(solids: Array, air: Air, shut: Array, x: float, z: float) -> int:
    """The nearest odour cell to a source, on its own side of the walls if there is one."""
    quad = quad_at(air.grid, x, z)[0]
    hidden = hidden_corners(solids, air, quad, shut, x, z)
    best, shortest = quad, 1e18
    for corner in range(4):
        cell = corner_cell(air.grid, quad, corner)
        centre_x, centre_z = cell_centre(air.grid, cell)
        distance = norm(centre_x - x, centre_z - z)
        distance += 1e6 * (hidden >> corner & 1)
        if distance < shortest:
            best, shortest = cell, distance
    return best
