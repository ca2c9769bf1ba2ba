"""Points, boxes and regions' outlines, computed to the same bits on every platform."""

import functools
import math
from typing import NamedTuple

import shapely

from rodent.schemas import Point
from rodent.schemas.arena import Shape

Floor = shapely.Polygon | shapely.MultiPolygon

CIRCLE_SIDES = 96
GRID_CM = 1e-7
"""Results of the geometry library are rounded to this, which hides its last-digit differences."""


def unit_vector(degrees: float) -> Point:
    """Return the direction of a heading, rounded so that no platform's libm shows through."""
    angle = math.radians(degrees % 360)
    return round(math.cos(angle), 12) + 0.0, round(math.sin(angle), 12) + 0.0


def length_and_direction(start: Point, end: Point) -> tuple[float, Point]:
    """Return the distance from `start` to `end`, and the unit vector that points that way."""
    dx, dz = end[0] - start[0], end[1] - start[1]
    length = math.sqrt(dx * dx + dz * dz)
    return length, (dx / length, dz / length)


class Box(NamedTuple):
    """A rectangle at any angle. With no width it is a line segment."""

    centre: Point
    axis: Point
    half_length: float
    half_width: float

    @classmethod
    def around(cls, start: Point, end: Point, thickness: float = 0.0) -> "Box":
        """Return the box around a centre line."""
        length, axis = length_and_direction(start, end)
        centre = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        return cls(centre, axis, length / 2, thickness / 2)

    def at(self, along: float, across: float = 0.0) -> Point:
        """Return the point at these offsets from the centre."""
        (x, z), (ux, uz) = self.centre, self.axis
        return x + along * ux - across * uz, z + along * uz + across * ux

    def offset_along(self, point: Point) -> float:
        """Return how far along the axis a point lies from the centre."""
        (x, z), (ux, uz) = self.centre, self.axis
        return (point[0] - x) * ux + (point[1] - z) * uz

    def part(self, low: float, high: float) -> "Box":
        """Return the stretch between two offsets along the axis."""
        return self._replace(centre=self.at((low + high) / 2), half_length=(high - low) / 2)

    def corners(self) -> list[Point]:
        """Return the four corners, in order around it."""
        along, across = self.half_length, self.half_width
        return [self.at(u * along, v * across) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    def shape(self) -> shapely.Polygon | shapely.LineString:
        """Return it as the geometry library sees it."""
        corners = self.corners()
        return shapely.Polygon(corners) if self.half_width else shapely.LineString(corners[:2])


@functools.cache
def _unit_circle() -> list[Point]:
    return [unit_vector(360 * side / CIRCLE_SIDES) for side in range(CIRCLE_SIDES)]


def region_corners(region: Shape) -> list[Point]:
    """Return the corners of a region or a zone; a circle's lie on it."""
    if region.rect:
        x, z, width, depth = region.rect
        if not region.rotation:
            return [(x, z), (x + width, z), (x + width, z + depth), (x, z + depth)]
        centre = x + width / 2, z + depth / 2
        return Box(centre, unit_vector(region.rotation), width / 2, depth / 2).corners()
    if region.circle:
        x, z, radius = region.circle
        return [(x + radius * dx, z + radius * dz) for dx, dz in _unit_circle()]
    return list(region.polygon or ())


def segments_of(lines: shapely.Geometry) -> list[tuple[Point, Point]]:
    """Return the straight pieces of some lines, in an order that depends on their place alone."""
    points, owners = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    ends = [(x, z) for x, z in (points.round(7) + 0.0).tolist()]
    joined = (owners[1:] == owners[:-1]).tolist()
    pairs = zip(ends, ends[1:], joined, strict=False)
    return sorted({(min(a, b), max(a, b)) for a, b, same_line in pairs if same_line and a != b})
