"""An arrival that sets off a further passage."""

from collections import defaultdict
from collections.abc import Iterator

from rodent.schemas import Point
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import Code, Finding, Fix, put, tidy
from rodent.validation.placing import NoRepair, Placer
from rodent.validation.protocol import Passage, Watch
from rodent.validation.site import Site
from rodent.validation.subject import Subject

CODE = Code(
    "arrival-retriggers",
    "warning",
    "broken-passage",
    "An entry point lies in another passage that fires on `enter` or `stay`, or the jump to it "
    "takes the rat out of one that fires on `leave`.",
    "Moves the entry point clear of those that it lies in. Unsafe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    placer, users = Placer(subject), defaultdict(list)
    for passage in subject.passages:
        if passage.trigger.enabled and passage.entry:
            users[passage.destination].append(passage)
            yield from _leaving(subject, passage, passage.entry.position)
    for site in subject.sites:
        for path, entry in site.entry_points():
            arriving = users[site.arena.id, entry.id]
            around = (w for w in subject.exits[site] if arriving and w.holds(entry.position))
            caught = ((p, w) for w in around for p in arriving if _enters(p, w))
            if not (found := next(caught, None)):
                continue
            place, names = (*path, "position"), [found[1].trigger.id, found[0].trigger.id]
            try:
                fix, advice = _move(placer, site, place, entry.position), "Move it clear."
            except NoRepair as why:
                fix, advice = None, str(why)
            message = (
                f"Entry point '{entry.id}' lies where trigger '{names[0]}' has a passage, so a rat "
                f"that arrives by '{names[1]}' is sent on. {advice}"
            )
            yield site.named_in(Finding(place, message, (entry.id, *dict.fromkeys(names)), fix))


def _enters(passage: Passage, watch: Watch) -> bool:
    """Whether arriving in a trigger's place can fire it. A rat that never left does not enter."""
    if watch.trigger.when == "leave" or (watch is passage.watch and not watch.trigger.repeat):
        return False
    sets_out_inside = passage.watch.site is watch.site and watch.shape.covers(passage.watch.shape)
    return bool(passage.delay or passage.trigger.when == "leave" or not sets_out_inside)


def _leaving(subject: Subject, passage: Passage, arrival: Point) -> Iterator[Finding]:
    if passage.previous or passage.trigger.when == "leave":
        return  # two that fire on leaving one spot are for `passages-overlap`
    for watch in subject.exits[passage.origin]:
        if (
            watch.trigger.when == "leave"
            and watch.passages[0].destination != passage.destination
            and not (passage.target is watch.site and watch.holds(arrival))
            and watch.ground.intersects(passage.watch.ground)
        ):
            yield Finding(
                passage.path,
                f"{passage.name} takes the rat out of the place of trigger '{watch.trigger.id}', "
                "whose passage fires on leaving and sends it on. No repair can tell which is "
                "meant: draw the two places apart.",
                (passage.trigger.id, watch.trigger.id),
            )
            return


def _move(placer: Placer, site: Site, place: Path, position: Point) -> Fix:
    placer.begin()
    spot = placer.clear_spot(site, position, placer.part_under(site, position))
    if spot is None:
        raise NoRepair("It cannot be moved clear: passages cover all the floor around it.")
    return Fix(f"Move it to {[*map(tidy, spot)]}", False, [put(place, [*map(tidy, spot)])])
