"""The floor cut into pieces to draw, with the height, material and cover that each inherits."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

import numpy as np
import shapely

from rodent.errors import RodentError
from rodent.geometry.plan import Plan
from rodent.geometry.relief import GROUND, Surface
from rodent.geometry.shapes import GRID_CM
from rodent.geometry.zones import claim_floor
from rodent.schemas import Point, Region
from rodent.schemas.materials import FLOOR_MATERIAL
from rodent.schemas.messages import Area, FloorPatch, RoofShape

SPECK_CM2 = 1e-4
BESIDE_WALL_CM = 1.5
MOST_CROSSINGS = 10_000
Value = TypeVar("Value")
_inside = partial(shapely.intersection, grid_size=GRID_CM)
_outside = partial(shapely.difference, grid_size=GRID_CM)


class _Inheritance(Generic[Value]):
    """A value that a region takes from the next larger ones beneath it, unless it has its own."""

    def __init__(self, plan: Plan, value_of: Callable[[Region], Value | None], otherwise: Value):
        self._zones, self._otherwise = plan.zones, otherwise
        self._values = [value_of(zone.region) for zone in plan.zones]
        self._tree = shapely.STRtree([zone.shape for zone in plan.zones])

    def cut(self, piece: shapely.Polygon, rank: int) -> list[tuple[shapely.Polygon, Value]]:
        """Cut a piece of one zone's territory by value. It stays whole if it has only one."""
        found, left = [], [piece]
        for number in sorted(self._tree.query(piece)):
            value, shape = self._values[number], self._zones[number].shape
            if value is None or number < rank:
                continue
            if number == rank:
                return [(piece, value)]
            found += [(part, value) for part in _polygons(_inside(left, shape))]
            if not (left := _polygons(_outside(left, shape))):
                break
        found += [(part, self._otherwise) for part in left]
        return [(piece, found[0][1])] if len({value for _, value in found}) == 1 else found


def refuse_tangles(plan: Plan) -> None:
    """Each crossing of two outlines makes a piece of floor, and cutting many takes minutes."""
    rings = [shapely.get_coordinates(zone.shape) for zone in plan.zones]
    outlines = [np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings]
    if not outlines:
        return
    tree, crossings = shapely.STRtree(np.asarray(shapely.linestrings(np.concatenate(outlines)))), 0
    for outline in outlines:
        crossings += tree.query(shapely.linestrings(outline), "crosses").shape[1]
        if crossings > 2 * MOST_CROSSINGS:  # each is met from both of its sides
            raise RodentError(
                f"The regions' outlines cross more than {MOST_CROSSINGS:,} times, which is too "
                "many to draw in 3D. Use the plan, or let fewer regions overlap."
            )


def patches_of(plan: Plan) -> list[FloorPatch]:
    surfaces = _Inheritance(plan, lambda region: plan.surfaces.get(region.id), GROUND)
    materials = _Inheritance(plan, lambda region: region.material, FLOOR_MATERIAL)
    return [
        FloorPatch(
            region=region,
            material=material,
            rings=rings,
            heights=[[height_on(surface, corner) for corner in ring] for ring in rings],
        )
        for rank, (region, territory) in enumerate(plan.territories.items())
        for piece in _polygons(territory)
        for level, surface in surfaces.cut(piece, rank)
        for even in _even_parts(level, surface)
        for part, material in materials.cut(even, rank)
        for rings in rings_of(part)
    ]


def roofs_of(plan: Plan) -> list[RoofShape]:
    zones = [zone for zone in plan.zones if zone.region.own_cover is not None]
    claims, _ = claim_floor(zones, plan.floor)
    return [
        RoofShape(region=zone.region.id, rings=rings, resting_height=_resting_height(plan, part))
        for zone, claimed in zip(zones, claims, strict=True)
        if zone.region.own_cover
        for part in _polygons(claimed)
        for rings in rings_of(part)
    ]


def middle_of(territory: shapely.Geometry) -> Point | None:
    if not (parts := _polygons(territory)):
        return None
    largest = max(parts, key=lambda part: part.area)
    spoke = shapely.maximum_inscribed_circle(largest, largest.length / 500)
    # A corridor is as roomy all along, so its centre is preferred if that is nearly as good.
    centre = largest.centroid
    is_roomy = largest.contains(centre) and largest.boundary.distance(centre) > 0.8 * spoke.length
    x, z = (centre if is_roomy else spoke).coords[0]
    return x, z


def height_on(surface: Surface, point: Point) -> float:
    slope = surface.slope
    climbed = 0.5 + slope.offset_along(point) / (2 * slope.half_length) if slope else 0.0
    return surface.low + (surface.high - surface.low) * min(max(climbed, 0.0), 1.0)


def rings_of(area: shapely.Geometry) -> Area:
    return [
        [shapely.get_coordinates(ring).round(4).tolist() for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(area)
        if not part.is_empty
    ]


def _even_parts(piece: shapely.Polygon, surface: Surface) -> list[shapely.Polygon]:
    """A ramp's region is level wherever it reaches past the ends of its slope."""
    if surface.slope is None:
        return [piece]
    width = piece.length + piece.distance(shapely.Point(surface.slope.centre))
    sloping = surface.slope._replace(half_width=width).shape()
    return _polygons([_inside(piece, sloping), _outside(piece, sloping)])


def _resting_height(plan: Plan, roof: shapely.Polygon) -> float | None:
    near = shapely.dwithin(plan.solid_shapes, roof.exterior, BESIDE_WALL_CM)
    walls = [solid for solid, by in zip(plan.solids, near, strict=True) if by and solid.height]
    held = shapely.union_all([wall.box.shape().buffer(BESIDE_WALL_CM) for wall in walls])
    return min(wall.height for wall in walls) if held.covers(roof.exterior) else None


def _polygons(area: shapely.Geometry | list[shapely.Geometry]) -> list[shapely.Polygon]:
    return [part for part in shapely.get_parts(area) if part.area > SPECK_CM2]
