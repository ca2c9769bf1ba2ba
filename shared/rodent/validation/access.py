"""How much of each region the rat can reach, and what stands in the way of the rest."""

import functools
import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from rodent.geometry import Plan
from rodent.geometry.reach import TOUCHING_CM, Shapes, floor_ever_free, free_floor, grow
from rodent.schemas import Point

DOORWAY_RADII = 4
"""A new doorway is twice as wide as the body, where its wall has room."""
MOST_TRIES_A_WALL = 200
_NEW_DOORWAY_COST = 10_000  # dearer than any number of closed doors


class Opening(NamedTuple):
    """A closed door that could be opened, or a doorway that could be cut in a wall."""

    door: str | None = None
    wall: str | None = None
    position: Point = (0.0, 0.0)
    width: float = 0.0


_Link = tuple[int, int, tuple[Opening, ...]]


class Access:
    """The parts of the free floor as seen from a start."""

    def __init__(self, plan: Plan, radius: float, start: Point) -> None:
        self.plan, self.radius = plan, radius
        self.floor = floor_ever_free(plan, radius)
        self.home = self.floor.part_at(start)
        self._parts = shapely.STRtree(self.floor.parts)
        self.open_floor: dict[str, dict[int, float]] = {}
        """For each region, the area of each part of the free floor on which the rat counts in it."""
        for zone in plan.zones:
            name = zone.region.id
            # A region that smaller ones cover entirely is judged by its whole shape.
            self.open_floor[name] = self._areas(plan.territories[name]) or self._areas(zone.shape)

    def _areas(self, shape: shapely.Geometry) -> dict[int, float]:
        touched = np.sort(self._parts.query(shape, "intersects"))
        areas = shapely.area(shapely.intersection(self.floor.parts[touched], shape))
        return {int(n): float(a) for n, a in zip(touched, areas, strict=True) if a > TOUCHING_CM**2}

    def reachable_share(self, region: str) -> float:
        areas = self.open_floor[region]
        return areas[self.home] / sum(areas.values()) if self.home in areas else 0.0

    def way_into(self, region: str, share: float) -> list[Opening] | None:
        """Return the fewest openings that make over `share` of a region reachable, if any do."""
        areas, routes = self.open_floor[region], self._routes
        wanted = share * sum(areas.values())
        gained, openings = 0.0, dict[Opening, None]()
        # The part it is in, then those behind closed doors alone, then the largest.
        for part in sorted(
            areas.keys() & routes.keys(),
            key=lambda part: (part != self.home, any(o.wall for o in routes[part]), -areas[part]),
        ):
            gained += areas[part]
            openings |= dict.fromkeys(routes[part])
            if gained > wanted:
                return list(openings)
        return None

    @functools.cached_property
    def _routes(self) -> dict[int, tuple[Opening, ...]]:
        """The cheapest openings that join each part to the rat's own."""
        links = defaultdict(list)
        for first, second, openings in (*self._closed_doors(), *self._possible_doorways()):
            links[first].append((second, openings))
            links[second].append((first, openings))
        routes: dict[int, tuple[Opening, ...]] = {}
        order = itertools.count(1)
        waiting = [(0, 0, self.home, tuple[Opening, ...]())] if self.home is not None else []
        while waiting:
            cost, _, part, route = heapq.heappop(waiting)
            if part not in routes:
                routes[part] = route
                for other, openings in links[part]:
                    more = sum(_NEW_DOORWAY_COST if opening.wall else 1 for opening in openings)
                    heapq.heappush(waiting, (cost + more, next(order), other, route + openings))
        return routes

    def _closed_doors(self) -> Iterator[_Link]:
        """Link the parts that meet across floor which closed doors alone take away."""
        plan = self.plan
        closed = [number for number in self.floor.solids if plan.solids[number].door]
        if not closed:
            return
        blocked = grow(plan.solid_shapes[closed], self.radius)
        all_open = shapely.multipolygons(free_floor(plan, self.radius, frozenset()).parts)
        for patch in shapely.get_parts(shapely.intersection(all_open, shapely.union_all(blocked))):
            doors = np.flatnonzero(shapely.area(shapely.intersection(blocked, patch)) > 0)
            openings = tuple(Opening(door=plan.solids[closed[number]].door) for number in doors)
            beside = np.sort(self._parts.query(patch, "dwithin", TOUCHING_CM)).tolist()
            yield from ((a, b, openings) for a, b in itertools.combinations(beside, 2))

    def _possible_doorways(self) -> Iterator[_Link]:
        """Link the parts that lie straight across a wall from each other, widest frontage first."""
        radius, spots, owners = self.radius, [], []
        for number, solid in enumerate(self.plan.solids):
            if solid.kind == "wall" and (room := solid.box.half_length - 1.05 * radius) >= 0:
                count = min(2 * int(2 * room / radius) + 1, MOST_TRIES_A_WALL)
                out = solid.box.half_width + 1.05 * radius
                for along in np.linspace(-room, room, count + 2)[1:-1].tolist():
                    spots.append([solid.box.at(along, -out), solid.box.at(along, out)])
                    owners.append(number)
        ends = np.array(spots).reshape(-1, 2, 2)
        sides = np.full(2 * len(ends), -1)
        probes = shapely.STRtree(np.asarray(shapely.points(ends.reshape(-1, 2))))
        part, probe = probes.query(self.floor.parts, "contains")
        sides[probe] = part
        sides = sides.reshape(-1, 2)
        tried = np.flatnonzero((sides.min(axis=1) >= 0) & (sides[:, 0] != sides[:, 1]))
        crossings: Shapes = np.asarray(shapely.linestrings(ends[tried]))
        crossing, solids = self.floor.tree.query(crossings, "dwithin", 1.02 * radius)
        hindered = crossing[self.floor.solids[solids] != np.array(owners, int)[tried[crossing]]]

        frontages = defaultdict(list)
        for spot in np.delete(tried, hindered).tolist():
            frontages[owners[spot], *sides[spot].tolist()].append(spot)
        for (number, a, b), row in sorted(frontages.items(), key=lambda entry: -len(entry[1])):
            solid, (x, z) = self.plan.solids[number], ends[row[len(row) // 2]].mean(axis=0).tolist()
            room = solid.box.half_length - abs(solid.box.offset_along((x, z)))
            width = min(DOORWAY_RADII * radius, 2 * room)
            yield a, b, (Opening(wall=solid.wall, position=(x, z), width=width),)


@functools.lru_cache(maxsize=16)
def access_from(plan: Plan, radius: float, start: Point) -> Access:
    return Access(plan, radius, start)
