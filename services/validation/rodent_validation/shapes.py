"""A document's compiled geometry, as plain numbers to draw."""

import shapely

from rodent.errors import InvalidExperiment
from rodent.geometry.reach import floor_ever_free, reachable_floor
from rodent.geometry.shapes import region_corners
from rodent.geometry.solids import outline_corners
from rodent.schemas.messages import Area, Geometry, Inspection, JsonObject, RegionShape, SolidShape
from rodent.validation import check_content, check_data
from rodent.validation.subject import Subject
from rodent_validation.floors import (
    height_on,
    middle_of,
    patches_of,
    refuse_tangles,
    rings_of,
    roofs_of,
)

_UNREADABLE = ("syntax", "structure", "reference")


def geometry_of(data: JsonObject) -> Geometry:
    """Geometric errors do not stop it, so that an arena can be drawn while it is being mended."""
    checked = check_data(data)
    subject = checked.subject
    if subject is None:
        raise InvalidExperiment(checked.report.diagnostics)
    refuse_tangles(subject.plan)
    plan, (reachable, unreachable) = subject.plan, _reach(subject)
    regions = []
    for zone in reversed(plan.zones):
        corners, surface = region_corners(zone.region), plan.surfaces.get(zone.region.id)
        heights = surface and [height_on(surface, corner) for corner in corners]
        middle = middle_of(plan.territories[zone.region.id])
        regions.append(
            RegionShape(id=zone.region.id, corners=corners, heights=heights, middle=middle)
        )
    solids = [
        SolidShape(
            corners=solid.box.corners(), **{k: v for k, v in solid._asdict().items() if k != "box"}
        )
        for solid in plan.solids
    ]
    return Geometry(
        floor=outline_corners(plan.arena),
        solids=solids,
        regions=regions,
        patches=patches_of(plan),
        roofs=roofs_of(plan),
        reachable=reachable,
        unreachable=unreachable,
    )


def inspect(content: bytes) -> Inspection:
    report, _, source, subject = check_content(content)
    if subject is None or any(found.category in _UNREADABLE for found in report.errors):
        text = source.text if source else None
        return Inspection(report=report, document=None, text=text, unreachable=[])
    _, unreachable = _reach(subject)
    return Inspection(report=report, document=subject.document.to_dict(), unreachable=unreachable)


def _reach(subject: Subject) -> tuple[Area, Area]:
    """Return the floor that the rat can reach, and the free floor that it cannot."""
    if not (subject.whole and subject.start):
        return [], []
    plan, radius = subject.plan, subject.document.rat.radius
    reachable = reachable_floor(plan, radius, subject.start)
    free = shapely.MultiPolygon(list(floor_ever_free(plan, radius).parts))
    return rings_of(reachable), rings_of(free.difference(reachable))
