"""An arena compiled to the one geometry that the engine, the checks and the plots all use."""

import functools

import numpy as np
import shapely
from numpy.typing import NDArray

from rodent.errors import UnknownName
from rodent.geometry.islands import Archipelago, Island, Placed, islands_of, joined, moved
from rodent.geometry.relief import find_borders, find_surfaces
from rodent.geometry.shapes import Floor
from rodent.geometry.solids import Solid, outer_solids, wall_solids
from rodent.geometry.zones import claim_floor, rank_zones
from rodent.schemas import UNASSIGNED, Arena, Document, Point, limits
from rodent.schemas.materials import FLOOR_MATERIAL


class Plan:
    """The floor, its zones and surfaces, and the solids on it. Shared, so never change one."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.islands = islands_of(arena)
        parts = arena.arenas if isinstance(arena, Archipelago) else [arena]
        floors = [shapely.Polygon(part.corners) for part in parts]
        self.floor: Floor = shapely.MultiPolygon(floors) if floors[1:] else floors[0]
        self.zones = rank_zones(arena.regions)
        self.surfaces = find_surfaces(self.zones, arena.bridges)
        edges, self.ramp_ends = find_borders(self.zones, self.surfaces, self.floor)
        self.solids = [
            *(solid for part in parts for solid in (*outer_solids(part), *wall_solids(part))),
            *(Solid("edge", edge, 0.0, FLOOR_MATERIAL) for edge in edges),
        ]
        self.parts, self.is_linked = parts, len(parts) > 1
        self.seals = np.array([self.is_linked and solid.kind == "outer" for solid in self.solids])
        """Marks the solids that keep one arena's air from another's."""
        self.longest_side = max(side for island in self.islands for side in island[3:])
        self.working_doors = {solid.door for solid in self.solids if solid.door}
        """The ids of the enabled doors in enabled walls."""
        self.bridge_regions = {
            name
            for bridge in arena.bridges
            for name in (*bridge.deck, *(ramp.region for ramp in bridge.ramps))
        }

    def island_number(self, arena: str | None) -> int:
        """None is the first arena."""
        names = [island.id for island in self.islands]
        if arena is not None and arena not in names:
            raise UnknownName("arena", arena, names)
        return 0 if arena is None else names.index(arena)

    def island(self, arena: str | None) -> Island:
        return self.islands[self.island_number(arena)]

    def placed(self, part: Placed, arena: str | None) -> Placed:
        """Return a part of an arena, such as a source or a zone, as it stands on this floor."""
        _, x, z, *_ = self.island(arena)
        return moved(part, (x, z)) if x or z else part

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
    return _plan_of_texts(arena.model_dump_json())


def whole_plan(document: Document) -> Plan:
    """Return the plan of all its arenas, laid out on one floor."""
    return _plan_of_texts(*(arena.model_dump_json() for arena in document.every_arena))


@functools.lru_cache(maxsize=2 * limits.ARENAS)
def _plan_of_texts(*texts: str) -> Plan:
    arenas = [Arena.model_validate_json(text) for text in texts]
    return Plan(joined(arenas) if arenas[1:] else arenas[0])
