"""The odour grid, and each odour's rates on it."""

import math
from typing import NamedTuple

import numpy as np

from rodent.engine.kernels.cell_tables import place_spots, thread_doorways
from rodent.engine.kernels.world_layout import SPAN, Air, Array, Grid, Rules
from rodent.engine.tables.cells import (
    cell_centres,
    gates_of,
    grid_over,
    on_rim,
    pairs_within,
    spans,
)
from rodent.geometry import Plan
from rodent.geometry.islands import PITCHES_A_SIDE
from rodent.schemas import Odour

WALL_SEAL = 0.08
LARGEST_EXCHANGE = 0.9
"""Of a cell's gas in one substep. Below 1, no concentration can turn negative."""

FADE_LENGTHS = 3.5
"""A steady plume in the open falls to about 2 % of its strength in this many decay lengths."""
UPWARD_LOSS = 0.25
HEAVY_DIFFUSION, HEAVY_DECAY = 1.25, 0.75


class OdourRates(NamedTuple):
    release: float
    share_x: float
    share_z: float
    keep: float
    substeps: int


def build_air(plan: Plan, solids: Array) -> Air:
    width, depth = plan.arena.width, plan.arena.depth
    columns, rows = (
        max(round(PITCHES_A_SIDE * side / plan.longest_side), 2) for side in (width, depth)
    )
    grid = grid_over(plan, columns, rows)
    stops_gas = (solids["top"] > 0) | plan.seals
    numbers = np.flatnonzero(stops_gas & ~on_rim(plan, solids)).astype(np.uint32)
    walls = solids[numbers]
    spots = np.empty((columns * rows, 2))
    place_spots(grid, walls, spots)
    thread_doorways(grid, walls, spots, np.zeros(len(spots), bool))

    # A quad's middle is half a cell on from its first cell's centre; the walls move back instead.
    walls["x"] -= grid.cell_width / 2
    walls["z"] -= grid.cell_depth / 2
    pairs = pairs_within(grid, walls, _quad_reaches(grid, spots))
    quads = np.zeros(len(spots), SPAN)
    quads["first"], quads["last"] = spans(pairs["cell"], len(quads))
    quads["gates"] = gates_of(walls["gate_bit"][pairs["box"]], pairs["cell"], len(quads))
    return Air(grid, spots, quads, numbers[pairs["box"]])


def _quad_reaches(grid: Grid, spots: Array) -> Array:
    """Return how far from its middle each quad's spots, and the points that use it, can lie."""
    x, z = cell_centres(grid)
    row, column = np.divmod(np.arange(len(spots)), grid.columns)
    half_x = np.where(np.isin(column, (0, grid.columns - 2)), 1.0, 0.5) * grid.cell_width
    half_z = np.where(np.isin(row, (0, grid.rows - 2)), 1.0, 0.5) * grid.cell_depth
    squared = half_x * half_x + half_z * half_z
    for offset in (0, 1, grid.columns, grid.columns + 1):
        spot_x, spot_z = np.roll(spots, -offset, axis=0).T
        dx, dz = spot_x - x - grid.cell_width / 2, spot_z - z - grid.cell_depth / 2
        squared = np.maximum(squared, dx * dx + dz * dz)
    return np.where((column < grid.columns - 1) & (row < grid.rows - 1), np.sqrt(squared) + 1e-5, 0)


def odour_rates(odour: Odour, grid: Grid, rules: Rules) -> OdourRates:
    """Return what a source adds a step, shares a substep, and keeps over a beat."""
    fade = odour.radius / FADE_LENGTHS
    usual_decay = odour.decay or Odour.model_fields["decay"].default
    matched = usual_decay * (1 + UPWARD_LOSS) * fade * fade
    diffusion = matched if odour.diffusion is None else odour.diffusion
    release = odour.release_rate
    if release is None:
        release = odour.intensity * 2 * math.pi * matched
    if odour.gas == "heavy":
        diffusion, decay = diffusion * HEAVY_DIFFUSION, odour.decay * HEAVY_DECAY
    else:
        decay = odour.decay * (1 + UPWARD_LOSS)

    interval = rules.dt * rules.beat
    share_x = diffusion * interval * grid.columns_per_cm * grid.columns_per_cm
    share_z = diffusion * interval * grid.rows_per_cm * grid.rows_per_cm
    substeps = max(math.ceil(2 * (share_x + share_z) / LARGEST_EXCHANGE), 1)
    return OdourRates(
        release=release * rules.dt * grid.columns_per_cm * grid.rows_per_cm,
        share_x=share_x / substeps,
        share_z=share_z / substeps,
        keep=round(math.exp(-decay * interval), 12),  # rounded, so that libm does not show through
        substeps=substeps,
    )
