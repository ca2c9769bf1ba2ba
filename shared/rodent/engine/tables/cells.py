"""The grid over the floor, and lists of what is near each of its cells."""

import math
from collections.abc import Sequence

import numpy as np

from rodent.engine.kernels.cell_tables import pair_nearby
from rodent.engine.kernels.world_layout import PAIR, SOLID, Array, Grid
from rodent.errors import RodentError
from rodent.geometry import Box, Plan
from rodent.schemas import limits

FEWEST_CELLS, MOST_CELLS = 128, 256
CELLS_A_RADIUS = 1.25


def grid_over(plan: Plan, columns: int, rows: int) -> Grid:
    return grid_of(plan.arena.width, plan.arena.depth, columns, rows)


def grid_of(width: float, depth: float, columns: int, rows: int) -> Grid:
    return Grid(columns, rows, width / columns, depth / rows, columns / width, rows / depth)


def floor_grid(plan: Plan, radius: float) -> Grid:
    """Return a square grid, a power of two across, fine enough to show where the body fits."""
    wanted = max(plan.arena.width, plan.arena.depth) * CELLS_A_RADIUS / radius
    side = FEWEST_CELLS
    while side < min(wanted, 2 * MOST_CELLS if plan.is_linked else MOST_CELLS):
        side *= 2
    return grid_over(plan, side, side)


def cell_centres(grid: Grid) -> tuple[Array, Array]:
    """Return x and z of each cell."""
    row, column = np.divmod(np.arange(grid.columns * grid.rows), grid.columns)
    return (column + 0.5) * grid.cell_width, (row + 0.5) * grid.cell_depth


def corner_distance(grid: Grid) -> float:
    """Return a little more than the distance from a cell's centre to its corners."""
    width, depth = grid.cell_width, grid.cell_depth
    return 0.5 * math.sqrt(width * width + depth * depth) + 1e-5


def pack_boxes(boxes: Sequence[Box]) -> Array:
    """Return boxes as SOLID records. Joints are tight if one box's start meets another's end.

    So parallel walls are made to point the same way, and the sides of an outline are left in order.
    """
    packed = np.zeros(len(boxes), SOLID)
    values = np.array([(*box.centre, *box.axis, *box[2:]) for box in boxes]).reshape(-1, 6)
    backward = (values[:, 2] < 0) | ((values[:, 2] == 0) & (values[:, 3] < 0))
    values[backward & (values[:, 5] > 0), 2:4] *= -1
    for name, column in zip(SOLID.names or (), values.T, strict=False):
        packed[name] = column
    return packed


def on_rim(plan: Plan, solids: Array) -> Array:
    """Mark the outer walls along the arena's rectangle. No path within it can cross one."""
    if plan.is_linked:  # they part one arena's air from the next
        return np.zeros(len(solids), bool)
    along_z = (solids["ux"] == 0) & np.isin(solids["x"], (0, plan.arena.width))
    along_x = (solids["uz"] == 0) & np.isin(solids["z"], (0, plan.arena.depth))
    return np.asarray((solids["half_width"] == 0) & (along_z | along_x))


def distances_to(grid: Grid, boxes: Array, reach: float) -> Array:
    """Return the distance from each cell's centre to the nearest box, at most `reach`."""
    nearest = np.full(grid.columns * grid.rows, reach)
    pair_nearby(grid, boxes, nearest.copy(), nearest, np.empty(0, PAIR))
    return nearest


def pairs_within(grid: Grid, boxes: Array, reach: Array | float) -> Array:
    """Return PAIR records of each cell and the boxes within reach of it, by cell and then box."""
    reaches = np.full(grid.columns * grid.rows, reach, np.float64)
    count = pair_nearby(grid, boxes, reaches, reaches.copy(), np.empty(0, PAIR))
    check_table_size(count * PAIR.itemsize)
    pairs = np.empty(count, PAIR)
    pair_nearby(grid, boxes, reaches, reaches.copy(), pairs)
    return pairs[np.argsort(pairs["cell"], kind="stable")]


def spans(owners: Array, count: int) -> tuple[Array, Array]:
    """Return where each of `count` owners' entries begin and end in a list sorted by owner."""
    bounds = np.searchsorted(owners, np.arange(count + 1))
    return bounds[:-1], bounds[1:]


def gates_of(bits: Array, owners: Array, count: int) -> Array:
    """Return each owner's gate bits, combined."""
    gates = np.zeros(count, np.uint32)
    np.bitwise_or.at(gates, owners, bits)
    return gates


def check_table_size(size: int) -> None:
    if size > limits.FIELD_TABLE_BYTES:
        raise RodentError(
            f"This arena is too intricate: its tables pass the limit of "
            f"{limits.FIELD_TABLE_BYTES / 1e9:g} GB. Use fewer overlapping walls or fewer sources."
        )
