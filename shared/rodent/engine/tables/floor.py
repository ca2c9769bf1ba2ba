"""Each cell's region, surface and cover, and the region borders near it."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rodent.engine.kernels.world_layout import FLOOR_CELL, NONE, SURFACE, ZONE, Array, Floor, Grid
from rodent.engine.tables.cells import (
    cell_centres,
    corner_distance,
    pack_boxes,
    pairs_within,
    spans,
)
from rodent.geometry import Box, Plan
from rodent.geometry.relief import find_seams
from rodent.geometry.shapes import CIRCLE_SIDES, region_corners, segments_of
from rodent.geometry.zones import Zone
from rodent.schemas import UNASSIGNED, Point, Region
from rodent.schemas.arena import Shape

_CIRCLE_BULGE = (math.pi / CIRCLE_SIDES) * (math.pi / CIRCLE_SIDES)  # beyond its polygon, a radius


def region_ids(plan: Plan) -> list[str]:
    """Return the ids that the engine's region numbers stand for."""
    return [*(region.id for region in plan.arena.regions), UNASSIGNED]


def build_floor(grid: Grid, plan: Plan, entry_margin: float) -> Floor:
    painted = [*reversed(plan.zones), *_seams(plan)]
    zones, corners = _pack_zones(plan, painted)
    cells = np.zeros(grid.columns * grid.rows, FLOOR_CELL)
    cells["region"] = len(plan.zones)

    # A cell that some zone's border runs through lists all its zones; any other is painted once.
    on_border = _zone_borders(grid, painted)
    mixed = np.zeros(len(cells), bool)
    mixed[on_border // max(len(zones), 1)] = True
    listings = [on_border]
    x, z = cell_centres(grid)
    for number, (zone, packed) in enumerate(zip(painted, zones, strict=True)):
        held = np.flatnonzero(shapely.intersects_xy(zone.shape, x, z))
        listings.append(held[mixed[held]] * len(zones) + number)
        for name in ("region", "surface", "covered"):
            if packed[name] != NONE:
                cells[name][held[~mixed[held]]] = packed[name]
    listed_cells, listed = np.divmod(np.unique(np.concatenate(listings)), max(len(zones), 1))
    cells["first_zone"], last = spans(listed_cells, len(cells))
    cells["zone_count"] = last - cells["first_zone"]

    borders = _territory_borders(plan)
    near = pairs_within(grid, borders, entry_margin + corner_distance(grid))
    cells["first_border"], cells["last_border"] = spans(near["cell"], len(cells))
    surfaces = _pack_surfaces(plan)
    return Floor(
        cells, zones, corners, surfaces, listed.astype(np.uint32), borders, near["box"].copy()
    )


def _seams(plan: Plan) -> list[Zone]:
    """Return zones that set the surface alone, so that a crack is never a drop to the ground."""
    return [
        Zone(NONE, Region.model_construct(id=name, polygon=corners), shapely.Polygon(corners))
        for strip, name in find_seams(plan.zones, plan.surfaces, plan.floor)
        for corners in [strip.corners()]
    ]


def _pack_zones(plan: Plan, painted: list[Zone]) -> tuple[Array, Array]:
    surfaces = {name: number for number, name in enumerate(plan.surfaces, start=1)}
    zones = np.zeros(len(painted), ZONE)
    corners: list[Point] = []
    for packed, (number, region, shape) in zip(zones, painted, strict=True):
        packed["region"], packed["first"] = number, len(corners)
        if region.circle:
            packed["x"], packed["z"], packed["radius"] = region.circle
        elif region.rect and not region.rotation:
            packed["left"], packed["top"], packed["right"], packed["bottom"] = shape.bounds
        else:
            corners += region_corners(region)
        packed["last"] = len(corners)
        packed["surface"] = surfaces.get(region.id, NONE)
        packed["covered"] = NONE if region.own_cover is None else region.own_cover
    return zones, np.array(corners, np.float64).reshape(-1, 2)


def _pack_surfaces(plan: Plan) -> Array:
    surfaces = np.zeros(len(plan.surfaces) + 1, SURFACE)
    for packed, (low, high, slope) in zip(surfaces[1:], plan.surfaces.values(), strict=True):
        packed["low"], packed["rise"] = low, high - low
        if slope:
            packed["x"], packed["z"] = slope.at(-slope.half_length)
            packed["along_x"], packed["along_z"] = np.divide(slope.axis, 2 * slope.half_length)
    return surfaces


def borders_of(shapes: Sequence[Shape]) -> tuple[Array, Array]:
    """Return boxes that cover the shapes' borders, and the number of each box's shape."""
    sides, owners = [], []
    for number, shape in enumerate(shapes):
        bulge = shape.circle[2] * _CIRCLE_BULGE if shape.circle else 0.0
        for ends in segments_of(shapely.LinearRing(region_corners(shape))):
            sides.append(Box.around(*ends, thickness=2 * bulge))
            owners.append(number)
    return pack_boxes(sides), np.array(owners, np.int64)


def _zone_borders(grid: Grid, painted: list[Zone]) -> Array:
    """Return `cell * len(painted) + zone` for each cell that a zone's border may run through."""
    sides, owners = borders_of([zone.region for zone in painted])
    pairs = pairs_within(grid, sides, corner_distance(grid))
    return np.asarray(pairs["cell"].astype(np.int64) * len(painted) + owners[pairs["box"]])


def _territory_borders(plan: Plan) -> Array:
    pieces = [
        (number, Box.around(*ends))
        for number, name in enumerate(region_ids(plan))
        for ends in segments_of(shapely.boundary(plan.territories[name]))
    ]
    borders = pack_boxes([box for _, box in pieces])
    borders["wall"] = [number for number, _ in pieces]
    return borders
