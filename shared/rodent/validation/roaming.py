"""Where the rat can get to, given that each trigger within its reach may open up more."""

from collections.abc import Sequence
from typing import NamedTuple

import shapely

from rodent.geometry.reach import FreeFloor, floor_ever_free
from rodent.schemas import Point
from rodent.schemas.triggers import DoorAction
from rodent.validation.protocol import Watch
from rodent.validation.site import Site


class Range(NamedTuple):
    """An arena's free floor, and what the rat can reach of it."""

    floor: FreeFloor
    arrivals: frozenset[Point]
    homes: frozenset[int]
    """The parts of the floor that it gets to."""

    def enters(self, watch: Watch) -> bool:
        on_foot = not self.homes.isdisjoint(watch.parts_of(self.floor))
        return on_foot or any(map(watch.holds, self.arrivals))

    def walks_out_of(self, watch: Watch) -> bool:
        return not shapely.covers(watch.shape, self.floor.parts[sorted(self.homes)]).all()


class Roaming(NamedTuple):
    ranges: dict[Site, Range]
    fired: set[Watch]
    """The triggers that can fire."""


def roam(sites: Sequence[Site], watches: Sequence[Watch], start: Point) -> Roaming | None:
    """Follow triggers until they lead nowhere new. None if a passage's end is unknown."""
    arrivals = {site: set[Point]() for site in sites}
    arrivals[sites[0]].add(start)
    opened = {site: set[str]() for site in sites}
    homes_of_doors = {door.id: site for site in sites for door in site.arena.doors}
    floors = {site: _floor(site, opened[site]) for site in sites}
    ranges: dict[Site, Range] = {}
    fired, left_by_passage, changed = set[Watch](), set[Site](), set(sites)
    while changed:
        ranges |= {s: _range(floors[s], arrivals[s], opened[s]) for s in sites if s in changed}
        waiting = (w for w in watches if w.trigger.enabled and w.site in changed and w not in fired)
        firing = [w for w in waiting if _fires(w, ranges[w.site], w.site in left_by_passage)]
        fired.update(firing)
        changed = set()
        for watch in firing:
            for action in watch.trigger.actions:
                if isinstance(action, DoorAction) and action.open:
                    opened[homes_of_doors[action.door]].add(action.door)
                    changed.add(homes_of_doors[action.door])
            for passage in watch.passages:
                if passage.entry is None:
                    return None
                if spot := passage.target.shut_floor.settle(passage.entry.position):
                    arrivals[passage.target].add(spot)
                left_by_passage.add(passage.origin)
                changed |= {passage.origin, passage.target}
        if not changed:
            # Redrawing a floor is slow, so it waits until the gateways of the old lead no further.
            redrawn = {site: _floor(site, opened[site]) for site in sites if opened[site]}
            changed = {
                s for s, floor in redrawn.items() if len(floor.solids) < len(floors[s].solids)
            }
            floors |= redrawn
    return Roaming(ranges, fired)


def _floor(site: Site, opened: set[str]) -> FreeFloor:
    return floor_ever_free(site.plan, site.document.rat.radius, opened)


def _range(floor: FreeFloor, arrivals: set[Point], opened: set[str]) -> Range:
    homes = {part for part in map(floor.part_at, arrivals) if part is not None}
    if opened and any(floor.plan.solids[number].door in opened for number in floor.solids):
        ways = [beside for doors, beside in floor.gateways if doors and opened.issuperset(doors)]
        while more := [way for way in ways if not homes.isdisjoint(way)]:
            homes.update(*more)
            ways = [way for way in ways if not homes.issuperset(way)]
    return Range(floor, frozenset(arrivals), frozenset(homes))


def _fires(watch: Watch, reached: Range, has_exit: bool) -> bool:
    if not (reached.arrivals and reached.enters(watch)):
        return False
    return watch.trigger.when != "leave" or has_exit or reached.walks_out_of(watch)
