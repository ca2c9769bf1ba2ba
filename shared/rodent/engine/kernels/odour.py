"""Odour: spreading on its grid, and being sampled there."""

import numpy as np

from rodent.engine.kernels.boxes import crosses, weaken
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import TINY, clamp, least, norm, saturate
from rodent.engine.kernels.world_layout import ODOUR, Air, Array, Grid, Record

_TRACE = 1e-25  # less counts as none, which keeps slow subnormal numbers out


@seldom
def set_openness(solids: Array, air: Air, shut: Array, openness: Array) -> None:
    """Work out how freely each cell exchanges with the next one east, and the next one south."""
    columns, rows = air.grid.columns, air.grid.rows
    for row in range(rows):
        for column in range(columns):
            cell = row * columns + column
            quad = air.quads[min(row, rows - 2) * columns + min(column, columns - 2)]
            for way in range(2):
                if (row + 1 < rows) if way else (column + 1 < columns):
                    other = cell + (columns if way else 1)
                    here = (air.spots[cell, 0], air.spots[cell, 1], 0.0)
                    there = (air.spots[other, 0], air.spots[other, 1], 0.0)
                    openness[way, columns + cell] = weaken(
                        solids, air.listed, quad.first, quad.last, shut, ODOUR, here, there
                    )[0]


@inline
def spread(
    air: Air, source: Record, sense: Record, on_beat: bool, gas: Array, openness: Array
) -> None:
    """Release one step's gas and, on a beat, let it diffuse and decay."""
    sense.released[0] += source.release * sense.active[0]
    if not on_beat:
        return
    frame = sense.frame[0]
    gas[frame, air.grid.columns + source.cell] += sense.released[0]
    for substep in range(source.substeps):
        keep = source.keep if substep == source.substeps - 1 else 1.0
        _diffuse(air.grid.columns, source, keep, openness, gas[frame], gas[frame ^ 1])
        frame ^= 1
    sense.frame[0], sense.released[0] = frame, 0.0


@seldom
def _diffuse(
    columns: int, source: Record, decay: float, openness: Array, before: Array, after: Array
) -> None:
    share_x, share_z = np.float32(source.share_x), np.float32(source.share_z)
    keep, trace, none = np.float32(decay), np.float32(_TRACE), np.float32(0)
    north, west, here = before, before[columns - 1 :], before[columns:]
    east, south, result = before[columns + 1 :], before[2 * columns :], after[columns:]
    to_west, to_east = openness[0][columns - 1 :], openness[0][columns:]
    to_north, to_south = openness[1], openness[1][columns:]
    for cell in range(len(south)):
        held = here[cell]
        across = to_west[cell] * (west[cell] - held) + to_east[cell] * (east[cell] - held)
        down = to_north[cell] * (north[cell] - held) + to_south[cell] * (south[cell] - held)
        held = (held + (share_x * across + share_z * down)) * keep
        result[cell] = held if held > trace else none


@inline
def quad_at(grid: Grid, x: float, z: float) -> tuple[int, float, float]:
    """The square of cell centres around a point, and how far across it the point lies."""
    across = clamp(x * grid.columns_per_cm - 0.5, 0.0, grid.columns - 1.0)
    down = clamp(z * grid.rows_per_cm - 0.5, 0.0, grid.rows - 1.0)
    column, row = int(least(across, grid.columns - 2.0)), int(least(down, grid.rows - 2.0))
    return row * grid.columns + column, across - column, down - row


@inline
def sees_cell(
    solids: Array, air: Air, quad: int, cell: int, shut: Array, x: float, z: float
) -> bool:
    for listing in range(air.quads[quad].first, air.quads[quad].last):
        solid = solids[air.listed[listing]]
        if shut[solid.gate] and crosses(solid, x, z, air.spots[cell, 0], air.spots[cell, 1]):
            return False
    return True


@inline
def find_quads(
    solids: Array, air: Air, rats: Record, shut: Array, count: int, stirred: int
) -> None:
    """Note which four cells each rat samples, and which of them are on its side of the walls."""
    for i in range(count):
        rats.quad[i], rats.quad_x[i], rats.quad_z[i] = quad_at(air.grid, rats.x[i], rats.z[i])
    for entry in range(stirred):
        i = rats.stirred[entry]
        quad, hidden = rats.quad[i], 0
        if air.quads[quad].first < air.quads[quad].last:
            for corner in range(4):
                cell = quad + (corner & 1) + (corner >> 1) * air.grid.columns
                if not sees_cell(solids, air, quad, cell, shut[i], rats.x[i], rats.z[i]):
                    hidden |= 1 << corner
        rats.hidden_corners[i] = hidden


@inline
def sense_odour(
    grid: Grid, source: Record, gas: Array, rats: Record, sense: Record, count: int
) -> None:
    """Interpolate between the visible cells. A hidden one stands in as their mean."""
    north, south = gas[grid.columns :], gas[2 * grid.columns :]
    for i in range(count):
        west = np.uint32(rats.quad[i])
        rats.gas_nw[i], rats.gas_ne[i] = north[west], north[west + 1]
        rats.gas_sw[i], rats.gas_se[i] = south[west], south[west + 1]
    gain = source.gain
    for i in range(count):
        across, down, hidden = rats.quad_x[i], rats.quad_z[i], rats.hidden_corners[i]
        nw, ne, sw, se = rats.gas_nw[i], rats.gas_ne[i], rats.gas_sw[i], rats.gas_se[i]
        # A visible corner never has no weight, in case it is the only one.
        w_nw = 0.0 if hidden & 1 else (1 - across) * (1 - down) + 1e-12
        w_ne = 0.0 if hidden & 2 else across * (1 - down) + 1e-12
        w_sw = 0.0 if hidden & 4 else (1 - across) * down + 1e-12
        w_se = 0.0 if hidden & 8 else across * down + 1e-12
        total = (w_nw * nw + w_ne * ne) + (w_sw * sw + w_se * se)
        mean = total / ((w_nw + w_ne) + (w_sw + w_se) + TINY)
        nw, ne = mean if hidden & 1 else nw, mean if hidden & 2 else ne
        sw, se = mean if hidden & 4 else sw, mean if hidden & 8 else se
        uphill_x = ((ne - nw) * (1 - down) + (se - sw) * down) * grid.columns_per_cm
        uphill_z = ((sw - nw) * (1 - across) + (se - ne) * across) * grid.rows_per_cm
        slope = norm(uphill_x, uphill_z)
        scale = 1 / slope if slope > 1e-12 * mean else 0.0
        sense.exposure[i] = saturate(mean * gain)
        sense.toward_x[i], sense.toward_z[i] = uphill_x * scale, uphill_z * scale
