"""An entry point where the body does not fit."""

from collections.abc import Iterator

from rodent.schemas import Point
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import Code, Finding, Fix, put, tidy
from rodent.validation.placing import NoRepair, Placer
from rodent.validation.rules.start_blocked import FITS_NOWHERE, blockage_at, steps_back
from rodent.validation.site import Site
from rodent.validation.subject import Subject

CODE = Code(
    "entry-point-blocked",
    "error",
    "broken-passage",
    "A body at an entry point is off the floor, or overlaps a wall, an edge or any door if closed.",
    "Moves it to the nearest free spot that is clear of passages. Safe if it only steps back, "
    "within its region and zones.",
)


def check(subject: Subject) -> Iterator[Finding]:
    placer = Placer(subject)
    for site in subject.sites:
        for path, entry in site.entry_points():
            if not (blockage := blockage_at(site, site.shut_floor, entry.position)):
                continue
            place, (trouble, solids) = (*path, "position"), blockage
            try:
                fix, advice = _move(placer, site, place, entry.position), "Move it."
            except NoRepair as why:
                fix, advice = None, str(why)
            if any(door.id in solids[:-1] for door in site.arena.doors):
                advice = f"Any door may be closed when it arrives. {advice}"
            users = (p.trigger.id for p in subject.passages if p.entry is entry)
            message = (
                f"Entry point '{entry.id}' puts the rat at {[*map(tidy, entry.position)]}, "
                f"{trouble}. {advice}"
            )
            related = (entry.id, *dict.fromkeys(users), *solids)
            yield site.named_in(Finding(place, message, related, fix))


def _move(placer: Placer, site: Site, place: Path, position: Point) -> Fix:
    placer.begin()
    spot = site.shut_floor.nearest_spot(position)
    if spot is None:
        raise NoRepair(FITS_NOWHERE)
    if any(watch.holds(spot) for watch in placer.subject.exits[site]):
        spot = placer.clear_spot(site, spot, placer.part_under(site, spot)) or spot
    safe = steps_back(placer.subject, site, site.shut_floor, position, spot)
    return Fix(f"Move it to {[*map(tidy, spot)]}", safe, [put(place, [*map(tidy, spot)])])
