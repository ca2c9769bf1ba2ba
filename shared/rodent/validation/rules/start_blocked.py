"""A start where the body does not fit."""

from collections.abc import Iterator

import numpy as np
import shapely

from rodent.geometry import Solid
from rodent.geometry.reach import floor_at_start
from rodent.geometry.zones import first_zone_at
from rodent.schemas import Point
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.subject import Subject

CODE = Code(
    "start-blocked",
    "error",
    "geometry",
    "The body starts off the floor, or overlapping a wall, a closed door or an edge.",
    "Moves it to the nearest free spot. Safe if it only steps back, within its region.",
)
# If one of these was left out, the solid may not really be there.
_COULD_REMOVE = {"outer": (), "door": (), "wall": ("door",), "edge": ("region", "bridge")}


def check(subject: Subject) -> Iterator[Finding]:
    rat, plan = subject.document.rat, subject.plan
    floor = floor_at_start(plan, rat.radius)
    if not subject.knows("rat") or floor.holds(rat.start):
        return
    number, distance = floor.nearest_solid(rat.start)
    solid, outside = plan.solids[number], plan.floor.distance(shapely.Point(rat.start))
    if not outside and not subject.knows(*_COULD_REMOVE[solid.kind]):
        return
    if outside:
        trouble = f"{cm(outside)} off the floor"
    else:
        trouble = f"where its body overlaps {_name(solid)} by {cm(rat.radius - distance)}"
    fix, advice = None, "It fits nowhere in this arena: make it smaller, or clear some floor."
    if subject.start:
        spot = [*map(tidy, subject.start)]
        safe = subject.whole and _steps_back(subject, subject.start)
        fix = Fix(f"Start at {spot}", safe, [put(("rat", "start"), spot)])
        advice = "Move rat.start."
    related = tuple(name for name in (solid.door, solid.wall) if name and not outside)
    message = f"The rat starts at {[*map(tidy, rat.start)]}, {trouble}. {advice}"
    yield Finding(("rat", "start"), message, related, fix)


def _steps_back(subject: Subject, spot: Point) -> bool:
    """Whether a spot is close to the start, in the same region, with nothing between them."""
    rat, plan = subject.document.rat, subject.plan
    step = shapely.LineString([rat.start, spot])
    before, after = first_zone_at(plan.zones, np.array([rat.start, spot]))
    crossed = floor_at_start(plan, rat.radius).tree.query(step, "intersects")
    return bool(step.length <= 1.5 * rat.radius and before == after and not len(crossed))


def _name(solid: Solid) -> str:
    return {
        "outer": "the outer wall",
        "edge": "the edge of a raised region or ramp",
        "wall": f"wall '{solid.wall}'",
        "door": f"the closed door '{solid.door}'",
    }[solid.kind]
