"""The body slides along what it meets, and never passes through it."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx  # noqa: PT013

import rodent
from tests.support.arenas import SOURCE_KINDS, random_document
from tests.support.documents import build, divider, door, turned, wall
from tests.support.fields import segments
from tests.support.shapes import floor_of, parts_of

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

RUN, STAY = (0, 1), (0, 0)
PACES = [(50, 0.1), (200, 0.1), (200, 1), (1000, 1), (1000, 0.001)]


def charges(seed, steps):
    """Return actions that mostly ram straight on, with sudden turns and crawls between."""
    random = np.random.default_rng(seed)
    turns = random.uniform(-1, 1, steps) * random.choice([0, 0, 0, 0.02, 1], steps)
    return np.c_[turns, random.choice([1, 1, 1, 0.3, 0.01, 1e-9], steps)]


def assert_keeps_out_of_walls(document, rows):
    arena, radius = document["arena"], document["rat"].get("radius", 2.5)
    assert np.isfinite(rows.select_dtypes("number")).all(axis=None)
    path = rows[["x", "z"]].to_numpy()
    points, lines = shapely.points(path), segments(path[:-1], path[1:])
    assert shapely.contains_xy(floor_of(arena), *path.T).all()
    doors = {each["id"]: each for each in arena.get("doors", [])}
    for part in parts_of(arena):
        solid, gaps = np.ones(len(rows), bool), shapely.distance(part.shape, points)
        if part.door:
            solid[:] = not doors[part.door].get("open", True)
            for event in doors[part.door].get("events", []):
                solid[event["step"] + 1 :] = not event["open"]
        assert gaps[solid].min(initial=radius) > radius - 1e-9, part
        # A step may begin in the doorway that shuts in it.
        crossed = shapely.intersects(part.shape, lines) & solid[1:] & (gaps[:-1] > radius - 1e-9)
        assert not crossed.any(), (part, np.flatnonzero(crossed))


@pytest.mark.parametrize("driven", [False, True], ids=["baseline", "driven"])
@pytest.mark.parametrize("seed", range(20))
def test_random_arenas_hold_the_rat(seed, driven):
    speed, dt = PACES[seed % len(PACES)]
    document = random_document(
        seed,
        sources=SOURCE_KINDS[:4] if seed % 2 else (),
        events=1500,
        rat={"max_speed": speed, "max_turn_rate": 180_000},
        dt=dt,
        controller={"profile": "explorer", "parameters": {"run_speed": speed}},
    )
    simulation = rodent.experiment(document).start()
    simulation.step(1500, action=charges(seed, 1500) if driven else None)
    rows = simulation.to_run().to_dataframe()
    assert rows.moved.sum() > 10
    assert_keeps_out_of_walls(document, rows)


@pytest.mark.parametrize("seed", range(20))
def test_doors_that_keep_shutting_on_the_rat(seed):
    random = np.random.default_rng(seed)
    speed, dt = PACES[seed % 4]
    events = [{"step": step, "open": bool(step % 2)} for step in range(1000)]
    top, thickness = random.uniform(10, 30), random.choice([0.001, 2, 6])
    document = build(
        (40, 40),
        (4, 20),
        dt=dt,
        rat={"max_speed": speed},
        walls=[wall((top, 0), (40 - top, 40), thickness=thickness)],
        doors=[door((20, 20), random.uniform(6, 25), events=events)],
    ).to_dict()
    simulation = rodent.experiment(document).start().step(1000, action=charges(seed, 1000))
    assert_keeps_out_of_walls(document, simulation.to_run().to_dataframe())


@pytest.mark.parametrize("opening", [0.5, 5, 30, 89, 91])
@pytest.mark.parametrize(("speed", "dt"), PACES[:4])
def test_a_wedge_stops_the_rat_where_it_no_longer_fits(opening, speed, dt):
    depth = 2.5 / math.sin(math.radians(opening / 2))
    tip, length = (1000, 500), depth + 100
    mouth = [turned((1000 - length, 500), side * opening / 2, tip) for side in (-1, 1)]
    start = (1000 - depth - 30, 500.1)
    experiment = build((1000, 1000), start, outline=[tip, *mouth], dt=dt, rat={"max_speed": speed})
    simulation = experiment.start().step(60, action=RUN)
    assert simulation.position == approx((1000 - depth, 500), abs=1e-3)
    simulation.step(round(0.4 / dt) or 1, action=(1, 0)).step(action=RUN)
    assert simulation.position[0] < 1000 - depth - 4, "it can leave again"


def test_it_turns_then_moves():
    simulation = build().start().step(action=(1, 1))
    assert simulation.heading == approx(45)
    assert simulation.position == approx((20 + 5 / math.sqrt(2), 50 + 5 / math.sqrt(2)))
    assert simulation.step(2, action=(-1, 0)).heading == approx(315)


def test_actions_are_clipped_and_a_turn_is_never_over_half():
    simulation = build(dt=1, rat={"max_speed": 10}).start().step(2, action=[(9, 9), (-0.5, -9)])
    rows = simulation.to_run().to_dataframe()
    expected = np.array([[10, 180, 1, 1, 10], [10, 90, -0.5, 0, 0]])
    assert rows[["x", "heading", "turn", "speed", "moved"]][1:].to_numpy() == approx(expected)


@pytest.mark.parametrize("angle", [0, 33, 90, 200])
@pytest.mark.parametrize(("speed", "steps"), [(500, 1), (50, 10)])
def test_it_slides_by_the_part_of_its_move_along_the_wall(angle, speed, steps):
    experiment = build(
        (200, 200),
        turned((90, 100), angle),
        rat={"heading": angle + 60, "max_speed": speed},
        walls=[wall(turned((100, 40), angle), turned((100, 160), angle))],
    )
    simulation = experiment.start().step(steps, action=RUN)
    assert simulation.position == approx(turned((96.5, 100 + 25 * 3**0.5), angle), abs=1e-5)
    assert simulation.heading == approx(angle + 60)


def test_it_comes_to_rest_in_a_corner():
    simulation = build(rat={"heading": 20}).start().step(100, action=RUN)
    assert simulation.position == approx((97.5, 97.5), abs=1e-5)


@pytest.mark.parametrize(("start_z", "passes"), [(50, False), (52, True)])
def test_a_walls_end_is_flat(start_z, passes):
    experiment = build(start=(20, start_z), walls=[wall((50, 50), (80, 50))])
    x, _ = experiment.start().step(40, action=RUN).position
    assert x == approx(97.5 if passes else 47.5, abs=1e-5)


def test_a_rat_that_starts_against_a_wall_can_follow_it():
    simulation = build(start=(20, 2.5)).start().step(4, action=RUN)
    assert simulation.position == approx((40, 2.5), abs=1e-5)


@pytest.mark.parametrize("thickness", [0.001, 2, 20])
@pytest.mark.parametrize("aside", [0, 0.7])
@pytest.mark.parametrize(("speed", "dt"), PACES[:4])
@pytest.mark.parametrize(("width", "fits"), [(4.99, False), (5.01, True)])
def test_it_passes_only_a_gap_wider_than_its_body(width, fits, speed, dt, aside, thickness):
    fields = {"walls": [divider(thickness=thickness)], "doors": [door((50, 50), width)]}
    experiment = build(start=(20, 50 + aside), dt=dt, rat={"max_speed": speed}, **fields)
    assert (experiment.start().step(60, action=RUN).position[0] > 50) == fits


@pytest.mark.parametrize(
    ("barrier", "stop"), [({}, 46.5), ({"height": 0}, 46.5), ({"enabled": False}, 97.5)]
)
def test_any_enabled_wall_stops_it(barrier, stop):
    x, _ = build(walls=[divider(**barrier)]).start().step(30, action=RUN).position
    assert x == approx(stop, abs=1e-5)


@pytest.mark.parametrize(("x", "pushed_to"), [(47, 46.5), (49.9, 46.5), (50.1, 53.5), (46, 46)])
def test_a_closing_door_moves_it_to_the_nearer_side(x, pushed_to):
    simulation = build(start=(x, 52), walls=[divider()], doors=[door((50, 50))]).start()
    simulation.change(doors={"gate": False}).step(action=STAY)
    assert simulation.position == approx((pushed_to, 52), abs=1e-5)
    assert simulation.summary()["distance_cm"] == approx(abs(pushed_to - x), abs=1e-5)


def test_a_closing_door_takes_the_far_side_if_the_near_one_is_blocked():
    walls = [divider(), wall((45, 0), (45, 100), "behind")]
    simulation = build(start=(49, 50), walls=walls, doors=[door((50, 50))]).start()
    assert simulation.change(doors={"gate": False}).position == approx((53.5, 50), abs=1e-5)


def test_a_door_waits_for_a_rat_that_has_nowhere_to_go():
    walls = [divider(), wall((45, 0), (45, 100), "west"), wall((55, 0), (55, 100), "east")]
    simulation = build(start=(50, 50), walls=walls, doors=[door((50, 50))]).start()
    x, z = simulation.change(doors={"gate": False}).step(200).position
    assert (x, z) == (approx(50, abs=1.5), approx(50, abs=6))
