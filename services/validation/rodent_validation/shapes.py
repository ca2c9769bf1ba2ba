"""A document's compiled geometry, as plain numbers to draw."""

import shapely

from rodent.errors import InvalidExperiment
from rodent.geometry.reach import floor_ever_free, reachable_floor
from rodent.geometry.relief import Surface
from rodent.geometry.shapes import region_corners
from rodent.geometry.solids import outline_corners
from rodent.schemas import Point
from rodent.schemas.messages import Area, Geometry, Inspection, JsonObject, RegionShape, SolidShape
from rodent.validation import check_content, check_data
from rodent.validation.subject import Subject

_UNREADABLE = ("syntax", "structure", "reference")


def geometry_of(data: JsonObject) -> Geometry:
    """Geometric errors do not stop it, so that an arena can be drawn while it is being mended."""
    checked = check_data(data)
    subject = checked.subject
    if subject is None:
        raise InvalidExperiment(checked.report.diagnostics)
    plan, (reachable, unreachable) = subject.plan, _reach(subject)
    regions = []
    for zone in reversed(plan.zones):
        corners, surface = region_corners(zone.region), plan.surfaces.get(zone.region.id)
        heights = surface and [_height(surface, corner) for corner in corners]
        regions.append(RegionShape(id=zone.region.id, corners=corners, heights=heights))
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
    return _rings(reachable), _rings(free.difference(reachable))


def _height(surface: Surface, point: Point) -> float:
    slope = surface.slope
    climbed = 0.5 + slope.offset_along(point) / (2 * slope.half_length) if slope else 0.0
    return surface.low + (surface.high - surface.low) * min(max(climbed, 0.0), 1.0)


def _rings(area: shapely.Geometry) -> Area:
    return [
        [shapely.get_coordinates(ring).round(3).tolist() for ring in shapely.get_rings(part)]
        for part in shapely.get_parts(area)
        if not part.is_empty
    ]
