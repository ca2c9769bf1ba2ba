"""The body: turning, sweeping forward, and sliding along what it meets."""

import math

import numpy as np

from rodent.engine.kernels.boxes import cell_at, from_frame, gap_to, in_frame, squared_distance
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import TINY, clamp, cos_sin, least, most, norm
from rodent.engine.kernels.state_layout import CLOSED
from rodent.engine.kernels.world_layout import Array, Obstacles, Record, Rules

SKIN = 1e-6
"""The body stops this far short of a solid, so that rounding never leaves it inside."""
SIGHT_CM = 8.0
"""The nearest solid is tracked while it is this close to the body."""
_LIFT = 1e-12  # a slide leans away from its wall by this much, so it cannot hit it again
_CONTACTS = 3
_NO_CONTACT = (2.0, 0.0, 0.0)


@inline
def take_actions(rats: Record, count: int, actions: Array) -> None:
    """Adopt one (turn, speed) a rat, clipped to what the body can do."""
    for i in range(count):
        rats.turn[i] = clamp(actions[i, 0], -1.0, 1.0)
        rats.speed[i] = clamp(actions[i, 1], 0.0, 1.0)


@inline
def move(rules: Rules, obstacles: Obstacles, rats: Record, shut: Array, count: int) -> int:
    """Carry out each rat's action. List those that tried to move, and return their number."""
    longest, radius = rules.max_speed * rules.dt, rules.radius + SKIN
    for i in range(count):
        cosine, sine = cos_sin(rats.turn[i] * rules.max_turn)
        hx = rats.heading_x[i] * cosine - rats.heading_z[i] * sine
        hz = rats.heading_z[i] * cosine + rats.heading_x[i] * sine
        rescale = 1.5 - 0.5 * (hx * hx + hz * hz)
        hx, hz = hx * rescale, hz * rescale
        rats.heading_x[i], rats.heading_z[i] = hx, hz
        length = rats.speed[i] * longest
        # The two usual cases are settled here: nothing is met, or only the nearest solid's face.
        approach = least(hx * rats.wall_x[i] + hz * rats.wall_z[i], 0.0)
        overlap = radius - (rats.wall_distance[i] + length * approach)
        meets = (overlap >= 0) & (approach < 0) & (length > 0)
        settled = (length == 0) | (
            (rats.clear[i] - length > radius) & ((not meets) | (rats.face_left[i] > length))
        )
        back = least(overlap, -length * approach) + _LIFT if meets else 0.0
        rats.x[i] += hx * length + back * rats.wall_x[i] if settled else 0.0
        rats.z[i] += hz * length + back * rats.wall_z[i] if settled else 0.0
        rats.bumped[i], rats.unsettled[i] = meets, not settled

    stirred = hindered = 0
    for i in range(count):
        rats.stirred[stirred] = rats.queue[hindered] = i
        stirred += (rats.speed[i] > 0) | rats.stale[i]
        rats.stale[i] = 0
        hindered += rats.unsettled[i]
    for entry in range(hindered):
        i = rats.queue[entry]
        length = rats.speed[i] * longest
        dx, dz = rats.heading_x[i] * length, rats.heading_z[i] * length
        rats.x[i], rats.z[i], rats.bumped[i] = walk(
            obstacles, shut[i], radius, rats.x[i], rats.z[i], dx, dz
        )
    return stirred


@inline
def walk(
    obstacles: Obstacles, shut: Array, radius: float, x: float, z: float, dx: float, dz: float
) -> tuple[float, float, bool]:
    """Where a disc ends that tries to move by (dx, dz), and whether it met anything.

    The straight line from start to end never crosses a solid, so neither does a drawn path.
    """
    end_x, end_z, bumped = _travel(obstacles, shut, radius, x, z, dx, dz, _CONTACTS)
    chord_x, chord_z = end_x - x, end_z - z
    if (
        bumped
        and chord_x * chord_x + chord_z * chord_z > radius * radius
        and not in_sight(obstacles, shut, radius, x, z, end_x, end_z)
    ):
        return _travel_straight(obstacles, shut, radius, x, z, dx, dz)
    return end_x, end_z, bumped


@inline
def in_sight(
    obstacles: Obstacles, shut: Array, radius: float, x: float, z: float, to_x: float, to_z: float
) -> bool:
    """Whether the straight line between two points is clear of all solids."""
    return not _travel_straight(obstacles, shut, 0.01 * radius, x, z, to_x - x, to_z - z)[2]


@seldom
def _travel_straight(
    obstacles: Obstacles, shut: Array, radius: float, x: float, z: float, dx: float, dz: float
) -> tuple[float, float, bool]:
    return _travel(obstacles, shut, radius, x, z, dx, dz, 1)


@inline
def _travel(
    obstacles: Obstacles,
    shut: Array,
    radius: float,
    x: float,
    z: float,
    dx: float,
    dz: float,
    contacts: int,
) -> tuple[float, float, bool]:
    """Move stride by stride. With one contact allowed, stop at it instead of sliding."""
    strides, bumped = 1, False
    if dx * dx + dz * dz > obstacles.stride * obstacles.stride:
        strides = int(norm(dx, dz) / obstacles.stride) + 1
        dx, dz = dx / strides, dz / strides
    reach = radius + norm(dx, dz)
    for _ in range(strides):
        cell = obstacles.cells[cell_at(obstacles.grid, x, z)]
        left_x, left_z = dx, dz
        for _ in range(contacts):
            when, normal_x, normal_z = _NO_CONTACT
            for entry in range(cell.first, cell.last):
                solid = obstacles.solids[obstacles.listed[entry]]
                if shut[solid.gate] == CLOSED and squared_distance(solid, x, z) < reach * reach:
                    contact = _first_contact(solid, radius, x, z, left_x, left_z)
                    if contact[0] < when:
                        when = contact[0]
                        normal_x, normal_z = from_frame(solid, contact[1], contact[2])
            if when > 1:
                x, z = x + left_x, z + left_z
                break
            x, z, bumped = x + when * left_x, z + when * left_z, True
            left_x, left_z = (1 - when) * left_x, (1 - when) * left_z
            inward = left_x * normal_x + left_z * normal_z - _LIFT
            left_x, left_z = left_x - inward * normal_x, left_z - inward * normal_z
            if left_x * dx + left_z * dz <= 0:
                break
        if bumped and contacts == 1:
            break
    return x, z, bumped


@inline
def _first_contact(
    box: Record, radius: float, x: float, z: float, dx: float, dz: float
) -> tuple[float, float, float]:
    """The share of a move after which a disc touches a box, and the normal in the box's frame."""
    du, dv = dx * box.ux + dz * box.uz, dz * box.ux - dx * box.uz
    gap_u, gap_v = gap_to(box, x, z)
    if gap_u * du + gap_v * dv >= 0:
        return _NO_CONTACT
    if gap_u * gap_u + gap_v * gap_v <= radius * radius:
        gap = norm(gap_u, gap_v)
        return 0.0, gap_u / gap, gap_v / gap

    # Find where the centre enters the box grown by the radius: at a face, or near a corner.
    u, v = in_frame(box, x, z)
    when = 0.0
    if abs(gap_u) > radius:
        when = (abs(gap_u) - radius) / abs(du) if gap_u * du < 0 else 2.0
    if abs(gap_v) > radius:
        when = most(when, (abs(gap_v) - radius) / abs(dv) if gap_v * dv < 0 else 2.0)
    if when > 1:
        return _NO_CONTACT
    side_u, side_v = math.copysign(1.0, u + when * du), math.copysign(1.0, v + when * dv)
    if abs(u + when * du) <= box.half_length:
        return (when, 0.0, side_v) if side_v * dv < 0 else _NO_CONTACT
    if abs(v + when * dv) <= box.half_width:
        return (when, side_u, 0.0) if side_u * du < 0 else _NO_CONTACT

    u, v = u - side_u * box.half_length, v - side_v * box.half_width
    closing, excess = -(u * du + v * dv), u * u + v * v - radius * radius
    discriminant = closing * closing - (du * du + dv * dv) * excess
    if closing <= 0 or discriminant <= 0:
        return _NO_CONTACT
    when = most(excess, 0.0) / (closing + math.sqrt(discriminant))
    u, v = u + when * du, v + when * dv
    return when, u / norm(u, v), v / norm(u, v)


@inline
def find_walls(obstacles: Obstacles, rats: Record, shut: Array, lanes: range, stirred: int) -> None:
    """Note each rat's nearest solid, and how far away all the others are at least."""
    queued = 0
    for entry in range(stirred):
        i = rats.queue[queued] = rats.stirred[entry]
        cell = obstacles.cells[rats.cell[i]]
        _note_nearest(obstacles.solids[cell.likeliest], rats, i)
        rats.second_squared[i] = np.float64(cell.beyond) * cell.beyond
        queued += (cell.gates & rats.shut_gates[i]) != 0
    for entry in range(queued):
        i = rats.queue[entry]
        cell = obstacles.cells[rats.cell[i]]
        nearest, second = rats.nearest_squared[i], rats.second_squared[i]
        closest = cell.likeliest
        for listing in range(cell.first, cell.nearest_last):
            number = obstacles.listed[listing]
            squared = squared_distance(obstacles.solids[number], rats.x[i], rats.z[i])
            squared += 0.0 if shut[i, obstacles.solids[number].gate] == CLOSED else math.inf
            closest = number if squared < nearest else closest
            nearest, second = least(squared, nearest), least(second, most(squared, nearest))
        _note_nearest(obstacles.solids[closest], rats, i)
        rats.second_squared[i] = second
    for i in lanes:
        distance = math.sqrt(rats.nearest_squared[i])
        scale = 1 / (distance + TINY)
        rats.wall_x[i], rats.wall_z[i] = rats.gap_x[i] * scale, rats.gap_z[i] * scale
        rats.wall_distance[i], rats.clear[i] = distance, math.sqrt(rats.second_squared[i])


@inline
def _note_nearest(solid: Record, rats: Record, i: int) -> None:
    u, v = gap_to(solid, rats.x[i], rats.z[i])
    rats.gap_x[i], rats.gap_z[i] = from_frame(solid, u, v)
    rats.nearest_squared[i] = u * u + v * v
    rats.face_left[i] = solid.half_length - abs(in_frame(solid, rats.x[i], rats.z[i])[0])
