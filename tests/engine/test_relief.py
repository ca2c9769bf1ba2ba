"""Ramps, decks and their edges, and what a region inherits."""

import json
import re

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import rodent
from tests.support.arenas import random_document
from tests.support.documents import PRESETS, bridge, build, source, turned

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

TURNS = [(0, None), (90, None), (30, None), (30, 2), (137, 2), (251.3, 2)]


def walk(start, heading, steps, rotation=0, speed=1, **fields):
    """Return the rows of a straight walk, with `along` and `across` measured from the deck."""
    experiment = build(start=turned(start, rotation), rat={"heading": heading + rotation}, **fields)
    return unturned(experiment.start().step(steps, action=(0, speed)), rotation)


def unturned(simulation, rotation):
    rows = simulation.to_run().to_dataframe()
    offsets = (rows.x.to_numpy() - 100 + 1j * (rows.z.to_numpy() - 100)) / 1j ** (rotation / 90)
    return rows.assign(along=offsets.real, across=offsets.imag)


def height_at(along):
    return np.interp(along, [-60, -20, 20, 60], [0, 10, 10, 0])


@pytest.mark.parametrize(("rotation", "decimals"), TURNS)
def test_elevation_rises_evenly_with_no_crack_at_the_joints(rotation, decimals):
    rows = walk((30, 100), 0, 140_000, rotation, 0.0002, **bridge(10, rotation, decimals))
    assert rows.along.iloc[-1] == approx(70)
    error = abs(rows.elevation - height_at(rows.along)).max()
    assert error < (0.01 if decimals else 1e-8)


@pytest.mark.parametrize(("rotation", "decimals"), TURNS)
@pytest.mark.parametrize("x", [45, 60, 100, 140])
@pytest.mark.parametrize(("z", "heading", "stop"), [(70, 90, -12.5), (100, 270, -7.5)])
def test_sides_stop_the_rat_both_ways(rotation, decimals, x, z, heading, stop):
    rows = walk((x, z), heading, 10, rotation, **bridge(10, rotation, decimals))
    assert rows.across.iloc[-1] == approx(stop, abs=0.02)


@pytest.mark.parametrize(("rotation", "decimals"), TURNS)
@pytest.mark.parametrize(("speed", "dt"), [(50, 0.1), (1000, 1)])
def test_no_action_climbs_or_drops_over_an_edge(rotation, decimals, speed, dt):
    random = np.random.default_rng(1)
    fields = bridge(10, rotation, decimals) | {"dt": dt, "rat": {"max_speed": speed}}
    actions = random.uniform((-1, 0), 1, (5000, 2))
    rows = unturned(build(start=(100, 100), **fields).start().step(5000, action=actions), rotation)
    along, across = rows.along.to_numpy(), rows.across.to_numpy()
    on = (abs(along) < 60) & (abs(across) < 10)
    assert 0 < on.mean() < 1
    assert abs(rows.elevation - on * height_at(along)).max() < 0.01
    for side in (-10, 10):
        k = np.flatnonzero((across[:-1] - side) * (across[1:] - side) < 0)
        share = (side - across[k]) / (across[k + 1] - across[k])
        assert (abs(along[k] + share * (along[k + 1] - along[k])) > 59.98).all()


@pytest.mark.parametrize(("neighbour", "stop"), [(10, 47.5), (11, 7.5), (9, 7.5)])
def test_a_deck_leads_on_only_to_its_own_height(neighbour, stop):
    fields = bridge()
    fields["regions"].append({"id": "porch", "rect": [90, 110, 20, 40], "elevation": neighbour})
    assert walk((100, 100), 90, 20, **fields).across.iloc[-1] == approx(stop, abs=1e-5)


def test_a_platform_without_a_ramp_is_an_island():
    regions = [{"id": "island", "circle": [100, 100, 20], "elevation": 5}]
    for start, height in (((100, 100), 5), ((30, 30), 0)):
        rows = build((200, 200), start, regions=regions).run(5000).to_dataframe()
        assert (rows.elevation == height).all()
        assert abs(np.hypot(rows.x - 100, rows.z - 100) - 20).min() > 2.48


def test_a_zone_keeps_the_elevation_and_cover_of_its_floor():
    fields = bridge() | {"stimuli": [source("light", (100, 100), 300, mount="overhead")]}
    fields["regions"][0]["covered"] = True
    fields["regions"] += [
        {"id": "mark", "rect": [70, 95, 20, 10]},
        {"id": "skylight", "circle": [110, 100, 4], "covered": False},
    ]
    rows = walk((30.5, 100), 0, 140, speed=0.2, **fields)
    assert {"mark", "skylight"} < set(rows.region)
    assert rows.elevation.to_numpy() == approx(height_at(rows.along))
    dark = (abs(rows.along) < 20) & (abs(rows.along - 10) > 4)
    assert ((rows["light.exposure"] == 0) == dark).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_measuring_zone_never_changes_the_path(preset):
    document = rodent.experiment(preset).to_dict()
    before = rodent.experiment(document).run(3000).to_dataframe()
    x, z = before[["x", "z"]].iloc[500]
    document["arena"]["regions"].insert(0, {"id": "probe", "circle": [x, z, 2]})
    after = rodent.experiment(document).run(3000).to_dataframe()
    assert "probe" in set(after.region)
    assert after.drop(columns="region").equals(before.drop(columns="region"))


@pytest.mark.parametrize("name", ["mcsf", "random"])
def test_the_spelling_of_ids_never_matters(name):
    given = random_document(4, regions=5, sources=["floor", "odour"]) if name == "random" else name
    original = rodent.experiment(given)
    text = json.dumps(original.to_dict())
    ids = sorted(set(re.findall(r'"id": ("[^"]+")', text)))
    misleading = {old: f'"{99 - n}-shelter_door-ramp"' for n, old in enumerate(ids)}
    references = r'"(?:id|wall|region|chamber)": "[^"]+"|"(?:deck|regions|of|over)": \[(?!\{)[^]]+'
    renamed = re.sub(
        references,
        lambda found: re.sub(r'"[^"]+"(:?)', lambda m: misleading.get(m[0], m[0]), found[0]),
        text,
    )
    runs = (each.run(3000) for each in (original, rodent.experiment(json.loads(renamed))))
    before, after = (run.to_dataframe().select_dtypes("number").to_numpy() for run in runs)
    assert renamed != text
    assert np.array_equal(before, after)
