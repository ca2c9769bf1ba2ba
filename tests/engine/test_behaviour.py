"""The baseline looks like a rat, over many seeds."""

import functools

import numpy as np
import pytest

import rodent
from tests.support.documents import PRESETS, build, divider, door, source, turned, wall

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")


def batch(experiment, seconds=600, rats=128):
    steps = round(seconds / experiment.simulation.dt)
    return experiment.run_batch(range(rats), steps).to_dataframe()


@functools.cache
def preset_batch(name, profile="balanced", seconds=600, dt=0.1):
    experiment = rodent.experiment(name)
    experiment.controller.profile, experiment.simulation.dt = profile, dt
    return batch(experiment, seconds, rats=256)


def regions_of(name):
    return rodent.experiment(name).arena.regions


def standard_errors_above(values, others):
    return (values.mean() - others.mean()) / np.hypot(values.sem(), others.sem())


def test_in_the_open_field_it_walks_a_rats_distance_and_keeps_to_the_walls():
    runs = preset_batch("open_field")
    assert runs.distance_cm.between(2500, 6000).all()
    assert (runs["centre.time_s"] < 0.15 * 600).all()


def test_it_moves_in_bouts_and_pauses():
    moving = rodent.experiment("open_field").run(6000).to_dataframe().speed > 0
    assert 0.4 < moving.mean() < 0.8
    assert 50 < (moving > moving.shift(fill_value=True)).sum() < 200


def test_it_prefers_the_dark_room():
    runs = preset_batch("light_dark_box")
    assert (runs["dark.time_s"] > runs["light.time_s"]).mean() > 0.95


@pytest.mark.parametrize("preset", PRESETS)
def test_the_explorer_covers_the_most_ground(preset):
    profiles = ("explorer", "balanced", "shelter_seeker")
    most, usual, least = (preset_batch(preset, each).distance_cm.mean() for each in profiles)
    assert most > usual > least


@pytest.mark.parametrize("preset", ["mcsf", "complex_habitat", "light_dark_box"])
def test_the_shelter_seeker_shelters_the_longest(preset):
    shelters = [f"{region.id}.time_s" for region in regions_of(preset) if region.own_cover]
    profiles = ("shelter_seeker", "balanced", "explorer")
    most, usual, least = (preset_batch(preset, each)[shelters].mean().sum() for each in profiles)
    assert most > usual > least


@pytest.mark.parametrize("preset", PRESETS)
def test_every_region_is_visited(preset):
    for region in regions_of(preset):
        assert (preset_batch(preset)[f"{region.id}.entries"] > 0).mean() > 0.5, region.id


def test_most_explorers_reach_the_bridge_in_twenty_minutes():
    assert (preset_batch("mcsf", "explorer", 1200)["bridge.entries"] > 0).mean() > 0.5


@pytest.mark.parametrize("preset", PRESETS)
def test_dt_moves_distance_and_region_shares_by_under_a_tenth(preset):
    experiment = rodent.experiment(preset)
    measures = ["distance_cm", *(f"{region.id}.time_s" for region in regions_of(preset))]
    means = []
    for dt in (0.1, 0.02):
        # Events keep their times.
        for part in (*experiment.arena.doors, *experiment.document.stimuli):
            for event in part.events:
                event.step = round(event.step * experiment.simulation.dt / dt)
        experiment.simulation.dt = dt
        # The habitat's ramps are so seldom used that fewer rats would measure only chance.
        rats = 2048 if preset == "complex_habitat" else 512
        means.append(batch(experiment, rats=rats)[measures].mean())
    assert (abs(means[1] / means[0] - 1) < 0.1).all(), means[1] / means[0]


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(
    ("kind", "fields", "preference"),
    [
        ("light", {}, -0.45),
        ("light", {"mount": "overhead"}, -0.45),
        ("sound", {}, -0.35),
        ("odour", {}, 0.55),
    ],
)
def test_each_stimulus_shifts_it_in_the_direction_of_its_sign(kind, fields, preference, reverse):
    def time_near(active):
        experiment = build(
            start=(50, 50),
            rat={"heading": 90},
            regions=[{"id": "near", "rect": [50, 0, 50, 100]}],
            stimuli=[source(kind, (85, 50), 80, active=active, **fields)],
            controller={
                "stimulus_response": {kind: {"preference": -preference} if reverse else {}}
            },
        )
        return batch(experiment)["near.time_s"]

    sign = np.sign(-preference if reverse else preference)
    assert sign * standard_errors_above(time_near(True), time_near(False)) > 4


def test_it_has_no_side_bias_in_the_t_maze():
    experiment = rodent.experiment("t_maze")
    experiment.controller.stimulus_response.enabled = False
    runs = batch(experiment, 300, rats=1024)
    assert abs(standard_errors_above(runs["left_arm.time_s"], runs["right_arm.time_s"])) < 4
    left_first = runs["left_arm.first_entry_s"] < runs["right_arm.first_entry_s"].fillna(np.inf)
    assert left_first.mean() == pytest.approx(0.5, abs=0.05)


def corridor(width, angle, side=200):
    """Return a blind alley 160 cm long, with the rat at one end and `goal` at the other."""

    def at(along, across):
        return turned((side / 2 + along, side / 2 + across), angle, (side / 2, side / 2))

    outline = [at(80 * u, width / 2 * v) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    goal = {"id": "goal", "circle": [*at(65, 0), width / 2 - 0.01]}
    return {"size": (side, side), "start": at(-70, 0), "outline": outline, "regions": [goal]}


def two_rooms(width=12, side=100, **fields):
    """Return two rooms of 50 x 100 cm in a corner of the floor. `goal` is the far one."""
    walls = [divider(), wall((0, 100), (100, 100), "south"), wall((100, 0), (100, 100), "east")]
    goal = {"id": "goal", "rect": [55, 0, 45, 100]}
    doors = [door((50, 37), width)]
    return {"size": (side, side), "walls": walls, "doors": doors, "regions": [goal], **fields}


MAZES = {
    "narrow slanted corridor": corridor(7, 33),
    "tight slanted corridor": corridor(5.5, 45),
    "corridor on a large floor": corridor(10, 20, side=2000),
    "narrow door": two_rooms(6),
    "rooms on a large floor": two_rooms(side=1000),
    "rooms on the largest floor": two_rooms(side=5000),
    "long steps": two_rooms(dt=1),
    "slow turns": two_rooms(rat={"max_turn_rate": 60}),
    "small body": two_rooms(rat={"radius": 0.5}),
    "large body": two_rooms(30, rat={"radius": 10}),
}
ROOMS = {
    "largest": {"size": (5000, 5000)},
    "tiny": {"size": (12, 12), "start": (6, 6)},
    "long and thin": {"size": (5000, 8), "start": (50, 4)},
    "closed door": {"walls": [divider()], "doors": [door((50, 50), open=False)]},
    "door too narrow": {"walls": [divider()], "doors": [door((50, 50), 4.9)]},
    "sharp corner": {"outline": [(0, 40), (100, 50), (0, 60)]},
}


@pytest.mark.parametrize("name", MAZES)
def test_it_finds_its_way(name):
    runs = batch(build(**MAZES[name], controller={"profile": "explorer"}), rats=64)
    assert (runs["goal.entries"] > 0).mean() > 0.8


@pytest.mark.parametrize("name", MAZES | ROOMS)
def test_it_does_not_get_stuck(name):
    experiment = build(**(MAZES | ROOMS)[name])
    early, whole = (batch(experiment, seconds, rats=64).distance_cm for seconds in (480, 600))
    assert (whole - early).min() > 200


def test_a_rat_with_no_room_to_move_stays_put():
    rows = build((5, 5), (2.5, 2.5)).run(1000).to_dataframe()
    assert rows.moved.sum() < 1e-3
    assert np.isfinite(rows.heading).all()


def test_a_shelter_that_stands_clear_of_the_walls_is_used():
    experiment = build(regions=[{"id": "hut", "kind": "shelter", "circle": [22, 22, 12]}])
    experiment.controller.profile = "shelter_seeker"
    assert batch(experiment)["hut.time_s"].median() > 600 / 3
