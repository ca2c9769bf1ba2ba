"""An arena compiled to the one geometry that the engine, the checks and the plots all use."""

import functools

import numpy as np
import shapely
from numpy.typing import NDArray

from rodent.geometry.relief import find_borders, find_surfaces
from rodent.geometry.solids import Solid, outer_solids, outline_corners, wall_solids
from rodent.geometry.zones import claim_floor, rank_zones
from rodent.schemas import UNASSIGNED, Arena, Point
from rodent.schemas.materials import FLOOR_MATERIAL


class Plan:
    """The floor, its zones and surfaces, and the solids on it. Shared, so never change one."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.floor = shapely.Polygon(outline_corners(arena))
        self.zones = rank_zones(arena.regions)
        self.surfaces = find_surfaces(self.zones, arena.bridges)
        edges, self.ramp_ends = find_borders(self.zones, self.surfaces, self.floor)
        self.solids = [
            *outer_solids(arena),
            *wall_solids(arena),
            *(Solid("edge", edge, 0.0, FLOOR_MATERIAL) for edge in edges),
        ]
        self.working_doors = {solid.door for solid in self.solids if solid.door}
        """The ids of the enabled doors in enabled walls."""
        self.bridge_regions = {
            name
            for bridge in arena.bridges
            for name in (*bridge.deck, *(ramp.region for ramp in bridge.ramps))
        }

    def distance_off_floor(self, point: Point) -> float:
        """Return how far outside the floor a point is, or 0 if rounding could explain it."""
        distance = self.floor.distance(shapely.Point(point))
        return distance if distance > 0.001 else 0.0

    @functools.cached_property
    def solid_shapes(self) -> NDArray[np.object_]:
        """The shape of each solid."""
        return np.array([solid.box.shape() for solid in self.solids], object)

    @functools.cached_property
    def territories(self) -> dict[str, shapely.Geometry]:
        """The floor on which the rat counts as in each region, and in `unassigned`."""
        claimed, left = claim_floor(self.zones, self.floor)
        ids = [zone.region.id for zone in self.zones]
        return dict(zip(ids, claimed, strict=True)) | {UNASSIGNED: left}


def plan_of(arena: Arena) -> Plan:
    """Return the plan of an arena whose references are sound. Equal arenas share one."""
    return _plan_of_text(arena.model_dump_json())


@functools.lru_cache(maxsize=16)
def _plan_of_text(text: str) -> Plan:
    return Plan(Arena.model_validate_json(text))
