"""What a driven rat observes. It is worked out in 32 bits, a column at a time."""

import math
from typing import Any

import numpy as np

from rodent.engine.kernels.compiling import inline
from rodent.engine.kernels.episode_layout import (
    HEADING_COS,
    HEADING_SIN,
    LAST_TURN,
    OBSERVATIONS,
    PROGRESS,
    RAYS,
    SENSES,
    SPEED,
    TOUCHING,
    X,
    Z,
)
from rodent.engine.kernels.maths import least, most, norm
from rodent.engine.kernels.sensing import sense_fields
from rodent.engine.kernels.state_layout import CLOSED, State
from rodent.engine.kernels.world_layout import Array, Protocol, Record, World

TOUCH_CM = 1e-3
_HERE, _LEFT, _RIGHT, _FROM_SIN, _FROM_COS = range(5)
_single: Any = np.float32
_ZERO, _ONE, _SLIGHT, _HALF_ROOT = map(_single, (0, 1, 1e-15, math.sqrt(0.5)))


@inline
def observe(
    world: World, state: State, sides: State, view: Record, length: int, out: Array
) -> None:
    """Write the rats' observations into `out`, one after another."""
    rules, grid, rats, count = world.rules, world.obstacles.grid, state.rats[0], state.size
    width, depth = grid.cell_width * grid.columns, grid.cell_depth * grid.rows
    columns, per_stride = view.columns, 1 / (rules.max_speed * rules.dt)
    for i in range(count):
        columns[X, i], columns[Z, i] = 2 * rats.x[i] / width - 1, 2 * rats.z[i] / depth - 1
        columns[HEADING_SIN, i], columns[HEADING_COS, i] = rats.heading_z[i], rats.heading_x[i]
        columns[SPEED, i] = least(rats.moved[i] * per_stride, 1.0)
        columns[LAST_TURN, i] = rats.turn[i]
        columns[TOUCHING, i] = (rats.bumped[i] != 0) | (
            rats.wall_distance[i] < rules.radius + TOUCH_CM
        )
        columns[PROGRESS, i] = least(rats.step[i] / length, 1.0)
        view.x[i], view.z[i] = rats.x[i], rats.z[i]
    _cast_rays(world.obstacles.solids, rats, state.shut, view, count, norm(width, depth))
    _within_own_arena(world.protocol, rats, columns, count, norm(width, depth))
    if len(state.senses):
        _sense(world, state, sides, view)
    for i in range(count):
        for column in range(OBSERVATIONS):
            out[i * OBSERVATIONS + column] = columns[column, i]


@inline
def island_under(islands: Array, rats: Record, i: int) -> Record:
    found = 0
    for number in range(1, len(islands)):
        island = islands[number]
        x, z = rats.x[i] - island.x, rats.z[i] - island.z
        found = number if 0 <= x <= island.width and 0 <= z <= island.depth else found
    return islands[found]


@inline
def _within_own_arena(
    protocol: Protocol | None, rats: Record, columns: Array, count: int, diagonal: float
) -> None:
    """Scale the place and the rays by the rat's arena, in place of the floor that all lie on."""
    if protocol is None:
        return
    for i in range(count if len(protocol.islands) > 1 else 0):
        island = island_under(protocol.islands, rats, i)
        columns[X, i] = 2 * (rats.x[i] - island.x) / island.width - 1
        columns[Z, i] = 2 * (rats.z[i] - island.z) / island.depth - 1
        for ray in range(RAYS, RAYS + 8):
            columns[ray, i] *= diagonal / norm(island.width, island.depth)


@inline
def _cast_rays(
    solids: Array, rats: Record, shut: Array, view: Record, count: int, diagonal: float
) -> None:
    """Test all rats against each solid. Opposite rays share a line, so four lines make eight."""
    columns, shut_gates = view.columns, 0
    for i in range(count):
        shut_gates |= rats.shut_gates[i]
        view.blocks[i] = 1
    for ray in range(RAYS, RAYS + 8):
        for i in range(count):
            columns[ray, i] = diagonal
    for number in range(len(solids)):
        solid = solids[number]
        if not solid.gate_bit & shut_gates:
            continue
        if solid.gate:
            for i in range(count):
                view.blocks[i] = shut[i, solid.gate] == CLOSED
        x, z, fixed = _single(solid.x), _single(solid.z), solid.gate == 0
        ux, uz = _single(solid.ux), _single(solid.uz)
        # A little longer, so that rounding lets no ray slip through a joint.
        half = _single(solid.half_length + 3e-7 * diagonal), _single(solid.half_width)
        for i in range(count):
            dx, dz = x - view.x[i], z - view.z[i]
            centre, blocks = (dx * ux + dz * uz, dz * ux - dx * uz), fixed | (view.blocks[i] > 0)
            u = columns[HEADING_COS, i] * ux + columns[HEADING_SIN, i] * uz
            v = columns[HEADING_SIN, i] * ux - columns[HEADING_COS, i] * uz
            slant_u, slant_v = (u + v) * _HALF_ROOT, (v - u) * _HALF_ROOT
            _cut_line(columns, RAYS, i, centre, half, u, v, blocks)
            _cut_line(columns, RAYS + 1, i, centre, half, slant_u, slant_v, blocks)
            _cut_line(columns, RAYS + 2, i, centre, half, v, -u, blocks)
            _cut_line(columns, RAYS + 3, i, centre, half, slant_v, -slant_u, blocks)
    for ray in range(RAYS, RAYS + 8):
        for i in range(count):
            columns[ray, i] /= _single(diagonal)


@inline
def _cut_line(
    columns: Array,
    ray: int,
    i: int,
    centre: tuple[float, float],
    half: tuple[float, float],
    u: float,
    v: float,
    blocks: bool,
) -> None:
    """Shorten a ray, or its opposite, to where its line (u, v) meets a box, in the box's frame."""
    per_u = _ONE / (u if abs(u) > _SLIGHT else _SLIGHT)
    per_v = _ONE / (v if abs(v) > _SLIGHT else _SLIGHT)
    mid_u, mid_v = centre[0] * per_u, centre[1] * per_v
    span_u, span_v = half[0] * abs(per_u), half[1] * abs(per_v)
    enter, leave = most(mid_u - span_u, mid_v - span_v), least(mid_u + span_u, mid_v + span_v)
    meets = blocks & (enter <= leave)
    ahead, behind = columns[ray, i], columns[ray + 4, i]
    columns[ray, i] = least(enter if meets & (enter > _ZERO) else ahead, ahead)
    columns[ray + 4, i] = least(-leave if meets & (leave < _ZERO) else behind, behind)


@inline
def _sense(world: World, state: State, sides: State, view: Record) -> None:
    rats, probes, columns, count = state.rats[0], sides.rats[0], view.columns, state.size
    sources, radius = world.fields.sources, world.rules.radius
    lanes = range(np.uint64(0), np.uint64(count))
    for column in range(SENSES, PROGRESS):
        for i in range(count):
            columns[column, i] = 0
    for number in range(len(sources)):
        sense, probe = state.senses[number], sides.senses[number]
        first = _first_column(sources[number])
        for i in range(count):
            x, z = sense.exposure[i] * sense.toward_x[i], sense.exposure[i] * sense.toward_z[i]
            columns[first + _HERE, i] += _single(sense.exposure[i])
            columns[first + _FROM_SIN, i] += _single(rats.heading_x[i] * z - rats.heading_z[i] * x)
            columns[first + _FROM_COS, i] += _single(rats.heading_x[i] * x + rats.heading_z[i] * z)
        for i in range(count):
            probe.active[i], probe.frame[i] = sense.active[i], sense.frame[i]

    for side in range(_LEFT, _RIGHT + 1):
        out = radius if side == _LEFT else -radius
        for i in range(count):
            probes.x[i] = rats.x[i] + out * rats.heading_z[i]
            probes.z[i] = rats.z[i] - out * rats.heading_x[i]
            probes.shut_gates[i], probes.stirred[i] = rats.shut_gates[i], i
        sense_fields(world, probes, sides.senses, state.shut, state.gas, lanes, count, False, False)
        for number in range(len(sources)):
            probe, column = sides.senses[number], _first_column(sources[number]) + side
            for i in range(count):
                columns[column, i] += _single(probe.exposure[i])

    for first in range(SENSES, PROGRESS, 5):
        for i in range(count):
            right = np.float64(columns[first + _FROM_SIN, i])
            ahead = np.float64(columns[first + _FROM_COS, i])
            scale = 1 / most(norm(right, ahead), 1e-30)
            columns[first + _FROM_SIN, i] = right * scale
            columns[first + _FROM_COS, i] = ahead * scale
            columns[first + _HERE, i] = least(columns[first + _HERE, i], _ONE)
            columns[first + _LEFT, i] = least(columns[first + _LEFT, i], _ONE)
            columns[first + _RIGHT, i] = least(columns[first + _RIGHT, i], _ONE)


@inline
def _first_column(source: Record) -> int:
    return int(np.uint8(SENSES + 5 * source.kind))
