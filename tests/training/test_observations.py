import numpy as np
import pytest
import shapely

import rodent
from tests.support.arenas import SOURCE_KINDS, random_document
from tests.support.documents import bridge, build, divider, door, source, wall
from tests.support.shapes import open_doors, standing
from tests.training.support import busy, wander

NAMES = rodent.OBSERVATION_NAMES
RAYS = slice(6, 14)


def named(observation):
    return dict(zip(NAMES, observation.tolist(), strict=True))


def test_the_names_are_in_the_documented_order():
    body = "x z heading_sin heading_cos speed last_turn wall_ahead wall_ahead_left wall_left "
    body += "wall_behind_left wall_behind wall_behind_right wall_right wall_ahead_right "
    senses = "{0} {0}_left {0}_right {0}_from_sin {0}_from_cos "
    listed = body + "touching_wall " + "".join(map(senses.format, ("light", "sound", "odour")))
    assert " ".join(NAMES) == listed + "episode_progress"


def test_an_observation_worked_out_by_hand():
    """The rat turns right to face +z, and steps to (30, 20). Its left is then +x."""
    stimuli = [
        source("light", (70, 20), intensity=500),
        source("sound", (30, 50), 50),
        source("odour", (10, 10), active=False),
    ]
    matt = {"painted_steel": {"light_reflection": 0}}
    exp = build((120, 90), (30, 18), rat={"heading": 45}, stimuli=stimuli, materials=matt)
    env = exp.training_env(max_steps=8)
    env.reset()
    observation = env.step([1, 0.4])[0]

    root, beside = 2**0.5, 1 - np.hypot(30, 2.5) / 50
    rays = np.array([70, 70 * root, 90, 20 * root, 20, 20 * root, 30, 30 * root]) / 150
    light, sound = [0.3, 0.3125, 0.2875, -1, 0], [0.4, beside, beside, 0, 1]
    expected = [-0.5, -5 / 9, 1, 0, 0.4, 1, *rays, 0, *light, *sound, *[0] * 5, 1 / 8]
    assert observation.dtype == np.float32
    assert named(observation) == pytest.approx(named(np.array(expected)), abs=1e-6)


def test_a_rat_at_a_wall_touches_it_and_has_no_speed():
    env = build(start=(90, 50)).training_env()
    env.reset()
    seen = [named(env.step(action)[0]) for action in ([0, 1], [0, 1], [0, 1], [0, 0])]
    assert [step["touching_wall"] for step in seen] == [0, 1, 1, 1]
    assert [step["speed"] for step in seen] == pytest.approx([1, 0.5, 0, 0], abs=1e-5)
    assert seen[-1]["wall_ahead"] == pytest.approx(2.5 / np.hypot(100, 100), abs=1e-6)


def test_sources_of_a_type_add_up_to_at_most_one():
    tones = [source("sound", (20, z), id=f"at{z}") for z in (40, 45, 60)]
    seen = named(build(stimuli=tones).training_env().reset()[0])
    assert [seen[name] for name in NAMES[20:25]] == pytest.approx([1, 1, 1, -1, 0])


@pytest.mark.parametrize(
    ("fields", "ahead"),
    [
        ({"walls": [divider(height=0)]}, 29),
        ({"walls": [divider(enabled=False)]}, 80),
        ({"walls": [divider()], "doors": [door((50, 50))]}, 80),
        ({"walls": [divider()], "doors": [door((50, 50), open=False)]}, 29),
        ({"walls": [wall((50, 0), (50, 50)), wall((50, 50), (50, 100), "rest")]}, 29),
        (bridge() | {"start": (100, 50), "rat": {"heading": 90}}, 40),
        (bridge() | {"start": (100, 100), "rat": {"heading": 90}}, 10),
        (bridge() | {"start": (20, 100)}, 180),
    ],
)
def test_a_ray_ends_at_what_would_stop_the_rat(fields, ahead):
    exp = build(**fields)
    seen = named(exp.training_env().reset()[0])
    assert seen["wall_ahead"] * exp.arena.width * 2**0.5 == pytest.approx(ahead, abs=0.02)


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
@pytest.mark.parametrize("seed", range(8))
def test_rays_match_shapely_as_doors_move(seed):
    document = random_document(seed, events=12)
    arena, steps = document["arena"], []
    diagonal = np.hypot(arena["width"], arena["depth"])
    envs = rodent.experiment(document).training_env(
        copies=30, start="random", reward=lambda step: steps.append(step) or 0
    )
    envs.reset(seed=seed)
    for number, actions in enumerate(wander(np.random.default_rng(seed), 12, 30), start=1):
        seen = envs.step(actions)[0][:, RAYS].ravel() * diagonal
        solid = shapely.union_all(
            [part.shape for part in standing(arena, open_doors(arena, number))]
        )
        angles = np.radians(steps[-1].heading[:, None] - 45 * np.arange(8)).ravel()
        starts = steps[-1].position.repeat(8, axis=0)
        ends = starts + diagonal * np.c_[np.cos(angles), np.sin(angles)]
        hits = shapely.intersection(shapely.linestrings(np.stack([starts, ends], 1)), solid)
        np.testing.assert_allclose(seen, shapely.distance(shapely.points(starts), hits), atol=0.01)


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
@pytest.mark.parametrize("name", ["busy", "short steps", "complex_habitat", "random"])
def test_senses_are_the_fields_at_the_centre_and_sides(name):
    exp = {
        "busy": busy,
        "short steps": lambda: busy(0.03),
        "random": lambda: rodent.experiment(random_document(4, sources=SOURCE_KINDS, regions=3)),
    }.get(name, lambda: rodent.experiment(name))()
    steps = []
    envs = exp.training_env(copies=150, start="random", reward=lambda step: steps.append(step) or 0)
    envs.reset()
    for number, actions in enumerate(wander(np.random.default_rng(0), 24, 150), start=1):
        observations, step = envs.step(actions)[0], steps[-1]
        assert np.abs(observations).max() <= 1
        angle = np.radians(step.heading)
        left = exp.rat.radius * np.c_[np.sin(angle), -np.cos(angle)]
        for suffix, offset in (("", 0), ("_left", left), ("_right", -left)):
            fields = exp.sense(step.position + offset, after_steps=number)
            for kind in ("light", "sound", "odour"):
                total = sum(
                    fields[given.id] for given in exp.document.stimuli if given.type == kind
                )
                seen = observations[:, NAMES.index(kind + suffix)]
                np.testing.assert_allclose(seen, np.minimum(total, 1), atol=1e-5)


def test_directions_are_the_recorded_ones_relative_to_the_heading(exp):
    exp.stimuli["tone"].active, seen = True, []
    actions = iter(wander(np.random.default_rng(1), 200))
    run = exp.run(200, start=(70, 50), model=lambda now: seen.append(now) or next(actions))
    rows, seen = run.to_dataframe()[:-1], np.array(seen)
    for kind, name in (("light", "lamp"), ("sound", "tone"), ("odour", "food")):
        sensed = rows[f"{name}.exposure"].to_numpy() > 1e-6
        angle = np.radians(rows[f"{name}.direction"] - rows.heading).to_numpy()[sensed]
        first = NAMES.index(f"{kind}_from_sin")
        assert sensed.sum() > 50
        expected = np.c_[np.sin(angle), np.cos(angle)]
        np.testing.assert_allclose(seen[sensed, first : first + 2], expected, atol=1e-5)
