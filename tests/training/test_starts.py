import numpy as np
import pytest
import shapely

import rodent
from tests.support.arenas import random_document
from tests.support.documents import PRESETS, divider, document, door, wall
from tests.support.shapes import floor_of, standing

COPIES = 20_000


def starts_of(source):
    """Return rows of x, z and heading."""
    steps = []
    envs = rodent.experiment(source).training_env(
        copies=COPIES, start="random", max_steps=1, extra_obs=lambda step: steps.append(step) or 0
    )
    envs.reset(seed=0)
    return np.c_[steps[-1].position, steps[-1].heading]


def assert_legal(source, starts):
    arena, points = source["arena"], shapely.points(starts[:, :2])
    solid = shapely.GeometryCollection([part.shape for part in standing(arena)])
    assert shapely.contains(floor_of(arena), points).all()
    assert shapely.distance(solid, points).min() >= source["rat"].get("radius", 2.5)


def assert_even(counts, shares):
    """By a chi-squared statistic within four standard deviations of its mean."""
    expected = counts.sum() * shares / shares.sum()
    enough = expected > 10
    statistic = ((counts - expected)[enough] ** 2 / expected[enough]).sum()
    assert enough.sum() > 20
    assert statistic < enough.sum() + 4 * np.sqrt(2 * enough.sum())


def test_starts_are_legal_and_even_on_an_l_shaped_floor_that_is_mostly_walls():
    outline = [[0, 0], [300, 0], [300, 60], [60, 60], [60, 300], [0, 300]]
    walls = [
        wall((10, 35), (300, 35), "east", thickness=50),
        wall((35, 60), (35, 300), "south", thickness=50),
    ]
    source = document((300, 300), (5, 5), outline=outline, walls=walls)
    starts = starts_of(source)
    assert_legal(source, starts)
    solid = shapely.union_all([part.shape for part in standing(source["arena"])])
    free = floor_of(source["arena"]) - solid.buffer(2.5)
    assert free.area < 0.1 * floor_of(source["arena"]).area
    edges = np.arange(0, 305, 5)
    x, z = np.meshgrid(edges[:-1], edges[:-1], indexing="ij")
    areas = shapely.area(shapely.intersection(shapely.box(x, z, x + 5, z + 5), free))
    assert_even(np.histogram2d(*starts[:, :2].T, [edges, edges])[0], areas)
    assert_even(np.histogram(starts[:, 2] % 360, 36, (0, 360))[0], np.ones(36))


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
@pytest.mark.parametrize("name", [*PRESETS, 1, 2, 3])
def test_starts_are_legal(name):
    source = rodent.experiment(name if name in PRESETS else random_document(name)).to_dict()
    assert_legal(source, starts_of(source)[:3000])


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
@pytest.mark.parametrize(("events", "share"), [([], 0), ([{"step": 9, "open": True}], 0.5)])
def test_starts_lie_beyond_a_door_only_if_it_ever_opens(events, share):
    source = document(walls=[divider()], doors=[door((50, 50), open=False, events=events)])
    starts = starts_of(source)
    assert_legal(source, starts)
    assert (starts[:, 0] > 50).mean() == pytest.approx(share, rel=0.03)


@pytest.mark.parametrize("pose", [(70, 30, 90), {"position": [70, 30], "heading": 90}])
def test_an_episode_starts_at_a_pose(exp, pose):
    assert exp.training_env(start=pose).reset()[0][:4] == pytest.approx([0.4, -0.4, 1, 0])


def test_a_run_starts_where_the_episode_of_its_seed_does(exp):
    env = exp.training_env(start="random", extra_obs=lambda step: [step.position, step.heading])
    run = exp.run(50, seed=9, start="random")
    first = run.to_dataframe().loc[0, ["x", "z", "heading"]]
    assert env.reset(seed=9)[0][31:].tolist() == pytest.approx(list(first))
    table = exp.run_batch([8, 9], 50, start="random").to_dataframe()
    assert table.distance_cm[1] == run.summary()["distance_cm"]
