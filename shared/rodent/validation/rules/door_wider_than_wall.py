"""A door that its wall cannot hold."""

import math
from collections.abc import Iterator

from rodent.geometry.relief import SEAM_CM
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.rules.door_off_wall import FURTHEST_CM, distance_from_wall
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

CODE = Code(
    "door-wider-than-wall",
    "error",
    "geometry",
    "A door is wider than its wall is long.",
    "Narrows it to the wall's length. Safe if the opening stays the same.",
)


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    for path, door, wall in site.doors:
        length = 2 * wall.half_length
        if door.width > length + SEAM_CM:
            off_centre = abs(wall.offset_along(door.position))
            spans_it = door.width / 2 >= off_centre + wall.half_length
            patch = [put((*path, "width"), tidy(math.ceil(round(length * 1000, 6)) / 1000))]
            spans_it &= distance_from_wall(wall, door) <= FURTHEST_CM
            if off_centre > 0.001:
                patch.append(put((*path, "position"), [*map(tidy, wall.centre)]))
            yield Finding(
                (*path, "width"),
                f"Door '{door.id}' is {cm(door.width)} wide, but wall '{door.wall}' is only "
                f"{cm(length)} long. Narrow the door.",
                (door.id, door.wall),
                Fix(f"Narrow it to {cm(length)}", spans_it, patch),
            )
