"""Regions as shapes, and which one counts where they overlap."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rodent.geometry.shapes import GRID_CM, Floor, region_corners
from rodent.schemas import Region


class Zone(NamedTuple):
    """A region, with its place in the document and its shape."""

    number: int
    region: Region
    shape: shapely.Polygon

    @property
    def area(self) -> float:
        """Rounded, so that equal regions tie wherever they lie."""
        circle = self.region.circle
        return round(math.pi * circle[2] * circle[2] if circle else self.shape.area, 6)


def rank_zones(regions: Sequence[Region]) -> list[Zone]:
    """Return the regions in the order in which they claim a point: smallest, then first."""
    zones = (
        Zone(number, region, shapely.Polygon(region_corners(region)))
        for number, region in enumerate(regions)
    )
    return sorted(zones, key=lambda zone: (zone.area, zone.number))


def first_zone_at(zones: Sequence[Zone], points: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return for each point the position of the first zone that holds it, or `len(zones)`."""
    first = np.full(len(points), len(zones), dtype=np.intp)
    tree = shapely.STRtree(np.asarray(shapely.points(points)))
    holders, held = tree.query(np.array([zone.shape for zone in zones], object), "intersects")
    np.minimum.at(first, held, holders)
    return first


def claim_floor(
    zones: Sequence[Zone], floor: Floor
) -> tuple[list[shapely.Geometry], shapely.Geometry]:
    """Return the floor on which each of the ranked zones counts, and the floor left over."""
    claimed = []
    left: shapely.Geometry = floor
    # Cutting from the whole floor costs as much as it has holes, so cut a few zones at a time.
    batch = max(math.isqrt(len(zones)), 1)
    for first in range(0, len(zones), batch):
        shapes = [zone.shape for zone in zones[first : first + batch]]
        shared, left = _cut(left, _areas(shapely.union_all(shapes, grid_size=GRID_CM)))
        for shape in shapes:
            own, shared = _cut(shared, shape)
            claimed.append(own)
    return claimed, left


def _cut(
    floor: shapely.Geometry, shape: shapely.Geometry
) -> tuple[shapely.Geometry, shapely.Geometry]:
    """Return the floor inside a shape, and outside it."""
    inside = shapely.intersection(floor, shape, grid_size=GRID_CM)
    return _areas(inside), _areas(shapely.difference(floor, shape, grid_size=GRID_CM))


def _areas(shape: shapely.Geometry) -> shapely.Geometry:
    """Drop the lines and points that are left where shapes only touch."""
    if isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
        return shape
    parts = shapely.get_parts(shape)
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])
