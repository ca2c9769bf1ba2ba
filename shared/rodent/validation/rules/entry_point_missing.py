"""A passage that leads to an entry point which is not there."""

import re
from collections.abc import Iterator

import shapely

from rodent.errors import shorten
from rodent.schemas import UNASSIGNED, Point
from rodent.schemas.base import READOUT
from rodent.validation.findings import Code, Finding, Fix, put
from rodent.validation.placing import NoRepair, Placer
from rodent.validation.protocol import Passage, Watch
from rodent.validation.structure.spelling import is_slip
from rodent.validation.subject import Subject

CODE = Code(
    "entry-point-missing",
    "error",
    "broken-passage",
    "A passage names no entry point that its arena has.",
    "Creates it, and aims the passage at it. Unsafe. A slip in the name is put right, which is "
    "safe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    placer, made = Placer(subject), dict[tuple[str, str], Fix]()
    for passage in subject.passages:
        if passage.entry or not passage.target.knows("entry point"):
            continue
        arena, name = passage.destination
        try:
            fix = _reaim(subject, passage) or _create(placer, passage, made)
            advice = "Add it, or name one that exists."
        except NoRepair as why:
            fix, advice = None, str(why)
        yield Finding(
            (*passage.path, "entry_point"),
            f"{passage.name} leads to the entry point {shorten(name)}, which arena '{arena}' does "
            f"not have. {advice}",
            (passage.trigger.id, name),
            fix,
        )


def _reaim(subject: Subject, passage: Passage) -> Fix | None:
    """Aim it at an entry point that was plainly meant."""
    name = passage.action.entry_point
    holders = [s.arena.id for s in subject.sites if any(e.id == name for e in s.arena.entry_points)]
    if len(holders) == 1 and passage.action.arena is None:
        patch = [put((*passage.path, "arena"), holders[0])]
        return Fix(f"Aim it at '{name}' in arena '{holders[0]}'", False, patch)
    slips = [e.id for e in passage.target.arena.entry_points if is_slip(name, e.id)]
    if len(slips) == 1:
        return Fix(
            f"Use '{slips[0]}'", not holders, [put((*passage.path, "entry_point"), slips[0])]
        )
    return None


def _create(placer: Placer, passage: Passage, made: dict[tuple[str, str], Fix]) -> Fix:
    """Passages that name the same entry point get the same new one."""
    site, name = passage.target, passage.action.entry_point
    if passage.destination not in made:
        placer.begin()
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")
        stem = stem if stem not in ("", UNASSIGNED, READOUT) else "entry"
        entry = placer.entry_point(site, stem, _landmark(placer.subject, passage))
        patch = [*site.room_for("entry_points"), put((*site.path, "entry_points", "-"), entry)]
        if entry["id"] != name:
            alike = (p for p in placer.subject.passages if p.destination == passage.destination)
            patch += [put((*other.path, "entry_point"), entry["id"]) for other in alike]
        title = f"Create '{entry['id']}' at {entry['position']} in arena '{site.arena.id}'"
        made[passage.destination] = Fix(title, False, patch)
    return made[passage.destination]


def _landmark(subject: Subject, passage: Passage) -> Point | Watch:
    """Return the way back if there is one, else the start, else the middle of the most floor."""
    site = passage.target
    for other in subject.pairs.get(passage.action.pair or "", ()):
        if other.watch is not passage.watch and other.watch.site is site:
            return other.watch
    if site.start:
        return site.start
    roomiest = max(site.shut_floor.parts, key=shapely.area, default=site.plan.floor)
    x, z = roomiest.point_on_surface().coords[0]
    return x, z
