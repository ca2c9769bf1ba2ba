"""What is called reachable, against where the engine can really take the rat."""

import math

import numpy as np
import pytest
import shapely

import rodent
from rodent.geometry import plan_of
from tests.support.arenas import random_document
from tests.support.documents import PRESETS, bridge, divider, document, door, turned, wall
from tests.support.shapes import floor_of, standing
from tests.validation.support import codes, edited, only, preset, rooms

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

AGILE = {"max_turn_rate": 1800, "max_speed": 1000}
"""Lets one step turn any way, and go up to a metre."""
FAR = {"id": "far", "rect": [80, 0, 20, 100]}


def unreachable(source):
    report = rodent.validate(source)
    assert report.ok, report
    return {d.related[0] for d in report.diagnostics if d.code == "region-unreachable"}


def drive(simulation, *stops):
    for x, z in stops:
        for _ in range(4):
            dx, dz = x - simulation.position[0], z - simulation.position[1]
            if math.hypot(dx, dz) > 1e-6:
                turn = (math.degrees(math.atan2(dz, dx)) - simulation.heading + 180) % 360 - 180
                simulation.step(1, action=[turn / 180, min(math.hypot(dx, dz) / 100, 1)])
    return simulation


def maze(seed):
    return random_document(seed, walls=14, doors=8, regions=9, rat=AGILE)


def routes(made):
    """Return triangles that tile the floor, and the way to each: worked out without the library."""
    arena, clear = made["arena"], made["rat"]["radius"] * 1.002
    solids = shapely.buffer([part.shape for part in standing(arena)], clear, quad_segs=16)
    start = shapely.Point(made["rat"]["start"])
    free = floor_of(arena).difference(shapely.union_all(solids))
    home = min(shapely.get_parts(free), key=start.distance)
    tiles = shapely.get_parts(shapely.constrained_delaunay_triangles(home))
    corners = [list(tile.exterior.coords)[:3] for tile in tiles]
    sides = [[frozenset((c[n], c[n - 1])) for n in range(3)] for c in corners]
    sharing = {}
    for number, own in enumerate(sides):
        for side in own:
            sharing.setdefault(side, []).append(number)
    queue = [int(shapely.distance(tiles, start).argmin())]
    ways = {queue[0]: []}
    for number in queue:
        for side in sides[number]:
            for other in set(sharing[side]) - ways.keys():
                ways[other] = [*ways[number], np.mean(list(side), axis=0)]
                queue.append(other)
    return tiles, ways


@pytest.mark.parametrize("seed", range(12))
def test_the_rat_never_enters_a_region_called_unreachable(seed):
    made = random_document(seed, walls=16, doors=6, regions=12, events=400 * (seed % 2))
    exp, sealed = rodent.experiment(made), unreachable(made)
    table = exp.run_batch(range(16), steps=1500, workers=1).to_dataframe()
    actions = np.random.default_rng(seed).uniform((-1, 0.5), (1, 1), (5000, 2))
    regions = exp.start(record=False).step(5000, action=actions).summary()["regions"]
    entered = {
        name for name in regions if regions[name]["entries"] or table[f"{name}.time_s"].any()
    }
    assert entered
    assert not entered & sealed


def test_the_random_arenas_hold_regions_of_both_sorts():
    assert 15 < sum(len(unreachable(maze(seed))) for seed in range(12)) < 93


@pytest.mark.parametrize("seed", range(12))
def test_the_engine_can_be_driven_into_each_region_called_reachable_and_no_other(seed):
    made = maze(seed)
    exp, sealed = rodent.experiment(made), unreachable(made)
    tiles, ways = routes(made)
    territories = plan_of(exp.arena).territories
    for name in (region["id"] for region in made["arena"]["regions"]):
        if territories[name].is_empty:
            continue  # smaller regions cover it, so the rat never counts as in it
        shared = shapely.intersection(tiles, territories[name])
        best = int(shapely.area(shared).argmax())
        if shared[best].area:
            goal = shared[best].point_on_surface().coords[0]
            assert drive(exp.start(record=False), *ways[best], goal).region == name
            assert name not in sealed
        else:
            assert name in sealed or covers_its_floor(exp, name, territories)


def covers_its_floor(exp, name, territories):
    """Whether the body fits nowhere in what smaller regions leave of a region."""
    solids = [part.shape for part in standing(exp.to_dict()["arena"])]
    return shapely.union_all(shapely.buffer(solids, exp.rat.radius * 1.01)).covers(
        territories[name]
    )


def doorway(gap):
    return {"walls": [divider()], "doors": [door((50, 50), gap)]}, [(40, 50), (90, 50)]


def slanted_doorway(gap):
    ends = [[50 - 50 * math.tan(0.4), 0], [50 + 50 * math.tan(0.4), 100]]
    stops = [turned((x, 50), -math.degrees(0.4), (50, 50)) for x in (40, 90)]
    return {"walls": [wall(*ends, thickness=0.001)], "doors": [door((50, 50), gap)]}, stops


def corner_to_corner(gap, degrees=37):
    dx, dz = gap / 2 * math.cos(math.radians(degrees)), gap / 2 * math.sin(math.radians(degrees))
    upper = wall((51 + dx, 0), (51 + dx, 50 - dz), "upper")
    lower = wall((49 - dx, 50 + dz), (49 - dx, 100), "lower")
    stops = [turned((50, z), -degrees, (50, 50)) for z in (40, 60)]
    return {"walls": [upper, lower]}, [*stops, (90, 60)]


def beside_the_outer_wall(gap):
    return {"walls": [wall((50, gap), (50, 100), height=0)]}, [(40, gap / 2), (90, gap / 2)]


@pytest.mark.parametrize("gap", [4.9, 4.999, 5, 5.001, 5.1])
@pytest.mark.parametrize(
    "layout", [doorway, slanted_doorway, corner_to_corner, beside_the_outer_wall]
)
def test_a_gap_is_passable_for_both_or_neither(layout, gap):
    fields, stops = layout(gap)
    made = document(regions=[FAR], rat=AGILE, **fields)
    arrived = drive(rodent.experiment(made).start(), *stops).region == "far"
    assert arrived == (not unreachable(made))
    assert arrived == (gap > 5) or gap == 5


def gated(**fields):
    return document(regions=[FAR], rat=AGILE, walls=[divider()], doors=[door((50, 50), **fields)])


def events(*states):
    return [{"step": step, "open": is_open} for step, is_open in states]


@pytest.mark.parametrize(
    ("made", "passable"),
    [
        (document(regions=[FAR], rat=AGILE, walls=[divider(thickness=0.001)]), False),
        (document(regions=[FAR], rat=AGILE, walls=[divider(height=0)]), False),
        (document(regions=[FAR], rat=AGILE, walls=[divider(enabled=False)]), True),
        (gated(enabled=False), False),
        (gated(open=False), False),
        (gated(open=False, events=events((5, True))), True),
        (gated(open=False, events=events((5, False))), False),
        (gated(open=False, events=events((5, True), (5, False))), False),
        (gated(events=events((0, False))), False),
        (gated(events=events((50, False))), True),
    ],
)
def test_walls_and_doors_stop_both_or_neither(made, passable):
    simulation = rodent.experiment(made).start().step(6, action=[0, 0])
    assert (drive(simulation, (90, 50)).region == "far") is passable
    assert unreachable(made) == (set() if passable else {"far"})


def test_a_closed_door_that_is_the_only_obstacle_is_named():
    found = only(gated(open=False), "region-unreachable")
    assert "the closed door 'gate' is in the way" in found.message
    assert found.related == ["far", "gate"]


def test_a_region_in_which_the_body_fits_nowhere_is_unreachable():
    assert unreachable(document(regions=[{"id": "rim", "rect": [0, 0, 2, 100]}])) == {"rim"}


@pytest.mark.parametrize("rotation", [0, 33])
@pytest.mark.parametrize("ramps", [True, False])
def test_a_deck_is_reached_by_its_ramps_alone(rotation, ramps):
    made = document(start=turned((20, 100), rotation), rat=AGILE, **bridge(rotation=rotation))
    if not ramps:
        made["arena"]["bridges"][0]["ramps"] = []
    assert (drive(rodent.experiment(made).start(), (100, 100)).region == "deck") is ramps
    assert unreachable(made) == (set() if ramps else {"deck"})


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_has_no_errors_or_warnings(name):
    assert codes(name) == []
    assert rodent.experiment(name).validate().diagnostics == []


@pytest.mark.parametrize(
    "changes",
    [
        {"/arena/walls/-": wall((60, 85), (60, 100))},
        {"/arena/walls/-": wall((66, 85), (78, 100), thickness=0.01)},
        {"/arena/walls/-": wall((85, 85), (85, 100), height=0)},
        {"/arena/walls/-": wall((72, 90), (72, 95.5))},
        {"/arena/bridges/0/ramps": []},
        {"/arena/regions/8/rect": [60, 85, 20, 15]},
        {"/arena/doors/2/open": False},
    ],
    ids=["foot", "slanted", "top", "post", "no ramp", "short ramp", "closed door"],
)
def test_sealing_the_mcsf_slope_reports_the_bridge(changes):
    assert {"bridge", "bridge_entrance"} <= unreachable(edited(preset("mcsf"), changes))


@pytest.mark.parametrize(
    "begin",
    [lambda exp: exp.run(5), lambda exp: exp.run_batch([1], 5, workers=1), lambda exp: exp.start()],
)
def test_running_shows_warnings(begin):
    with pytest.warns(rodent.RodentWarning, match=r"'east'.*\[region-unreachable\]"):
        begin(rodent.experiment(rooms({"/arena/doors": []})))


def test_errors_stop_a_run_and_a_save(exp, tmp_path):
    exp.rat.start = (50, 20)
    for attempt in (
        exp.run,
        exp.start,
        lambda: exp.run_batch([1]),
        lambda: exp.save(tmp_path / "a"),
    ):
        with pytest.raises(rodent.InvalidExperiment) as refusal:
            attempt()
        assert [found.code for found in refusal.value.diagnostics] == ["start-blocked"]
    assert list(tmp_path.iterdir()) == []
