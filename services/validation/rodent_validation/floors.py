"""The floor cut into pieces to draw, with the height, material and cover that each inherits."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import shapely

from rodent.geometry.plan import Plan
from rodent.geometry.relief import GROUND, Surface
from rodent.geometry.shapes import GRID_CM
from rodent.geometry.zones import claim_floor
from rodent.schemas import Point, Region
from rodent.schemas.materials import FLOOR_MATERIAL
from rodent.schemas.messages import Area, FloorPatch, RoofShape

SPECK_CM2 = 1e-4
BESIDE_WALL_CM = 1.5
Value = TypeVar("Value")


class _Claims(Generic[Value]):
    """The floor shared out among the regions that set some value, as the engine shares it."""

    def __init__(self, plan: Plan, value_of: Callable[[Region], Value | None], otherwise: Value):
        values = [(zone, value_of(zone.region)) for zone in plan.zones]
        self.zones = [zone for zone, value in values if value is not None]
        self.values = [*(value for _, value in values if value is not None), otherwise]
        self.claimed, left = claim_floor(self.zones, plan.floor)
        self._tree = shapely.STRtree([*self.claimed, left])

    def cut(self, piece: shapely.Polygon) -> Iterator[tuple[shapely.Polygon, Value]]:
        """Yield the parts of a piece, which stays as it is if one value holds all over it."""
        found = [
            (part, self.values[number])
            for number in sorted(self._tree.query(piece, "intersects"))
            for part in _polygons(piece.intersection(self._tree.geometries[number], GRID_CM))
        ]
        is_whole = len({value for _, value in found}) == 1
        yield from [(piece, found[0][1])] if is_whole else found


def patches_of(plan: Plan) -> list[FloorPatch]:
    surfaces = _Claims(plan, lambda region: plan.surfaces.get(region.id), GROUND)
    materials = _Claims(plan, lambda region: region.material, FLOOR_MATERIAL)
    return [
        FloorPatch(
            region=region,
            material=material,
            rings=rings,
            heights=[[height_on(surface, corner) for corner in ring] for ring in rings],
        )
        for region, territory in plan.territories.items()
        for piece in _polygons(territory)
        for level, surface in surfaces.cut(piece)
        for even in _even_parts(level, surface)
        for part, material in materials.cut(even)
        for rings in rings_of(part)
    ]


def roofs_of(plan: Plan) -> list[RoofShape]:
    cover = _Claims(plan, lambda region: region.own_cover, False)
    return [
        RoofShape(region=zone.region.id, rings=rings, resting_height=_resting_height(plan, part))
        for zone, claimed in zip(cover.zones, cover.claimed, strict=True)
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
        [shapely.get_coordinates(ring).round(3).tolist() for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(area)
        if not part.is_empty
    ]


def _even_parts(piece: shapely.Polygon, surface: Surface) -> list[shapely.Polygon]:
    """A ramp's region is level wherever it reaches past the ends of its slope."""
    if surface.slope is None:
        return [piece]
    width = piece.length + piece.distance(shapely.Point(surface.slope.centre))
    sloping = surface.slope._replace(half_width=width).shape()
    parts = piece.intersection(sloping, GRID_CM), piece.difference(sloping, GRID_CM)
    return [polygon for part in parts for polygon in _polygons(part)]


def _resting_height(plan: Plan, roof: shapely.Polygon) -> float | None:
    near = shapely.dwithin(plan.solid_shapes, roof.exterior, BESIDE_WALL_CM)
    walls = [solid for solid, by in zip(plan.solids, near, strict=True) if by and solid.height]
    held = shapely.union_all([wall.box.shape().buffer(BESIDE_WALL_CM) for wall in walls])
    return min(wall.height for wall in walls) if held.covers(roof.exterior) else None


def _polygons(area: shapely.Geometry) -> list[shapely.Polygon]:
    return [part for part in shapely.get_parts(area) if part.area > SPECK_CM2]
