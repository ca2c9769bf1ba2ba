"""Odour: spreading on its grid, and being sampled there."""

import numpy as np

from rodent.engine.kernels.boxes import crosses, stretch_within
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import TINY, clamp, least, most, norm, saturate
from rodent.engine.kernels.state_layout import State
from rodent.engine.kernels.world_layout import ALWAYS, ODOUR, Air, Array, Grid, Record, World

_TRACE = 1e-25  # less counts as none, which keeps slow subnormal numbers out


@seldom
def set_openness(solids: Array, air: Air, shut: Array, openness: Array, anew: bool) -> None:
    """Work out how freely each cell exchanges with the next one east, and the next one south.

    Unless `anew`, only doors have moved since the last time.
    """
    columns, rows = air.grid.columns, air.grid.rows
    for row in range(rows):
        for column in range(columns):
            cell = row * columns + column
            quad = air.quads[min(row, rows - 2) * columns + min(column, columns - 2)]
            for way in range(2 if anew or quad.gates > ALWAYS else 0):
                if (row + 1 < rows) if way else (column + 1 < columns):
                    other = cell + (columns if way else 1)
                    openness[way, columns + cell] = _openness(solids, air, quad, shut, cell, other)


@inline
def _openness(solids: Array, air: Air, quad: Record, shut: Array, cell: int, other: int) -> float:
    """The product over the walls on a link. Where walls join, only the densest counts."""
    ax, az, bx, bz = (
        air.spots[cell, 0],
        air.spots[cell, 1],
        air.spots[other, 0],
        air.spots[other, 1],
    )
    through = 1.0
    for listing in range(quad.first, quad.last):
        solid = solids[air.listed[listing]]
        if not (shut[solid.gate] and crosses(solid, ax, az, bx, bz)):
            continue
        enters, leaves = stretch_within(solid, ax, az, 0.0, bx, bz, 0.0)
        for rival_listing in range(quad.first, quad.last):
            rival = solids[air.listed[rival_listing]]
            denser = (rival.passes[ODOUR], rival_listing) < (solid.passes[ODOUR], listing)
            if denser and shut[rival.gate] and crosses(rival, ax, az, bx, bz):
                low, high = stretch_within(rival, ax, az, 0.0, bx, bz, 0.0)
                if rival.wall == solid.wall or most(low, enters) < least(high, leaves):
                    break
        else:
            through *= solid.passes[ODOUR]
    return through


@inline
def _spread(
    air: Air, source: Record, sense: Record, owner: int, on_beat: bool, gas: Array, openness: Array
) -> None:
    """Release one step's gas into a rat's field and, on a beat, let it diffuse and decay."""
    sense.released[owner] += source.release * sense.active[owner]
    if not on_beat:
        return
    frame = np.int64(sense.frame[owner])
    gas[frame, air.grid.columns + source.cell] += sense.released[owner]
    for substep in range(source.substeps):
        keep = source.keep if substep == source.substeps - 1 else 1.0
        _diffuse(air.grid.columns, source, keep, openness, gas[frame], gas[frame ^ 1])
        frame ^= 1
    sense.released[owner], sense.frame[owner] = 0.0, frame


@inline
def spread(world: World, state: State, count: int, owners: int) -> None:
    """Advance every odour: the first rat's field, which all share, or each rat's own."""
    rats, sources = state.rats[0], world.fields.sources
    for number in range(len(sources)):
        if sources[number].kind != ODOUR:
            continue
        source, sense = sources[number], state.senses[number]
        for owner in range(owners):
            if rats.step[owner]:  # or it has spent the step restarting
                on_beat = (rats.step[owner] - 1) % world.rules.beat == 0
                _spread(world.air, source, sense, owner, on_beat, state.gas, state.openness[owner])
        shared = sense.frame[0]
        for i in range(owners, count):
            sense.frame[i] = shared


@inline
def recall(
    history: Array, beat: int, sources: Array, rats: Record, senses: Array, lanes: range
) -> None:
    """Point each rat at the frames of a fixed history that its own step calls for."""
    odours = 0
    for number in range(len(senses)):
        if sources[number].kind == ODOUR:
            sense = senses[number]
            for i in lanes:
                sense.frame[i] = least((rats.step[i] + beat - 0.5) / beat, len(history) - 1.0)
            for i in lanes:
                sense.frame[i] = history[sense.frame[i]] + odours
            odours += 1


@seldom
def _diffuse(
    columns: int, source: Record, decay: float, openness: Array, before: Array, after: Array
) -> None:
    share_x, share_z = np.float32(source.share_x), np.float32(source.share_z)
    keep, trace, none = np.float32(decay), np.float32(_TRACE), np.float32(0)
    north, east, south = before, before[columns + 1 :], before[2 * columns :]
    to_north, to_east, to_south = openness[1], openness[0][columns:], openness[1][columns:]
    result = after[columns:]
    # Carrying values on from the cell before saves a third of the loads, which bound the speed.
    here, lost_west = before[columns], none
    for cell in range(len(south)):
        following = east[cell]
        from_east = to_east[cell] * (following - here)
        down = to_north[cell] * (north[cell] - here) + to_south[cell] * (south[cell] - here)
        held = (here + (share_x * (from_east - lost_west) + share_z * down)) * keep
        here, lost_west = following, from_east
        result[cell] = held if held > trace else none


@inline
def quad_at(grid: Grid, x: float, z: float) -> tuple[int, float, float]:
    """The square of cell centres around a point, and how far across it the point lies."""
    across = clamp(x * grid.columns_per_cm - 0.5, 0.0, grid.columns - 1.0)
    down = clamp(z * grid.rows_per_cm - 0.5, 0.0, grid.rows - 1.0)
    column, row = int(least(across, grid.columns - 2.0)), int(least(down, grid.rows - 2.0))
    return row * grid.columns + column, across - column, down - row


@inline
def corner_cell(grid: Grid, quad: int, corner: int) -> int:
    return int(np.int64(quad)) + (corner & 1) + (corner >> 1) * grid.columns


@inline
def hidden_corners(solids: Array, air: Air, quad: int, shut: Array, x: float, z: float) -> int:
    """A bit for each corner of the quad that a wall or a closed door hides from a point."""
    hidden = 0
    for listing in range(air.quads[quad].first, air.quads[quad].last):
        solid = solids[air.listed[listing]]
        if shut[solid.gate]:
            for corner in range(4):
                spot = air.spots[np.uint32(corner_cell(air.grid, quad, corner))]
                hidden |= crosses(solid, x, z, spot[0], spot[1]) << corner
    return hidden


@inline
def find_quads(
    solids: Array, air: Air, rats: Record, shut: Array, lanes: range, stirred: int
) -> None:
    """Note which four cells each rat samples, and which of them are on its side of the walls."""
    for i in lanes:
        rats.quad[i], rats.quad_x[i], rats.quad_z[i] = quad_at(air.grid, rats.x[i], rats.z[i])
    queued = 0
    for entry in range(stirred):
        i = rats.queue[queued] = rats.stirred[entry]
        rats.hidden_corners[i] = 0
        queued += (air.quads[rats.quad[i]].gates & rats.shut_gates[i]) != 0
    for entry in range(queued):
        i = rats.queue[entry]
        rats.hidden_corners[i] = hidden_corners(
            solids, air, rats.quad[i], shut[i], rats.x[i], rats.z[i]
        )


@inline
def sense_odour(
    grid: Grid, source: Record, gas: Array, rats: Record, sense: Record, lanes: range
) -> None:
    """Interpolate between the visible cells. A hidden one stands in as their mean."""
    row, one = np.uint32(grid.columns), np.uint32(1)
    for i in lanes:
        frame, north, south = sense.frame[i], rats.quad[i] + row, rats.quad[i] + row + row
        rats.gas_nw[i], rats.gas_ne[i] = gas[frame, north], gas[frame, north + one]
        rats.gas_sw[i], rats.gas_se[i] = gas[frame, south], gas[frame, south + one]
    gain = source.gain
    for i in lanes:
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
