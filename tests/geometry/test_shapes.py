"""Boxes, regions' corners, and the solids that walls and doors become."""

import numpy as np
import pytest
import shapely
from pytest import approx  # noqa: PT013

from rodent.geometry import Box, plan_of
from rodent.geometry.shapes import region_corners, segments_of, unit_vector
from rodent.schemas import Arena, Region
from tests.support.arenas import random_document
from tests.support.documents import divider, door
from tests.support.shapes import parts_of


def inner_solids(**fields):
    solids = plan_of(Arena(width=100, depth=100, **fields)).solids
    return [solid for solid in solids if solid.kind != "outer"]


@pytest.mark.parametrize(
    ("degrees", "vector"), [(0, (1, 0)), (90, (0, 1)), (-90, (0, -1)), (900, (-1, 0))]
)
def test_square_headings_are_exact(degrees, vector):
    assert unit_vector(degrees) == vector


def test_a_box_is_the_rectangle_around_its_centre_line():
    box = Box.around((0, 0), (30, 40), thickness=10)
    assert np.array(box.corners()) == approx(np.array([(4, -3), (34, 37), (26, 43), (-4, 3)]))
    assert box.offset_along((34, 37)) == approx(25)
    assert box.part(0, 25).shape().area == approx(250)


def test_a_rect_turns_clockwise_about_its_centre():
    corners = region_corners(Region(id="a", rect=(10, 20, 40, 10), rotation=90))
    assert corners == [(35, 5), (35, 45), (25, 45), (25, 5)]


def test_segments_do_not_depend_on_how_lines_are_written():
    ring = [(0, 0), (5, 0), (5, 0), (5, 5), (0, 0)]
    forward, backward = (segments_of(shapely.LineString(way)) for way in (ring, ring[::-1]))
    assert forward == backward == [((0, 0), (5, 0)), ((0, 0), (5, 5)), ((5, 0), (5, 5))]


@pytest.mark.parametrize(
    ("doors", "stretches"),
    [
        ([door((51.5, 30), 10)], [("door", 25, 35), ("wall", 0, 25), ("wall", 35, 100)]),
        ([door((50, 2), 10)], [("door", 0, 7), ("wall", 7, 100)]),
        ([door((50, 50), 100)], [("door", 0, 100)]),
        ([door((50, 50), enabled=False)], [("wall", 0, 100)]),
        (
            [door((50, 20), 40), door((50, 20), 10, "inner")],
            [("door", 0, 40), ("door", 15, 25), ("wall", 40, 100)],
        ),
    ],
)
def test_doorways_are_cut_from_their_wall(doors, stretches):
    solids = inner_solids(walls=[divider()], doors=doors)
    assert [(solid.kind, *solid.box.shape().bounds[1::2]) for solid in solids] == stretches


def test_a_disabled_wall_takes_its_doors_with_it():
    assert inner_solids(walls=[divider(enabled=False)], doors=[door((50, 50))]) == []


def test_a_repeated_corner_of_the_outline_makes_no_side():
    outline = [(0, 0), (9, 0), (9, 0), (0, 9), (0, 0)]
    assert len(plan_of(Arena(width=9, depth=9, outline=outline)).solids) == 3


@pytest.mark.parametrize("seed", range(6))
def test_solids_match_an_independent_construction(seed):
    arena = random_document(seed, doors=20)["arena"]
    solids = plan_of(Arena.model_validate(arena)).solids
    for part in parts_of(arena):
        gaps = shapely.hausdorff_distance(part.shape, [solid.box.shape() for solid in solids])
        solid = solids.pop(gaps.argmin())
        assert gaps.min() < 1e-9
        assert (solid.height, solid.material, solid.door) == part[2:]
    assert not solids
