"""A region or a wall that passes the boundary of the floor."""

from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from rodent.geometry import Box
from rodent.geometry.relief import SEAM_CM
from rodent.schemas import Region, Wall, limits
from rodent.schemas.diagnostics import Patch, Path
from rodent.validation.findings import (
    Code,
    Finding,
    Fix,
    cm,
    put,
    remove,
    tidy,
    unused_id,
    value_at,
)
from rodent.validation.rules.door_off_wall import FURTHEST_CM, distance_from_wall
from rodent.validation.subject import Subject

CODE = Code(
    "outside-arena",
    "error",
    "geometry",
    f"A region, or a wall's centre line, passes the boundary by over {SEAM_CM * 10:g} mm.",
    "Trims it. Safe unless a part on the floor, a door or the whole object is lost.",
)


def check(subject: Subject) -> Iterator[Finding]:
    floor = subject.plan.floor
    allowed = floor.buffer(SEAM_CM, join_style="mitre")
    shapely.prepare(allowed)
    shapes = {zone.region.id: zone.shape for zone in subject.plan.zones}
    for path, region in subject.regions():
        if not allowed.covers(shape := shapes[region.id]):
            field = "rect" if region.rect else "circle" if region.circle else "polygon"
            message = _message(f"Region '{region.id}'", shape, floor)
            fix = _trim_region(subject, path, field, region, shape.intersection(floor))
            yield Finding((*path, field), message, (region.id,), fix)
    walls = list(subject.walls())
    lines = [shapely.LineString([wall.start, wall.end]) for _, wall in walls]
    for (path, wall), line, inside in zip(
        walls, lines, shapely.covers(allowed, lines), strict=True
    ):
        if not inside:
            strays = [
                end
                for end in ("start", "end")
                if not allowed.covers(shapely.Point(getattr(wall, end)))
            ]
            place = (*path, strays[0]) if len(strays) == 1 else path
            fix = _trim_wall(subject, path, wall, line.intersection(floor))
            yield Finding(place, _message(f"Wall '{wall.id}'", line, floor), (wall.id,), fix)


def _message(name: str, shape: BaseGeometry, floor: BaseGeometry) -> str:
    outside = shape.difference(floor)
    points = shapely.points(shapely.get_coordinates(outside.segmentize(outside.length / 200)))
    furthest = max(
        shapely.distance(floor, points).max(), floor.distance(outside.point_on_surface())
    )
    return f"{name} passes the edge of the floor by {cm(furthest)}. Trim it, or enlarge the arena."


def _corners(shape: BaseGeometry) -> list[list[float]]:
    return [[tidy(x), tidy(z)] for x, z in shapely.get_coordinates(shape).tolist()]


def _trim_region(
    subject: Subject, path: Path, field: str, region: Region, inside: BaseGeometry
) -> Fix | None:
    parts = shapely.get_parts(shapely.set_precision(inside.buffer(0), 0.001))
    parts = sorted((part for part in parts if part.area > SEAM_CM**2), key=lambda part: part.area)
    if not parts:
        document = subject.document
        in_use = region.id in {document.treatment.chamber, *subject.plan.bridge_regions}
        return None if in_use else Fix("Remove it", False, [remove(path)])
    kept = parts[-1].simplify(0)
    left, top, right, bottom = kept.bounds
    if kept.area >= (right - left) * (bottom - top) - 1e-6:
        shape, value = "rect", [*map(tidy, (left, top, right - left, bottom - top))]
    else:
        shape, value = "polygon", _corners(kept.exterior)[:-1]  # type: ignore[assignment]
    if len(value) > limits.POLYGON_CORNERS:
        return None
    stale = [
        name
        for name in (field, "rotation")
        if name != shape and name in value_at(subject.data, path)
    ]
    patch = [*(remove((*path, name)) for name in stale), put((*path, shape), value)]
    return Fix("Trim it to the floor", len(parts) == 1, patch)


def _trim_wall(subject: Subject, path: Path, wall: Wall, inside: BaseGeometry) -> Fix | None:
    lines = [part for part in shapely.get_parts(inside) if part.length > SEAM_CM]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines), directed=True))
    pieces = [(corners[0], corners[-1]) for corners in map(_corners, merged)]
    taken = {other.id for other in subject.document.arena.walls}
    names, patch = [wall.id], Patch()
    for number, (start, end) in enumerate(pieces):
        if number == 0:
            patch += [put((*path, "start"), start), put((*path, "end"), end)]
        else:  # it crossed a notch in the floor, and so becomes several walls
            names.append(unused_id(wall.id, taken | set(names)))
            copy = value_at(subject.data, path) | {"id": names[-1], "start": start, "end": end}
            patch.append(put((*path[:-1], "-"), copy))

    boxes = {
        name: Box.around(*ends, wall.thickness) for name, ends in zip(names, pieces, strict=False)
    }  # type: ignore[arg-type]
    lost = []
    for door_path, door, whole in subject.doors():
        if door.wall != wall.id:
            continue
        name = min(boxes, key=lambda name: distance_from_wall(boxes[name], door), default=None)
        was_on = distance_from_wall(whole, door) <= FURTHEST_CM
        if name is None or (was_on and distance_from_wall(boxes[name], door) > FURTHEST_CM):
            lost.append(remove(door_path))
            continue
        if name != wall.id:
            patch.append(put((*door_path, "wall"), name))
        if door.width > 2 * boxes[name].half_length:
            patch.append(put((*door_path, "width"), tidy(2 * boxes[name].half_length)))
    if not pieces:
        return Fix("Remove it", False, [*lost[::-1], remove(path)]) if subject.whole else None
    return Fix("Trim it to the floor", not lost, patch + lost[::-1])
