"""A start where the body does not fit."""

from collections.abc import Iterator

import numpy as np
import shapely

from rodent.geometry import Solid
from rodent.geometry.reach import FreeFloor, floor_at_start
from rodent.geometry.zones import first_zone_at
from rodent.schemas import Point
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.site import Site
from rodent.validation.subject import Subject

CODE = Code(
    "start-blocked",
    "error",
    "geometry",
    "The body starts off the floor, or overlapping a wall, a closed door or an edge.",
    "Moves it to the nearest free spot. Safe if it only steps back, within its region.",
)
FITS_NOWHERE = "It fits nowhere in this arena: make it smaller, or clear some floor."
# If one of these was left out, the solid may not really be there.
_COULD_REMOVE = {"outer": (), "door": (), "wall": ("door",), "edge": ("region", "bridge")}


def check(subject: Subject) -> Iterator[Finding]:
    rat, site = subject.document.rat, subject.sites[0]
    floor = floor_at_start(site.plan, rat.radius)
    if not (blockage := blockage_at(site, floor, rat.start)):
        return
    trouble, related = blockage
    fix, advice = None, FITS_NOWHERE
    if site.start:
        spot = [*map(tidy, site.start)]
        safe = steps_back(subject, site, floor, rat.start, site.start)
        fix = Fix(f"Start at {spot}", safe, [put(("rat", "start"), spot)])
        advice = "Move rat.start."
    message = f"The rat starts at {[*map(tidy, rat.start)]}, {trouble}. {advice}"
    yield Finding(("rat", "start"), message, related, fix)


def blockage_at(site: Site, floor: FreeFloor, point: Point) -> tuple[str, tuple[str, ...]] | None:
    """Return why the body certainly does not fit at a point, and the ids of what is in the way."""
    if not site.knows("rat") or floor.holds(point):
        return None
    if outside := site.plan.floor.distance(shapely.Point(point)):
        return f"{cm(outside)} off the floor", ()
    number, distance = floor.nearest_solid(point)
    solid = site.plan.solids[number]
    if not site.knows(*_COULD_REMOVE[solid.kind]):
        return None
    trouble = f"where its body overlaps {_name(solid)} by {cm(floor.radius - distance)}"
    return trouble, tuple(name for name in (solid.door, solid.wall) if name)


def steps_back(subject: Subject, site: Site, floor: FreeFloor, point: Point, spot: Point) -> bool:
    """Whether a spot is close to a point, in the same region and zones, with nothing between."""
    step = shapely.LineString([point, spot])
    before, after = first_zone_at(site.plan.zones, np.array([point, spot]))
    watches = (watch for watch in subject.watches if watch.site is site)
    return bool(
        subject.whole
        and step.length <= 1.5 * floor.radius
        and before == after
        and not len(floor.tree.query(step, "intersects"))
        and all(watch.holds(point) == watch.holds(spot) for watch in watches)
    )


def _name(solid: Solid) -> str:
    return {
        "outer": "the outer wall",
        "edge": "the edge of a raised region or ramp",
        "wall": f"wall '{solid.wall}'",
        "door": f"the closed door '{solid.door}'",
    }[solid.kind]
