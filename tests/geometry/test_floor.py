"""Which region claims the floor, and where its levels meet."""

import numpy as np
import pytest
import shapely
from pytest import approx  # noqa: PT013

from rodent.geometry import plan_of
from rodent.geometry.zones import first_zone_at
from rodent.schemas import Arena
from tests.support.arenas import random_document
from tests.support.documents import bridge, turned


def plan(size=(100, 100), **fields):
    return plan_of(Arena(width=size[0], depth=size[1], **fields))


def edge_length(plan):
    return sum(2 * solid.box.half_length for solid in plan.solids if solid.kind == "edge")


def test_the_smallest_region_claims_an_overlap_and_then_the_first():
    regions = [
        {"id": "large", "rect": [0, 0, 60, 100]},
        {"id": "first", "rect": [10.1, 10, 20, 20]},
        {"id": "second", "rect": [20.1, 10, 20, 20]},
        {"id": "hidden", "rect": [20.1, 10, 20, 20]},
    ]
    areas = {name: shape.area for name, shape in plan(regions=regions).territories.items()}
    expected = {"large": 5400, "first": 400, "second": 200, "hidden": 0, "unassigned": 4000}
    assert areas == approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_territories_divide_the_floor(seed):
    divided = plan_of(Arena.model_validate(random_document(seed, regions=40)["arena"]))
    shapes = list(divided.territories.values())
    assert shapely.area(shapes).sum() == approx(divided.floor.area)
    points = np.random.default_rng(99).uniform(0, 200, (2000, 2))
    points = points[shapely.contains_xy(divided.floor, *points.T)]
    owners = np.take(np.array(shapes, object), first_zone_at(divided.zones, points))
    assert shapely.contains_xy(owners, *points.T).all()


@pytest.mark.parametrize("rotation", [0, 17, 45, 90, 137, 251.3])
@pytest.mark.parametrize("decimals", [None, 2])
def test_a_bridge_has_edges_along_its_sides_alone(rotation, decimals):
    built = plan(**bridge(10, rotation, decimals))
    assert edge_length(built) == approx(240, abs=0.2)
    middles = [end.centre for end in built.ramp_ends if end.half_length > 1]
    along = {round(turned(middle, -rotation)[0]) for middle in middles}
    assert along == {40, 80, 120, 160}


def test_a_ramp_that_stops_short_of_its_deck_ends_in_an_edge():
    fields = bridge()
    fields["regions"][1]["rect"][2] = 39
    assert edge_length(plan(**fields)) == approx(240 - 2 + 2 * 20)


def test_a_ramp_starts_from_the_floor_that_it_stands_on():
    fields = bridge()
    fields["regions"].append({"id": "table", "rect": [0, 0, 200, 200], "elevation": 4})
    built = plan(**fields)
    assert built.surfaces["up"][:2] == (4, 10)
    assert edge_length(built) == approx(240)


@pytest.mark.parametrize(("height", "length"), [(5, 120), (6, 140), (None, 80)])
def test_regions_at_one_height_share_no_edge(height, length):
    regions = [
        {"id": "a", "rect": [10, 10, 20, 20], "elevation": 5},
        {"id": "b", "rect": [30, 10, 20, 20], "elevation": height},
    ]
    assert edge_length(plan(regions=regions)) == approx(length)
