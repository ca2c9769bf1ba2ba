"""A document's compiled geometry, as plain numbers to draw."""

from rodent.errors import InvalidExperiment
from rodent.geometry.shapes import region_corners
from rodent.schemas.definitions import definitions_of
from rodent.schemas.messages import Area, Geometry, Inspection, JsonObject, RegionShape, SolidShape
from rodent.validation import check_content, check_data, reach_by_arena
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


def geometry_of(data: JsonObject, arena: str | None = None) -> Geometry:
    """Geometric errors do not stop it, so that an arena can be drawn while it is being mended."""
    checked = check_data(data)
    subject = checked.subject
    if subject is None:
        raise InvalidExperiment(checked.report.diagnostics)
    plan = subject.site(arena).plan
    refuse_tangles(plan)
    reachable, unreachable = _reach(subject)[plan.arena.id]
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
        floor=plan.arena.corners,
        solids=solids,
        regions=regions,
        patches=patches_of(plan),
        roofs=roofs_of(plan),
        reachable=reachable,
        unreachable=unreachable,
    )


def inspect(content: bytes) -> Inspection:
    report, _, source, subject = check_content(content)
    definitions = definitions_of(subject.document) if subject else {}
    if subject is None or any(found.category in _UNREADABLE for found in report.errors):
        text = source.text if source else None
        return Inspection(
            report=report, document=None, text=text, unreachable=[], definitions=definitions
        )
    sealed = {arena: unreachable for arena, (_, unreachable) in _reach(subject).items()}
    return Inspection(
        report=report,
        document=subject.document.to_dict(),
        unreachable=sealed[subject.document.arena.id],
        unreachable_by_arena=sealed,
        definitions=definitions,
    )


def _reach(subject: Subject) -> dict[str, tuple[Area, Area]]:
    """Return for each arena the floor that the rat can reach, and the free floor that it cannot."""
    known = {name: (rings_of(a), rings_of(b)) for name, (a, b) in reach_by_arena(subject).items()}
    return {site.arena.id: known.get(site.arena.id, ([], [])) for site in subject.sites}
