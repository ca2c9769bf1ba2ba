"""The document that the rules judge, with the geometry that they share."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rodent.geometry import Box, Plan, plan_of
from rodent.geometry.reach import floor_at_start
from rodent.geometry.solids import wall_box
from rodent.schemas import Document, Door, Point, Region, Source, Wall
from rodent.schemas.diagnostics import Path
from rodent.validation.access import Access, access_from


@dataclass
class Subject:
    """A document, or the sound part of one, and where its objects stand in the raw data."""

    document: Document
    data: Any
    paths: dict[str, list[Path]]
    doubts: frozenset[str] = frozenset()
    """The kinds of object of which some were left out, and the sections that were not read."""

    def knows(self, *parts: str) -> bool:
        return self.doubts.isdisjoint(parts)

    @property
    def whole(self) -> bool:
        """Whether nothing was left out that could change where the rat can go."""
        return self.knows("rat", "region", "wall", "door", "bridge")

    @functools.cached_property
    def plan(self) -> Plan:
        return plan_of(self.document.arena)

    def regions(self) -> Iterator[tuple[Path, Region]]:
        return zip(self.paths["region"], self.document.arena.regions, strict=True)

    def walls(self) -> Iterator[tuple[Path, Wall]]:
        return zip(self.paths["wall"], self.document.arena.walls, strict=True)

    def sources(self) -> Iterator[tuple[Path, Source]]:
        return zip(self.paths["source"], self.document.stimuli, strict=True)

    @functools.cached_property
    def doors(self) -> list[tuple[Path, Door, Box]]:
        """Each door with its path and its whole wall."""
        walls = {wall.id: wall for wall in self.document.arena.walls}
        doors = zip(self.paths["door"], self.document.arena.doors, strict=True)
        return [(path, door, wall_box(walls[door.wall])) for path, door in doors]

    @functools.cached_property
    def start(self) -> Point | None:
        """The start if the body fits there, else the nearest spot where it does, if any."""
        rat = self.document.rat
        floor = floor_at_start(self.plan, rat.radius)
        return rat.start if floor.holds(rat.start) else floor.nearest_spot(rat.start)

    @functools.cached_property
    def access(self) -> Access | None:
        """What the rat can reach, or None where faults leave that in doubt."""
        if not self.whole or self.start is None:
            return None
        return access_from(self.plan, self.document.rat.radius, self.start)
