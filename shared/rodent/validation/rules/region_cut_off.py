"""A region of which the rat can reach only a small part."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.rules import region_unreachable
from rodent.validation.rules.region_unreachable import ENOUGH, sealed
from rodent.validation.subject import Subject

CODE = Code(
    "region-cut-off",
    "warning",
    "reachability",
    "Over half of a region's open floor cannot be reached.",
    region_unreachable.CODE.repair,
)


def check(subject: Subject) -> Iterator[Finding]:
    access = subject.access
    if access is None:
        return
    for path, region in subject.regions():
        share = access.reachable_share(region.id)
        if 0 < share < ENOUGH - 1e-6:
            lost = min(1 - share, 0.99)  # never rounded up to all of it
            trouble = f"{lost:.0%} of the open floor of region '{region.id}' cannot be reached"
            yield sealed(subject, path, region, trouble, access.way_into(region.id, ENOUGH - 1e-6))
