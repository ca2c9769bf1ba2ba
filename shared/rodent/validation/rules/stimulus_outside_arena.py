"""A source that is not over the floor."""

from collections.abc import Iterator

import shapely

from rodent.validation.findings import Code, Finding, Fix, cm, put, tidy
from rodent.validation.subject import Subject

INSET_CM = 1.0
CODE = Code(
    "stimulus-outside-arena",
    "warning",
    "geometry",
    "An enabled source stands outside the floor.",
    f"Moves it {INSET_CM:g} cm inside the nearest edge. Unsafe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    floor = subject.plan.floor
    for path, source in subject.sources():
        if source.enabled and (distance := subject.plan.distance_off_floor(source.position)):
            spot = shapely.Point(source.position)
            way = shapely.shortest_line(floor.buffer(-INSET_CM) or floor, spot)
            inside, place = [*map(tidy, way.coords[0])], (*path, "position")
            yield Finding(
                place,
                f"Source '{source.id}' is {cm(distance)} outside the floor, so little or none of "
                "it may reach the rat. Move it in.",
                (source.id,),
                Fix(f"Move it to {inside}", False, [put(place, inside)]),
            )
