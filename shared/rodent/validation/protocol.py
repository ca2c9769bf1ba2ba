"""Triggers as the rules see them: each in its arena, with the passages that it holds."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import shapely
from shapely.geometry.base import BaseGeometry

from rodent.geometry.reach import TOUCHING_CM, FreeFloor
from rodent.geometry.shapes import region_corners
from rodent.schemas import Action, EntryPoint, Point, Trigger
from rodent.schemas.arena import Shape
from rodent.schemas.diagnostics import Path
from rodent.schemas.triggers import PassageAction
from rodent.validation.site import Site


@dataclass(eq=False)
class Watch:
    """A trigger, and the place that it watches."""

    path: Path
    trigger: Trigger
    action_paths: list[Path]
    place: Shape
    site: Site
    sites: dict[str, Site]
    _parts: dict[FreeFloor, set[int]] = field(default_factory=dict, init=False)

    def actions(self) -> Iterator[tuple[Path, Action]]:
        return zip(self.action_paths, self.trigger.actions, strict=True)

    @functools.cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(region_corners(self.place))

    def parts_of(self, floor: FreeFloor) -> set[int]:
        """Return the parts of a free floor that it lies on."""
        if floor not in self._parts:
            self._parts[floor] = set(floor.areas_in(self.shape))
        return self._parts[floor]

    @property
    def parts(self) -> set[int]:
        """The parts of its arena's open floor that it lies on."""
        return self.parts_of(self.site.open_floor)

    @functools.cached_property
    def ground(self) -> BaseGeometry:
        """Where in its place the rat's centre can be, short of any place that only adjoins it."""
        floor = shapely.MultiPolygon(list(self.site.open_floor.parts[sorted(self.parts)]))
        return self.shape.intersection(floor).buffer(-TOUCHING_CM)

    def holds(self, point: Point) -> bool:
        if circle := self.place.circle:
            return math.dist(point, circle[:2]) <= circle[2]
        return bool(shapely.intersects_xy(self.shape, *point))

    def steps(self, seconds: float | None) -> int:
        return round((seconds or 0) / self.site.document.simulation.dt)

    @functools.cached_property
    def passages(self) -> list["Passage"]:
        """In the order in which they are taken."""
        listed = [(p, action) for p, action in self.actions() if isinstance(action, PassageAction)]
        found: list[Passage] = []
        for path, action in sorted(listed, key=lambda entry: self.steps(entry[1].delay_s)):
            target = self.sites[action.arena] if action.arena else self.site
            entries = (e for e in target.arena.entry_points if e.id == action.entry_point)
            delay = self.steps(action.delay_s)
            previous = next((p for p in reversed(found) if p.delay < delay), None)
            found.append(Passage(path, action, self, delay, previous, target, next(entries, None)))
        return found


@dataclass(eq=False)
class Passage:
    path: Path
    action: PassageAction
    watch: Watch
    delay: int
    previous: "Passage | None"
    """The one in its list that has already moved the rat."""
    target: Site
    entry: EntryPoint | None
    """None if the target has none of that name."""

    @property
    def trigger(self) -> Trigger:
        return self.watch.trigger

    @property
    def origin(self) -> Site:
        return self.previous.target if self.previous else self.watch.site

    @property
    def destination(self) -> tuple[str, str]:
        return self.target.arena.id, self.action.entry_point

    @property
    def name(self) -> str:
        """As a sentence begins with it."""
        return f"The passage of trigger '{self.trigger.id}'"

    def leads_back(self, other: "Passage") -> bool:
        """Whether it goes from where another arrives to the floor that the other sets out from."""
        if self is other or self.origin is not other.target or self.target is not other.origin:
            return False
        floor = self.target.open_floor
        if other.previous or not (self.entry and floor.holds(self.entry.position)):
            return True
        return not other.watch.parts or floor.part_at(self.entry.position) in other.watch.parts
