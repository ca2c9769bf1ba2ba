"""A trigger that the rat can never fire."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.protocol import Watch
from rodent.validation.rules import region_unreachable
from rodent.validation.rules.region_unreachable import sealed
from rodent.validation.subject import Subject

CODE = Code(
    "trigger-unreachable",
    "warning",
    "reachability",
    "An enabled trigger's zone is off the floor or out of the reach of the rat's centre, or it "
    "fires on leaving a place that the rat cannot leave.",
    region_unreachable.CODE.repair,
)


def check(subject: Subject) -> Iterator[Finding]:
    for watch in subject.watches:
        if watch.trigger.enabled and (finding := _judge(subject, watch)):
            yield watch.site.named_in(finding._replace(about=watch.path))


def _judge(subject: Subject, watch: Watch) -> Finding | None:
    site, name, zone, roaming = watch.site, watch.trigger.id, watch.trigger.zone, subject.roaming
    path, never = (*watch.path, "zone" if zone else "region"), f"Trigger '{name}' can never fire"
    if zone and site.plan.floor.disjoint(watch.shape):
        return Finding(path, f"{never}: its zone is off the floor. Draw it again.", (name,))
    if not roaming or watch in roaming.fired or site not in subject.accesses:
        return None
    if roaming.ranges[site].enters(watch):
        message = f"{never}: the rat cannot leave its place. Make that smaller."
        return Finding(path, message, (name,))
    if not zone:
        return None  # the region has its own diagnostic
    access = subject.accesses[site]
    if areas := access.floor.areas_in(watch.shape):
        trouble = f"The zone of trigger '{name}' cannot be reached from the start"
        return sealed(site, path, name, zone, trouble, access.way_into(areas, 0))
    message = (
        f"{never}: the rat's centre, which stays {access.radius:g} cm from walls and edges, fits "
        "nowhere in its zone. Draw it further out."
    )
    return Finding(path, message, (name,))
