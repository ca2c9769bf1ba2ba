"""The pieces of floor and roof that the 3D scene is built from."""

import json

import pytest
import shapely

from rodent.errors import RodentError
from rodent_presets import preset_paths
from rodent_validation.shapes import geometry_of


def shapes(regions, **arena):
    arena = {"width": 100, "depth": 40, "regions": regions} | arena
    return geometry_of({"rat": {"start": [5, 35]}, "arena": arena})


def polygon(piece):
    return shapely.Polygon(piece.rings[0], piece.rings[1:])


def test_a_zone_takes_the_height_and_material_of_each_floor_that_it_lies_on():
    stage = {"id": "stage", "rect": [50, 0, 50, 40], "elevation": 8, "material": "rubber"}
    found = shapes([stage, {"id": "zone", "rect": [40, 10, 30, 10]}])
    assert {(p.region, p.material, *set(p.heights[0]), polygon(p).area) for p in found.patches} == {
        ("zone", "solid_floor", 0, 100),
        ("zone", "rubber", 8, 200),
        ("stage", "rubber", 8, 1800),
        ("unassigned", "solid_floor", 0, 1900),
    }
    assert found.regions[-1].middle == (55, 15)


def test_a_ramp_is_level_where_its_region_reaches_past_its_slope():
    regions = [
        {"id": "slope", "rect": [20, 0, 30, 10]},
        {"id": "deck", "rect": [50, 0, 50, 10], "elevation": 6},
    ]
    ramp = {"region": "slope", "low_end": [20, 5], "high_end": [40, 5]}
    found = shapes(regions, bridges=[{"id": "bridge", "deck": ["deck"], "ramps": [ramp]}])
    assert sorted(
        sorted({(x, height) for (x, _), height in zip(p.rings[0], p.heights[0], strict=True)})
        for p in found.patches
        if p.region == "slope"
    ) == [[(20, 0), (40, 6)], [(40, 6), (50, 6)]]


def test_a_roof_rests_on_walls_only_if_they_go_all_round_and_can_have_a_skylight():
    regions = [
        {"id": "room", "rect": [70, 0, 30, 40], "kind": "shelter"},
        {"id": "hut", "rect": [0, 0, 30, 20], "covered": True},
        {"id": "skylight", "rect": [10, 5, 10, 10], "covered": False},
    ]
    found = shapes(regions, walls=[{"id": "w", "start": [70, 0], "end": [70, 40], "height": 25}])
    assert {roof.region: (polygon(roof).area, roof.resting_height) for roof in found.roofs} == {
        "room": (1200, 25),
        "hut": (500, None),
    }


def test_regions_that_cross_too_often_are_refused_with_the_limit():
    def lattice(count):
        """Each pair of strips crosses four times."""
        across = [[0, 1 + 2 * n, 600, 1] for n in range(count)]
        strips = across + [[z, x, depth, width] for x, z, width, depth in across]
        regions = [{"id": f"strip_{n}", "rect": rect} for n, rect in enumerate(strips)]
        return shapes(regions, width=600, depth=600)

    assert len(lattice(50).regions) == 100
    for count in (51, 250):
        with pytest.raises(RodentError, match="cross more than 10,000 times"):
            lattice(count)


@pytest.mark.parametrize("name", preset_paths())
def test_the_patches_cover_a_presets_floor_once(name):
    found = geometry_of(json.loads(preset_paths()[name].read_bytes()))
    patches = [polygon(patch) for patch in found.patches]
    whole = pytest.approx(shapely.Polygon(found.floor).area, abs=0.01)
    assert sum(patch.area for patch in patches) == whole
    assert shapely.union_all(patches).area == whole
