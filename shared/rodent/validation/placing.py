"""Finds room for the entry points and zones that repairs add or move."""

import math
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rodent.geometry.reach import Shapes
from rodent.schemas import Point, limits
from rodent.validation.findings import MOST_SEARCHES, tidy, unused_id
from rodent.validation.protocol import Watch
from rodent.validation.site import Site
from rodent.validation.subject import Subject

_INSET_CM = 0.2


class NoRepair(Exception):
    """Its words say why, in a sentence or two."""


class Placer:
    """Remembers what it has placed, so that one rule's repairs can all be made together."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.radius, self._searches = subject, subject.document.rat.radius, 0
        self._zones: dict[Site, list[BaseGeometry]] = {site: [] for site in subject.sites}
        self._landings = {site: site.landings for site in subject.sites}
        self._names = {site: {e.id for e in site.arena.entry_points} for site in subject.sites}

    def begin(self) -> None:
        """Count one more repair that needs a search of the floor."""
        self._searches += 1
        if not self.subject.knows("rat"):
            raise NoRepair("No repair is offered until the rat's errors are mended.")
        if self._searches > MOST_SEARCHES:
            raise NoRepair("A repair is offered once those above are mended.")

    def clear_spot(self, site: Site, near: Point, parts: Shapes) -> Point | None:
        """Return a spot on these parts of the floor at which an arrival sets off no passage."""
        places = [
            watch.shape for watch in self.subject.exits[site] if watch.trigger.when != "leave"
        ]
        taken = shapely.union_all([*places, *self._zones[site]])
        for margin in (self.radius, 0.0):
            room = shapely.difference(parts, taken.buffer(margin + _INSET_CM))
            if spot := site.shut_floor.nearest_spot(near, room):
                return spot
        return None

    def part_under(self, site: Site, point: Point) -> Shapes:
        """Return the floor that the rat can walk to from a point, with every door closed."""
        part = site.shut_floor.part_at(point)
        return site.shut_floor.parts[[] if part is None else [part]]

    def entry_point(self, site: Site, stem: str, near: Point | Watch) -> dict[str, Any]:
        """Return a new entry point by a spot, or by a trigger's place and facing away from it."""
        if sum(map(len, self._names.values())) >= limits.ENTRY_POINTS:
            raise NoRepair(f"No entry point can be added: the limit is {limits.ENTRY_POINTS}.")
        middle = _middle_of(near) if isinstance(near, Watch) else near
        spot = self.clear_spot(site, middle, self.part_under(site, middle))
        if spot is None:
            raise NoRepair(
                f"No entry point can be added: arena '{site.arena.id}' has no free floor there "
                "that is clear of passages."
            )
        self._landings[site].append(spot)
        self._names[site].add(name := unused_id(stem, self._names[site]))
        made: dict[str, Any] = {"id": name, "position": [*map(tidy, spot)]}
        if isinstance(near, Watch) and not near.holds(spot):
            away = math.atan2(spot[1] - middle[1], spot[0] - middle[0])
            made["heading"] = round(math.degrees(away)) % 360
        return made

    def zone(self, site: Site, near: Point) -> dict[str, Any]:
        """Return a new zone, clear of arrivals and passages, and out of the way by a wall."""
        rims = shapely.boundary(shapely.buffer(self.part_under(site, near), -_INSET_CM))
        places = [watch.shape for watch in self.subject.exits[site]] + self._zones[site]
        taken = shapely.union_all([*places, shapely.MultiPoint(self._landings[site])])
        for margin in (2 * self.radius, self.radius / 2):
            room = shapely.union_all(rims).difference(
                taken.buffer(self.radius + margin + _INSET_CM)
            )
            if not room.is_empty:
                way = shapely.shortest_line(room, shapely.Point(near))
                x, z = np.round(way.coords[0], 1).tolist()
                self._zones[site].append(shapely.Point(x, z).buffer(self.radius))
                return {"arena": site.arena.id, "circle": [*map(tidy, (x, z, self.radius))]}
        raise NoRepair(
            f"No zone can be added: arena '{site.arena.id}' has no free floor there that is "
            "clear of entry points and other passages."
        )


def _middle_of(watch: Watch) -> Point:
    x, z = (watch.ground or watch.shape).point_on_surface().coords[0]
    return x, z
