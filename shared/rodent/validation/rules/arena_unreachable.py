"""An arena that the rat never gets to."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code(
    "arena-unreachable",
    "warning",
    "reachability",
    "No passage that the rat can take leads to an arena. Its regions are then not listed.",
)


def check(subject: Subject) -> Iterator[Finding]:
    for site in subject.sites if subject.roaming else ():
        if site in subject.accesses:
            continue
        ways = (p.trigger.id for p in subject.passages if p.target is site is not p.origin)
        triggers = list(dict.fromkeys(ways))
        trouble = "no passage leads to it. Only you can say from where: add one"
        if triggers:
            named = ", ".join(map(repr, triggers[:5])) + ", ..." * (len(triggers) > 5)
            trouble = f"each passage to it ({named}) is disabled or out of reach. Mend that first"
        message = f"Arena '{site.arena.id}' cannot be reached: {trouble}."
        yield Finding((*site.path, "id"), message, (site.arena.id, *triggers))
