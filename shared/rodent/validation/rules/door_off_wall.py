"""A door that is not on the wall that it names."""

import math
from collections.abc import Iterator

from rodent.geometry import Box
from rodent.geometry.relief import SEAM_CM
from rodent.geometry.solids import doorway_span
from rodent.schemas import Door
from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

FURTHEST_CM = 2.0
CODE = Code(
    "door-off-wall",
    "error",
    "geometry",
    f"A door is over {FURTHEST_CM:g} cm from the wall that it names.",
    "Snaps it on. Safe if the opening stays the same and it moves by at most its own width.",
)


def distance_from_wall(wall: Box, door: Door) -> float:
    """Return the distance from a door's position to the nearest point of the wall's body."""
    across = wall._replace(axis=(-wall.axis[1], wall.axis[0])).offset_along(door.position)
    beyond_end = abs(wall.offset_along(door.position)) - wall.half_length
    return round(math.hypot(max(beyond_end, 0), max(abs(across) - wall.half_width, 0)), 9)


def snapped(wall: Box, door: Door) -> list[float]:
    """Return the nearest position on the centre line at which the whole door fits."""
    room = max(wall.half_length - door.width / 2, 0)
    return [*map(tidy, wall.at(min(max(wall.offset_along(door.position), -room), room)))]


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    for path, door, wall in site.doors:
        distance = distance_from_wall(wall, door)
        if distance > FURTHEST_CM:
            place, position = (*path, "position"), snapped(wall, door)
            low, high = doorway_span(wall, door)
            same_opening = high - low > door.width - SEAM_CM
            safe = same_opening and math.dist(position, door.position) <= door.width
            yield Finding(
                place,
                f"Door '{door.id}' is {cm(distance)} from wall '{door.wall}'; the limit is "
                f"{cm(FURTHEST_CM)}. Move it onto that wall, or name the wall that it is on.",
                (door.id, door.wall),
                Fix(f"Snap it onto the wall, at {position}", safe, [put(place, position)]),
            )
