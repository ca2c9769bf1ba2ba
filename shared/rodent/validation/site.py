"""One arena of the document that the rules judge."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rodent.geometry import Box, Plan, plan_of
from rodent.geometry.reach import FreeFloor, floor_at_start, free_floor
from rodent.geometry.solids import wall_box
from rodent.schemas import Arena, Document, Door, EntryPoint, Point, Region, Wall
from rodent.schemas.diagnostics import Patch, Path
from rodent.schemas.faults import spell_path
from rodent.validation.findings import Finding, put, value_at
from rodent.validation.structure.uses import uses_of_names


@dataclass(eq=False)
class Site:
    """An arena, or the sound part of one, and where its objects stand in the raw data."""

    document: Document
    data: Any
    arena: Arena
    path: Path
    paths: dict[str, list[Path]]
    doubts: frozenset[str]
    """As a subject's, without what was left out of other arenas."""

    def knows(self, *parts: str) -> bool:
        return self.doubts.isdisjoint(parts)

    @property
    def whole(self) -> bool:
        """Whether nothing was left out that could change where the rat can walk."""
        return self.knows("rat", "region", "wall", "door", "bridge")

    @functools.cached_property
    def plan(self) -> Plan:
        return plan_of(self.arena)

    def regions(self) -> Iterator[tuple[Path, Region]]:
        return zip(self.paths["region"], self.arena.regions, strict=True)

    def walls(self) -> Iterator[tuple[Path, Wall]]:
        return zip(self.paths["wall"], self.arena.walls, strict=True)

    def entry_points(self) -> Iterator[tuple[Path, EntryPoint]]:
        return zip(self.paths["entry point"], self.arena.entry_points, strict=True)

    @functools.cached_property
    def doors(self) -> list[tuple[Path, Door, Box]]:
        """Each door with its path and its whole wall."""
        walls = {wall.id: wall for wall in self.arena.walls}
        doors = zip(self.paths["door"], self.arena.doors, strict=True)
        return [(path, door, wall_box(walls[door.wall])) for path, door in doors]

    @functools.cached_property
    def named_regions(self) -> set[str]:
        """The ids of the regions that anything in the document names."""
        return {use.name for use in uses_of_names(self.data) if use.kind == "region"}

    @functools.cached_property
    def open_floor(self) -> FreeFloor:
        """The free floor with every door open."""
        return free_floor(self.plan, self.document.rat.radius, frozenset())

    @functools.cached_property
    def shut_floor(self) -> FreeFloor:
        """The free floor with every door closed, on which the rat may arrive at any time."""
        return free_floor(self.plan, self.document.rat.radius, frozenset(self.plan.working_doors))

    @property
    def is_first(self) -> bool:
        return self.arena is self.document.arena

    @property
    def landings(self) -> list[Point]:
        """Everywhere that the rat may be put down."""
        start = [self.document.rat.start] if self.is_first else []
        return [*start, *(entry.position for entry in self.arena.entry_points)]

    @functools.cached_property
    def start(self) -> Point | None:
        """The start if the body fits there, else the nearest spot where it does, if any."""
        rat = self.document.rat
        return floor_at_start(self.plan, rat.radius).settle(rat.start) if self.is_first else None

    def room_for(self, field: str) -> Patch:
        """Return what must come before an addition to a list that the arena may leave out."""
        return [] if field in value_at(self.data, self.path) else [put((*self.path, field), [])]

    def spell(self, field: str) -> str:
        """Write one of its fields as a message names it."""
        return spell_path((*self.path, field), self.data)

    def named_in(self, finding: Finding) -> Finding:
        """Return a finding that says which arena it is in, if there are several."""
        if not self.document.arenas:
            return finding
        return finding._replace(message=f"Arena '{self.arena.id}': {finding.message}")
