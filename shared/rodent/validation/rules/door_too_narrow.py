"""A doorway that the rat does not fit through."""

from collections.abc import Iterator

from rodent.geometry.reach import TOUCHING_CM
from rodent.geometry.solids import doorway_span
from rodent.validation.access import DOORWAY_RADII
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.rules.door_off_wall import snapped
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

CODE = Code(
    "door-too-narrow",
    "warning",
    "geometry",
    "A doorway, or the part of it that is on its wall, is no wider than the rat.",
    "Widens it to twice the rat's width, if the wall allows. Unsafe.",
)


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    radius = site.document.rat.radius
    body = 2 * radius + TOUCHING_CM
    doors = [entry for entry in site.doors if entry[1].id in site.plan.working_doors]
    for path, door, wall in doors if site.knows("rat") else ():
        low, high = doorway_span(wall, door)
        if high - low > body:
            continue
        fix, width = None, tidy(min(max(DOORWAY_RADII * radius, door.width), 2 * wall.half_length))
        if width > body + 0.01:
            patch = [put((*path, "width"), width)]
            if abs(wall.offset_along(door.position)) + width / 2 > wall.half_length:
                inside = snapped(wall, door.model_copy(update={"width": width}))
                patch.append(put((*path, "position"), inside))
            fix = Fix(f"Widen the doorway to {cm(width)}", False, patch)
        yield Finding(
            (*path, "width"),
            f"Door '{door.id}' opens {cm(high - low)} wide, and the rat, {cm(2 * radius)} across, "
            "does not fit through. Widen it.",
            (door.id, door.wall),
            fix,
        )
