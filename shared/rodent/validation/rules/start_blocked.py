"""A start where the body does not fit."""

import math
from collections.abc import Iterator

import shapely

from rodent.geometry import Solid
from rodent.geometry.reach import floor_at_start
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.subject import Subject

CODE = Code(
    "start-blocked",
    "error",
    "geometry",
    "The body starts off the floor, or overlapping a wall, a closed door or an edge.",
    "Moves it to the nearest free spot. Safe if it only steps back from what it overlaps.",
)


def check(subject: Subject) -> Iterator[Finding]:
    rat, plan = subject.document.rat, subject.plan
    floor = floor_at_start(plan, rat.radius)
    if not subject.has_rat or floor.holds(rat.start):
        return
    number, distance = floor.nearest_solid(rat.start)
    solid, outside = plan.solids[number], plan.floor.distance(shapely.Point(rat.start))
    if not outside and solid.kind != "outer" and not subject.whole:
        return  # a door or a ramp that was left out might stand there
    if outside:
        trouble = f"{cm(outside)} off the floor"
    else:
        trouble = f"where its body overlaps {_name(solid)} by {cm(rat.radius - distance)}"
    fix, advice = None, "It fits nowhere in this arena: make it smaller, or clear some floor."
    if subject.start:
        spot = [*map(tidy, subject.start)]
        safe = not outside and distance > 0 and math.dist(spot, rat.start) <= 1.5 * rat.radius
        fix, advice = (
            Fix(f"Start at {spot}", safe, [put(("rat", "start"), spot)]),
            "Move rat.start.",
        )
    related = tuple(name for name in (solid.door, solid.wall) if name and not outside)
    message = f"The rat starts at {[*map(tidy, rat.start)]}, {trouble}. {advice}"
    yield Finding(("rat", "start"), message, related, fix)


def _name(solid: Solid) -> str:
    return {
        "outer": "the outer wall",
        "edge": "the edge of a raised region or ramp",
        "wall": f"wall '{solid.wall}'",
        "door": f"the closed door '{solid.door}'",
    }[solid.kind]
