"""The document that the rules judge, with the geometry that they share."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from rodent.errors import UnknownName
from rodent.schemas import Document, Point, Source
from rodent.schemas.diagnostics import Path
from rodent.validation.access import Access, access_from
from rodent.validation.findings import Finding
from rodent.validation.protocol import Passage, Watch
from rodent.validation.roaming import Roaming, roam
from rodent.validation.site import Site


@dataclass
class Subject:
    """A document, or the sound part of one, and where its objects stand in the raw data."""

    document: Document
    data: Any
    sites: list[Site]
    paths: dict[Path, list[Path]]
    """Of the objects in each list, by the list's own path."""
    doubts: frozenset[str]
    """The kinds of object of which some were left out, and the sections that were not read."""

    def knows(self, *parts: str) -> bool:
        return self.doubts.isdisjoint(parts)

    @property
    def whole(self) -> bool:
        """Whether nothing was left out that could change where the rat can go."""
        walks = all(site.whole for site in self.sites)
        return walks and self.knows("arena", "entry point", "trigger")

    @property
    def start(self) -> Point | None:
        return self.sites[0].start

    def site(self, arena: str | None) -> Site:
        """Return the arena with this id, or for None the first."""
        if arena is not None and arena not in self._by_id:
            raise UnknownName("arena", arena, self._by_id)
        return self.sites[0] if arena is None else self._by_id[arena]

    @functools.cached_property
    def _by_id(self) -> dict[str, Site]:
        return {site.arena.id: site for site in self.sites}

    def sources(self) -> Iterator[tuple[Path, Source]]:
        return zip(self.paths["stimuli",], self.document.stimuli, strict=True)

    @functools.cached_property
    def watches(self) -> list[Watch]:
        found = []
        for path, trigger in zip(self.paths["triggers",], self.document.triggers, strict=True):
            place, arena = self.document.place_of(trigger)
            actions = self.paths[(*path, "actions")]
            found.append(Watch(path, trigger, actions, place, self.site(arena), self._by_id))
        return found

    @functools.cached_property
    def passages(self) -> list[Passage]:
        """Those of every trigger, enabled or not."""
        return [passage for watch in self.watches for passage in watch.passages]

    @functools.cached_property
    def exits(self) -> dict[Site, list[Watch]]:
        """For each arena, its enabled triggers that hold a passage."""
        exits = [watch for watch in self.watches if watch.trigger.enabled and watch.passages]
        return {site: [watch for watch in exits if watch.site is site] for site in self.sites}

    @functools.cached_property
    def pairs(self) -> dict[str, list[Passage]]:
        pairs = defaultdict(list)
        for passage in self.passages:
            if passage.action.pair:
                pairs[passage.action.pair].append(passage)
        return dict(pairs)

    @functools.cached_property
    def roaming(self) -> Roaming | None:
        """What the rat can reach, or None where faults leave that in doubt."""
        return roam(self.sites, self.watches, self.start) if self.whole and self.start else None

    @functools.cached_property
    def accesses(self) -> dict[Site, Access]:
        """For each arena that the rat is known to get to."""
        ranges = self.roaming.ranges if self.roaming else {}
        return {site: access_from(r.floor, r.homes) for site, r in ranges.items() if r.arrivals}


def in_each_arena(
    check: Callable[[Site], Iterator[Finding]],
) -> Callable[[Subject], Iterator[Finding]]:
    """Make the check of one arena into that of a document."""
    return lambda subject: (s.named_in(found) for s in subject.sites for found in check(s))


class Reach(NamedTuple):
    """Where the rat's centre fits, in one arena's coordinates."""

    reachable: BaseGeometry
    unreachable: BaseGeometry


def reach_by_arena(subject: Subject) -> dict[str, Reach]:
    """Return each arena's free floor by its id, or nothing where faults leave reach in doubt."""
    found = {}
    for site, (floor, _, homes) in subject.roaming.ranges.items() if subject.roaming else ():
        found[site.arena.id] = Reach(
            shapely.MultiPolygon([part for n, part in enumerate(floor.parts) if n in homes]),
            shapely.MultiPolygon([part for n, part in enumerate(floor.parts) if n not in homes]),
        )
    return found
