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
    for site, access in subject.accesses.items():
        for path, region in site.regions():
            share = access.reachable_share(region.id)
            if 0 < share < ENOUGH - 1e-6:
                lost = min(1 - share, 0.99)  # never rounded up to all of it
                trouble = f"{lost:.0%} of the open floor of region '{region.id}' cannot be reached"
                openings = access.way_into(access.open_floor[region.id], ENOUGH - 1e-6)
                yield site.named_in(sealed(site, path, region.id, region, trouble, openings))
