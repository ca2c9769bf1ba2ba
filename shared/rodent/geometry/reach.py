"""Where the rat's centre can be, and which of that floor it can walk to."""

import functools
from collections.abc import Collection

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rodent.geometry.plan import Plan
from rodent.schemas import Door, Point, limits

Shapes = NDArray[np.object_]

TOUCHING_CM = 1e-5
"""A gap must be wider than the body by this much for it to pass."""
_ARC_SEGMENTS = 6
_ARC_SHORTFALL = 0.02  # rounded corners are polygons, which fall short by less than this share


class FreeFloor:
    """The floor on which a disc overlaps nothing, for a given set of closed doors."""

    def __init__(self, plan: Plan, radius: float, closed: frozenset[str]) -> None:
        self.plan, self.radius = plan, radius
        self.solids = np.flatnonzero([not s.door or s.door in closed for s in plan.solids])
        """The numbers of the solids that are in the way."""
        self.tree = shapely.STRtree(plan.solid_shapes[self.solids])

    def nearest_solid(self, point: Point) -> tuple[int, float]:
        """Return the number of the nearest solid, and the distance to it."""
        nearest, distances = self.tree.query_nearest(shapely.Point(point), return_distance=True)
        return int(self.solids[nearest.min()]), float(distances[0])

    def holds(self, point: Point) -> bool:
        """Whether the body fits with its centre there. It may touch a wall."""
        on_floor = bool(shapely.contains_xy(self.plan.floor, *point))
        return on_floor and self.nearest_solid(point)[1] >= self.radius - 1e-9

    @functools.cached_property
    def parts(self) -> Shapes:
        """Its connected parts. The rat can walk anywhere in one, and never into another."""
        shapes = self.tree.geometries
        blocked = shapely.union_all([*grow(shapes, self.radius), *self._pinches(shapes)])
        parts = shapely.get_parts(shapely.difference(self.plan.floor, blocked))
        return np.asarray(parts[shapely.area(parts) > TOUCHING_CM**2])

    def _pinches(self, shapes: Shapes) -> Shapes:
        """Plug gaps just too narrow to pass, which the polygons' rounded corners leave open."""
        first, second = self.tree.query(shapes, "dwithin", 2 * self.radius + TOUCHING_CM)
        first, second = shapes[first[first < second]], shapes[second[first < second]]
        tight = ~shapely.dwithin(first, second, 2 * self.radius * (1 - _ARC_SHORTFALL))
        gaps = shapely.shortest_line(first[tight], second[tight])
        return np.asarray(shapely.buffer(gaps, 100 * TOUCHING_CM, quad_segs=1))

    def part_at(self, point: Point) -> int | None:
        """Return the number of the part that holds, or all but holds, a point."""
        distances = shapely.distance(self.parts, shapely.Point(point))
        # A door that shuts on the rat moves it to the nearer side.
        close = len(distances) and (distances.min() < 200 * TOUCHING_CM or not self.holds(point))
        return int(distances.argmin()) if close else None

    @functools.cached_property
    def part_tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.parts)

    def areas_in(self, shape: BaseGeometry) -> dict[int, float]:
        """Return the area of each part that lies in a shape."""
        touched = np.sort(self.part_tree.query(shape, "intersects"))
        areas = shapely.area(shapely.intersection(self.parts[touched], shape))
        return {int(n): float(a) for n, a in zip(touched, areas, strict=True) if a > TOUCHING_CM**2}

    @functools.cached_property
    def gateways(self) -> list[tuple[list[str], list[int]]]:
        """For each patch that only closed doors take away: those doors, and the parts by it."""
        plan = self.plan
        doors = {n: door for n in self.solids.tolist() if (door := plan.solids[n].door)}
        if not doors:
            return []
        names, blocked = list(doors.values()), grow(plan.solid_shapes[list(doors)], self.radius)
        all_open = shapely.multipolygons(free_floor(plan, self.radius, frozenset()).parts)
        found, tree = [], shapely.STRtree(blocked)
        for patch in shapely.get_parts(shapely.intersection(all_open, shapely.union_all(blocked))):
            near = np.sort(tree.query(patch))
            over = near[shapely.area(shapely.intersection(blocked[near], patch)) > 0]
            beside = np.sort(self.part_tree.query(patch, "dwithin", TOUCHING_CM)).tolist()
            found.append(([names[number] for number in over], beside))
        return found

    def settle(self, point: Point) -> Point | None:
        """Return the point if the body fits there, else the nearest spot where it does, if any."""
        return point if self.holds(point) else self.nearest_spot(point)

    def nearest_spot(self, point: Point, within: Shapes | None = None) -> Point | None:
        """Return a point close to the given one where the body fits, in round numbers.

        `within` narrows the search to some pieces of this floor.
        """
        parts = self.parts if within is None else within
        for margin, digits in ((0.08, 1), (0.008, 2)):
            inner = shapely.buffer(parts, -margin - _ARC_SHORTFALL * self.radius)
            roomy = inner[~shapely.is_empty(inner)]
            if len(roomy):
                way = shapely.shortest_line(
                    shapely.multipolygons(shapely.get_parts(roomy)), shapely.Point(point)
                )
                x, z = shapely.get_coordinates(way)[0].round(digits).tolist()
                return x, z
        return None


def grow(shapes: Shapes, radius: float) -> Shapes:
    """Return where the centre of a disc that overlaps each shape can be."""
    return np.asarray(shapely.buffer(shapes, radius + TOUCHING_CM / 2, quad_segs=_ARC_SEGMENTS))


@functools.lru_cache(maxsize=4 * limits.ARENAS)
def free_floor(plan: Plan, radius: float, closed: frozenset[str]) -> FreeFloor:
    return FreeFloor(plan, radius, closed)


def floor_at_start(plan: Plan, radius: float) -> FreeFloor:
    """Return the free floor with the doors as they stand at the start."""
    return free_floor(plan, radius, frozenset(d.id for d in plan.arena.doors if not d.open))


def floor_ever_free(plan: Plan, radius: float, opened: Collection[str] = ()) -> FreeFloor:
    """Return the free floor with every door open that is open at some time, or is in `opened`."""
    never_open = (door.id for door in plan.arena.doors if not _ever_open(door))
    return free_floor(plan, radius, frozenset(never_open).difference(opened))


def _ever_open(door: Door) -> bool:
    # An event at step 0 comes before the first move, and of two at one step the last counts.
    return any(({0: door.open} | {event.step: event.open for event in door.events}).values())


def reachable_floor(plan: Plan, radius: float, start: Point) -> BaseGeometry:
    """Return where the rat's centre can walk to from a legal start, without any trigger."""
    floor = floor_ever_free(plan, radius)
    part = floor.part_at(start)
    if part is None:  # wedged
        return shapely.Point(start).buffer(TOUCHING_CM)
    reached: BaseGeometry = floor.parts[part]
    return reached
