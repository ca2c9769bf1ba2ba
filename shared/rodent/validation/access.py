"""How much of each region the rat can reach, and what stands in the way of the rest."""

import functools
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from rodent.geometry.reach import FreeFloor, Shapes
from rodent.geometry.shapes import GRID_CM
from rodent.schemas import Point, limits

DOORWAY_RADII = 4
"""A new doorway is twice as wide as the body, where its wall has room."""
MOST_TRIES = 20_000
"""How many spots, over all walls, are tried for a new doorway."""
_CLEAR_RADII = 1.05
_NEW_DOORWAY_COST = 10_000  # dearer than any number of closed doors


class Opening(NamedTuple):
    """A closed door that could be opened, or a doorway that could be cut in a wall."""

    door: str | None = None
    wall: str | None = None
    position: Point = (0.0, 0.0)
    width: float = 0.0


_Link = tuple[int, int, tuple[Opening, ...]]


class Access:
    """The parts of an arena's free floor, as seen from those that the rat arrives on."""

    def __init__(self, floor: FreeFloor, homes: frozenset[int]) -> None:
        self.floor, self.homes = floor, homes
        plan = self.plan = floor.plan
        self.radius = floor.radius
        self.open_floor: dict[str, dict[int, float]] = {}
        """For each region, the area of each part of the free floor on which it counts."""
        zones = shapely.STRtree([zone.shape for zone in plan.zones])
        for rank, zone in enumerate(plan.zones):
            areas = floor.areas_in(zone.shape)
            if areas.keys() - homes:  # only then does it matter what smaller regions claim
                overlapping = zones.query(zone.shape, "intersects")
                claimed = shapely.union_all(zones.geometries[overlapping[overlapping < rank]])
                own = shapely.difference(zone.shape, claimed, grid_size=GRID_CM)
                # A region that they cover entirely is judged by its whole shape.
                areas = floor.areas_in(own) or areas
            self.open_floor[zone.region.id] = areas

    def reachable_share(self, region: str) -> float:
        areas = self.open_floor[region]
        reached = sum(area for part, area in areas.items() if part in self.homes)
        return reached and reached / sum(areas.values())

    def way_into(self, areas: dict[int, float], share: float) -> list[Opening] | None:
        """Return the fewest openings that make over `share` of some floor reachable, if any do."""
        routes = self._routes
        wanted = share * sum(areas.values())
        gained, openings = 0.0, dict[Opening, None]()
        # The parts it is in, then those behind closed doors alone, then the largest.
        for part in sorted(
            areas.keys() & routes.keys(),
            key=lambda n: (n not in self.homes, any(o.wall for o in routes[n]), -areas[n]),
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
        waiting = [(0, 0, home, tuple[Opening, ...]()) for home in sorted(self.homes)]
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
        for doors, beside in self.floor.gateways:
            openings = tuple(Opening(door=door) for door in doors)
            yield from ((a, b, openings) for a, b in itertools.combinations(beside, 2))

    def _possible_doorways(self) -> Iterator[_Link]:
        """Link the parts that lie straight across a wall from each other, widest frontage first."""
        ends, owners = self._crossings()
        sides = np.full(2 * len(ends), -1)
        probes = shapely.STRtree(np.asarray(shapely.points(ends.reshape(-1, 2))))
        part, probe = probes.query(self.floor.parts, "contains")
        sides[probe] = part
        pairs = sides.reshape(-1, 2)
        tried = (pairs.min(axis=1) >= 0) & (pairs[:, 0] != pairs[:, 1])
        ends, owners, pairs = ends[tried], owners[tried], pairs[tried]

        # Rooms that are drawn one by one often have a wall each along the edge that they share.
        met = defaultdict(list)
        lines: Shapes = np.asarray(shapely.linestrings(ends))
        spots, solids = self.floor.tree.query(lines, "dwithin", 1.02 * self.radius)
        for spot, number in zip(spots.tolist(), self.floor.solids[solids].tolist(), strict=True):
            met[spot].append(number)
        frontages: dict[tuple[tuple[int, ...], int, int], list[Point]] = defaultdict(list)
        for spot, (x, z) in enumerate(ends.mean(axis=1).tolist()):
            numbers, owner = sorted(met[spot]), owners[spot]
            if all(n == owner or self._doubles(n, owner, (x, z)) for n in numbers):
                a, b = sorted(pairs[spot].tolist())
                frontages[tuple(numbers), a, b].append((x, z))
        for (walls, a, b), row in sorted(frontages.items(), key=lambda entry: -len(entry[1])):
            yield a, b, tuple(self._doorway(number, row[len(row) // 2]) for number in walls)

    def _crossings(self) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Return the ends of short walks straight through walls, and the solid of each."""
        clear = _CLEAR_RADII * self.radius
        walls = {
            number: solid.box
            for number, solid in enumerate(self.plan.solids)
            if solid.kind == "wall" and solid.box.half_length >= clear
        }
        length = sum(2 * box.half_length for box in walls.values())
        spacing = max(self.radius / 2, length / MOST_TRIES)
        ends, owners = [], []
        for number, box in walls.items():
            room, out = box.half_length - clear, box.half_width + clear
            count = int(2 * room / spacing) | 1  # odd, so that the middle is tried
            for step in range(count):
                along = room * (2 * (step + 1) / (count + 1) - 1)
                ends.append((box.at(along, -out), box.at(along, out)))
            owners += [number] * count
        return np.array(ends, float).reshape(-1, 2, 2), np.array(owners, np.intp)

    def _doubles(self, number: int, other: int, spot: Point) -> bool:
        """Whether a solid is a wall that runs through a spot, in line with another."""
        solid, (ux, uz) = self.plan.solids[number], self.plan.solids[other].box.axis
        box, along = solid.box, solid.box.offset_along(spot)
        return (
            solid.kind == "wall"
            and abs(box.axis[0] * uz - box.axis[1] * ux) < 1e-3
            and box.half_length - abs(along) >= _CLEAR_RADII * self.radius
            and math.dist(box.at(along), spot) <= box.half_width + 1
        )

    def _doorway(self, number: int, spot: Point) -> Opening:
        solid = self.plan.solids[number]
        room = solid.box.half_length - abs(solid.box.offset_along(spot))
        width = min(DOORWAY_RADII * self.radius, 2 * room)
        return Opening(wall=solid.wall, position=spot, width=width)


@functools.lru_cache(maxsize=2 * limits.ARENAS)
def access_from(floor: FreeFloor, homes: frozenset[int]) -> Access:
    return Access(floor, homes)
