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
    """The parts of the floor that it arrives on."""

    def enters(self, watch: Watch) -> bool:
        on_foot = not self.homes.isdisjoint(self.floor.areas_in(watch.shape))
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
    ranges: dict[Site, Range] = {}
    fired, left_by_passage, changed = set[Watch](), set[Site](), set(sites)
    while changed:
        ranges |= {s: _range(s, arrivals[s], opened[s]) for s in sites if s in changed}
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
    return Roaming(ranges, fired)


def _range(site: Site, arrivals: set[Point], opened: set[str]) -> Range:
    floor = floor_ever_free(site.plan, site.document.rat.radius, opened)
    parts = map(floor.part_at, arrivals)
    return Range(floor, frozenset(arrivals), frozenset(part for part in parts if part is not None))


def _fires(watch: Watch, reached: Range, has_exit: bool) -> bool:
    if not (reached.arrivals and reached.enters(watch)):
        return False
    return watch.trigger.when != "leave" or has_exit or reached.walks_out_of(watch)
