"""The baseline rat: an engineered walker, not a model of a brain.

It picks a neighbouring patch of floor as its goal, by novelty, walls, doorways, shelter, the
stimuli and chance. It then steers for that goal along any wall nearby, in bouts and pauses, with
a wandering speed and heading. Its rates are per second, and it decides once a beat, so that a
shorter `dt` only carries out the same decisions in more steps.
"""

import math

import numpy as np

from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.maths import TINY, clamp, least, most, noise, norm, random_bits, uniform
from rodent.engine.kernels.world_layout import NONE, Array, Places, Record, Rules

NEVER = -(2**31)
FAR = 1e9

ACCELERATION = 120.0  # cm/s each second
RUN_SPEEDS_A_SECOND = 6.0  # or this, for a faster animal
GOAL_GAIN = 3.0  # the rate at which the heading closes on the goal
PASSAGE_GAIN = 7.0  # and on a doorway
WALL_GAP_CM = 2.0  # the gap that it keeps when following a wall
WALL_RANGE_CM = 6.0  # how much further out a wall still guides it
RESPONSE_CAP = 0.35
RESPONSE_STEERING = 5.0
RESPONSE_CHOICE = 10.0
PERSISTENCE = 1.3  # the liking for a goal straight ahead
PATIENCE_TILES = 3.0  # how far it tries for a goal before choosing another
BLOCKED_RADII = 4.0  # and how far it pushes at something that does not give
STROLL_TILES = 0.7
ARRIVAL_RADII = 1.2
WHIM = 1.6  # the range of the random part of a goal's score


@inline
def choose(
    rules: Rules,
    places: Places,
    rats: Record,
    traits: Record,
    memory: Array,
    shut: Array,
    count: int,
) -> None:
    """Set each rat's action for the coming step."""
    if rats.step[0] % rules.beat == 0:
        explore(rules, places, rats, traits, memory, shut, count)
        decide(rules, rats, traits, count)
    act(rats, count)


@inline
def decide(rules: Rules, rats: Record, traits: Record, count: int) -> None:
    """Settle each rat's speed, and how far it turns, for the coming beat."""
    dt, per_speed = rules.dt * rules.beat, 1 / rules.max_speed
    per_turn = 1 / rules.max_turn
    for i in range(count):
        bits = random_bits(rats.seed[i], rats.beats[i], 0)
        chance = uniform(bits, 36, 28)
        start, stop = traits.start_chance[i], traits.stop_chance[i]
        start += rats.covered[i] * (traits.covered_start_chance[i] - start)
        stop += rats.covered[i] * (traits.covered_stop_chance[i] - stop)
        moving = 1.0 if (chance > stop if rats.moving[i] > 0 else chance < start) else 0.0
        vigour = rats.vigour[i] * traits.vigour_keep[i] + noise(bits, 0) * traits.vigour_kick[i]
        swerve = rats.swerve[i] * traits.swerve_keep[i] + noise(bits, 18) * traits.swerve_kick[i]
        rats.moving[i], rats.vigour[i], rats.swerve[i] = moving, vigour, swerve

        want_x, want_z = _wanted_direction(rules, rats, i)
        ahead = rats.heading_x[i] * want_x + rats.heading_z[i] * want_z
        right = rats.heading_x[i] * want_z - rats.heading_z[i] * want_x
        urge = abs(ahead) + abs(right)
        # The error grows all the way to a half turn, and one beat never overshoots it.
        error = right if ahead > 0 else math.copysign(abs(right) - 2 * ahead, right)
        turn = error * dt / most(1 + 0.5 * urge * dt, urge * dt) + swerve * dt

        growth = most(1 + 0.25 * traits.speed_variation[i] * vigour, 0.0)
        growth *= growth
        facing = 0.6 + 0.4 * ahead / (urge + TINY)  # it slows down to turn
        wanted = moving * traits.run_speed[i] * growth * growth * facing * rats.haste[i]
        pace = rats.pace[i]
        blocked = rats.moved[i] < 0.5 * pace * rules.dt
        change = most(ACCELERATION, RUN_SPEEDS_A_SECOND * traits.run_speed[i]) * dt
        pace = clamp(wanted, pace - change, pace + change)
        pace = rats.pace[i] = least(pace, rules.max_speed)
        patience = least(rats.patience[i], BLOCKED_RADII * rules.radius if blocked else FAR)
        rats.patience[i] = patience - pace * dt
        rats.beats[i] += 1
        rats.turn_left[i] = turn * per_turn if pace > 0 else 0.0
        rats.stride[i] = least(pace * per_speed, 1.0)


@inline
def act(rats: Record, count: int) -> None:
    """Set each rat's action. It turns first, as it would if the whole beat were one step."""
    for i in range(count):
        rats.turn[i], rats.speed[i] = clamp(rats.turn_left[i], -1.0, 1.0), rats.stride[i]
        rats.turn_left[i] -= rats.turn[i]


@inline
def _response_weight(rats: Record, i: int) -> float:
    return RESPONSE_CAP / most(rats.response[i], RESPONSE_CAP)


@inline
def _wanted_direction(rules: Rules, rats: Record, i: int) -> tuple[float, float]:
    """Where it wants to face. The length is how fast it turns that way, per second."""
    want_x, want_z = rats.goal_x[i] - rats.x[i], rats.goal_z[i] - rats.z[i]
    scale = 1 / (norm(want_x, want_z) + TINY)
    in_open = 1 - rats.goal_is_passage[i]
    weight = _response_weight(rats, i) * (RESPONSE_STEERING / GOAL_GAIN) * in_open
    want_x = want_x * scale + rats.response_x[i] * weight
    want_z = want_z * scale + rats.response_z[i] * weight

    # Beside a wall, the part of the wish that points at it gives way to keeping the gap.
    wall_x, wall_z = rats.wall_x[i], rats.wall_z[i]
    slack = rats.wall_distance[i] - (rules.radius + WALL_GAP_CM)
    closeness = clamp(1 - slack * (1 / WALL_RANGE_CM), 0.0, 1.0)
    away = want_x * wall_x + want_z * wall_z
    keep_gap = clamp(-0.3 * slack, -0.5, 0.6)
    guided = closeness * in_open * clamp(1.5 - 2 * away, 0.0, 1.0)
    heading_in = most(-(rats.heading_x[i] * wall_x + rats.heading_z[i] * wall_z), 0.0)
    outward = guided * (keep_gap - away) + heading_in * clamp(0.5 - 0.25 * slack, 0.0, 1.0)
    gain = PASSAGE_GAIN + (GOAL_GAIN * (1 + guided) - PASSAGE_GAIN) * in_open
    return gain * (want_x + outward * wall_x), gain * (want_z + outward * wall_z)


@inline
def explore(
    rules: Rules,
    places: Places,
    rats: Record,
    traits: Record,
    memory: Array,
    shut: Array,
    count: int,
) -> None:
    """Remember where each rat has been, and give a new goal to one that needs it."""
    near = ARRIVAL_RADII * rules.radius
    for i in range(count):
        place = places.of_cell[rats.cell[i]]
        dx, dz = rats.goal_x[i] - rats.x[i], rats.goal_z[i] - rats.z[i]
        if dx * dx + dz * dz < near * near and rats.goal[i] != NONE:
            place = rats.goal[i]  # or it would circle a place too narrow to step into
        elif (place == rats.place[i] or place == NONE) and rats.patience[i] > 0:
            continue
        if rats.place[i] != NONE:
            memory[i, rats.place[i]].seen = rats.beats[i]
        if place != NONE:
            rats.place[i] = place
        if rats.patience[i] <= 0 and rats.goal[i] != NONE:
            memory[i, rats.goal[i]].seen = rats.beats[i]  # or it would try for ever
        if rats.patience[i] <= 0 or place == rats.goal[i] != NONE:
            _choose_goal(places, rats, traits, memory[i], shut[i], i)


@inline
def _choose_goal(
    places: Places, rats: Record, traits: Record, memory: Array, shut: Array, i: int
) -> None:
    seed, beat, x, z = rats.seed[i], rats.beats[i], rats.x[i], rats.z[i]
    best = NONE
    if rats.place[i] != NONE:
        best = _best_link(places, rats, traits, memory, shut, i)
    bits = random_bits(seed, beat, 1)
    aside_x, aside_z = 2 * uniform(bits, 0, 16) - 1, 2 * uniform(bits, 16, 16) - 1
    if best == NONE:  # nowhere to go, so anywhere will do
        _stroll(places, rats, i, aside_x, aside_z)
        return
    link = places.links[best]
    dx, dz = link.x - x, link.z - z
    ahead_x, ahead_z = rats.heading_x[i], rats.heading_z[i]
    if rats.goal[i] == rats.place[i] and dx * ahead_x + dz * ahead_z < -0.5 * norm(dx, dz):
        # It looks the place over before turning back, and so reaches the end of a blind alley.
        _stroll(places, rats, i, ahead_x + 0.3 * aside_x, ahead_z + 0.3 * aside_z)
        return
    rats.goal[i], rats.patience[i] = link.place, PATIENCE_TILES * places.tile_cm
    rats.goal_is_passage[i] = most(
        places.places[link.place].passage, places.places[rats.place[i]].passage
    )
    rats.goal_x[i], rats.goal_z[i] = link.x + aside_x * link.spread, link.z + aside_z * link.spread


@inline
def _stroll(places: Places, rats: Record, i: int, toward_x: float, toward_z: float) -> None:
    rats.goal[i], rats.goal_is_passage[i] = NONE, 0.0
    rats.goal_x[i] = rats.x[i] + 2 * places.tile_cm * toward_x
    rats.goal_z[i] = rats.z[i] + 2 * places.tile_cm * toward_z
    rats.patience[i] = STROLL_TILES * places.tile_cm


@seldom
def _best_link(
    places: Places, rats: Record, traits: Record, memory: Array, shut: Array, i: int
) -> int:
    """Score the ways out of the rat's place, and update how far it believes shelter to be."""
    here, beat = places.places[rats.place[i]], rats.beats[i]
    if _is_barred(here, shut):
        return NONE
    way_home = 0.0 if here.covered else FAR
    for number in range(here.first, here.last):
        link = places.links[number]
        way_home = least(way_home, _way_home(places, memory, shut, link.place) + link.length)
    memory[rats.place[i]].way_home = way_home

    weight = _response_weight(rats, i) * RESPONSE_CHOICE
    lean_x = PERSISTENCE * rats.heading_x[i] + weight * rats.response_x[i]
    lean_z = PERSISTENCE * rats.heading_z[i] + weight * rats.response_z[i]
    bits = random_bits(rats.seed[i], beat, 2)
    best, best_score = NONE, -math.inf
    for number in range(here.first, here.last):
        link = places.links[number]
        there, seen = places.places[link.place], memory[link.place].seen
        age = float(beat - seen)
        novelty = age / (age + traits.memory_beats[i])
        dx, dz = link.x - rats.x[i], link.z - rats.z[i]
        homeward = (way_home - _way_home(places, memory, shut, link.place)) * link.per_length
        bits *= np.uint64(0xD1342543DE82EF95)
        score = (
            (lean_x * dx + lean_z * dz) / (norm(dx, dz) + TINY)
            + novelty * (traits.curiosity[i] + traits.doorway_pull[i] * there.passage)
            + traits.wall_following[i] * there.by_wall
            + traits.shelter_pull[i] * clamp(homeward, -1.0, 1.0)
            + WHIM * uniform(bits, 40, 24)
        )
        score -= math.inf if _is_barred(there, shut) else 0.0
        best = np.int64(number) if score > best_score else best  # type: ignore[assignment]
        best_score = most(score, best_score)
    return best


@inline
def _way_home(places: Places, memory: Array, shut: Array, number: int) -> float:
    place = places.places[number]
    return float(memory[number].way_home * (1 - place.covered) + FAR * _is_barred(place, shut))


@inline
def _is_barred(place: Record, shut: Array) -> bool:
    return bool((place.gate > 0) & (shut[place.gate] > 0))
