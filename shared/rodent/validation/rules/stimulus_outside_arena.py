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
    "An enabled source stands outside its arena's floor.",
    f"Moves it {INSET_CM:g} cm inside the nearest edge. Unsafe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    for path, source in subject.sources():
        site = subject.site(source.arena)
        if source.enabled and (distance := site.plan.distance_off_floor(source.position)):
            floor, spot = site.plan.floor, shapely.Point(source.position)
            way = shapely.shortest_line(floor.buffer(-INSET_CM) or floor, spot)
            inside, place = [*map(tidy, way.coords[0])], (*path, "position")
            finding = Finding(
                place,
                f"Source '{source.id}' is {cm(distance)} outside the floor, so little or none of "
                "it may reach the rat. Move it in.",
                (source.id,),
                Fix(f"Move it to {inside}", False, [put(place, inside)]),
            )
            yield site.named_in(finding)
