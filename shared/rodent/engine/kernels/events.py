"""Doors and sources changing state, on schedule, by a trigger or from outside."""

import math
from typing import Any

from rodent.engine.kernels import actions
from rodent.engine.kernels.boxes import from_frame, in_frame, squared_distance
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import cos_sin, norm
from rodent.engine.kernels.movement import SKIN, in_sight, walk
from rodent.engine.kernels.state_layout import CLOSED, CLOSING
from rodent.engine.kernels.triggers import set_alarms
from rodent.engine.kernels.world_layout import ALWAYS, Array, Obstacles, Protocol, Record

_DIRECTIONS = 16
_TRIES = 8


@inline
def any_due(rats: Record, count: int) -> bool:
    due = 0
    for i in range(count):
        due |= rats.step[i] >= rats.next_event_step[i]
    return due != 0


@seldom
def apply_events(
    obstacles: Obstacles,
    radius: float,
    schedule: Array,
    protocol: Protocol | None,
    progress: Any,
    interventions: Array,
    rats: Record,
    senses: Array,
    shut: Array,
    count: int,
) -> int:
    """Apply what is due by the schedule, then by triggers, and last of all the interventions.

    Lists the rats concerned as `unsensed`, and returns their number.
    """
    concerned = 0
    for i in range(count):
        rats.unsensed[concerned] = i
        concerned += (rats.step[i] >= rats.next_event_step[i]) | (len(interventions) > 0)
    for entry in range(concerned):
        i = int(rats.unsensed[entry])
        rats.stale[i] = 1
        while schedule[rats.next_event[i]].step <= rats.step[i]:
            actions.switch(schedule[rats.next_event[i]], rats, senses, shut, i)
            rats.next_event[i] += 1
        rats.next_event_step[i] = schedule[rats.next_event[i]].step
        if protocol is not None:
            actions.before_step(protocol, progress, rats, senses, shut, i)
            set_alarms(progress, rats, i)
        for number in range(len(interventions)):
            actions.switch(interventions[number], rats, senses, shut, i)
        rats.shut_gates[i] = ALWAYS
        for number in range(len(obstacles.doors)):
            door = obstacles.solids[obstacles.doors[number]]
            rats.shut_gates[i] |= door.gate_bit if shut[i, door.gate] else 0
            if shut[i, door.gate] == CLOSING:
                if _make_way(obstacles, door, shut[i], radius, rats, i):
                    shut[i, door.gate] = CLOSED
                else:
                    rats.next_event_step[i] = rats.step[i] + 1
    return concerned


@inline
def _make_way(
    obstacles: Obstacles, door: Record, shut: Array, radius: float, rats: Record, i: int
) -> bool:
    """Move a rat out of a doorway by the shortest push that works, if any does."""
    x, z = rats.x[i], rats.z[i]
    if squared_distance(door, x, z) >= radius * radius:
        return True
    across = in_frame(door, x, z)[1]
    clear = door.half_width + radius + 2 * SKIN
    shortest = math.inf
    for attempt in range(2 + _DIRECTIONS * _TRIES):
        if attempt < 2:  # straight out, to either side
            along, out = 0.0, (clear if attempt == 0 else -clear) - across
        elif shortest < math.inf and (attempt - 2) % _DIRECTIONS == 0:
            break
        else:
            ring, spoke = divmod(attempt - 2, _DIRECTIONS)
            along, out = cos_sin((2 * spoke / _DIRECTIONS - 1) * math.pi)
            along, out = along * clear * (ring + 1), out * clear * (ring + 1)
        dx, dz = from_frame(door, along, out)
        end_x, end_z, _ = walk(obstacles, shut, radius + SKIN, x, z, dx, dz)
        push = norm(end_x - x, end_z - z)
        if push < shortest and squared_distance(door, end_x, end_z) >= radius * radius:
            shortest, rats.x[i], rats.z[i] = push, end_x, end_z
    if shortest < math.inf:
        rats.pushed[i], rats.pushed_x[i], rats.pushed_z[i] = 1, rats.x[i], rats.z[i]
        rats.any_pushed[0] = 1
    return shortest < math.inf


@seldom
def hold_back(obstacles: Obstacles, radius: float, rats: Record, shut: Array, count: int) -> None:
    """Undo the move of a rat that a door has just pushed, if the two would cut through a wall."""
    for i in range(count):
        if rats.pushed[i] and not in_sight(
            obstacles, shut[i], radius, rats.last_x[i], rats.last_z[i], rats.x[i], rats.z[i]
        ):
            rats.x[i], rats.z[i] = rats.pushed_x[i], rats.pushed_z[i]
        rats.pushed[i] = 0
    rats.any_pushed[0] = 0
