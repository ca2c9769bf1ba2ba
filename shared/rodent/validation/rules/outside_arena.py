"""A region or a wall that passes the boundary of the floor."""

from collections.abc import Iterator

import shapely
from shapely.geometry.base import BaseGeometry

from rodent.geometry import Box
from rodent.geometry.relief import SEAM_CM
from rodent.geometry.solids import doorway_span, wall_box
from rodent.schemas import Door, Region, Wall, limits
from rodent.schemas.diagnostics import Patch, Path
from rodent.schemas.triggers import DoorAction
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
from rodent.validation.site import Site
from rodent.validation.subject import in_each_arena

CODE = Code(
    "outside-arena",
    "error",
    "geometry",
    f"A region, or a wall's centre line, passes the boundary by over {SEAM_CM * 10:g} mm.",
    "Trims it. Safe if nothing changes on the floor, and no door or whole object is lost.",
)


@in_each_arena
def check(site: Site) -> Iterator[Finding]:
    floor = site.plan.floor
    allowed = floor.buffer(SEAM_CM, join_style="mitre")
    shapely.prepare(allowed)
    shapes = {zone.region.id: zone.shape for zone in site.plan.zones}
    for path, region in site.regions():
        if not allowed.covers(shape := shapes[region.id]):
            field = "rect" if region.rect else "circle" if region.circle else "polygon"
            message = _message(f"Region '{region.id}'", shape, floor)
            fix = _trim_region(site, path, field, region, shape.intersection(floor))
            yield Finding((*path, field), message, (region.id,), fix)
    walls = list(site.walls())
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
            fix = _trim_wall(site, path, wall, line.intersection(floor))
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
    site: Site, path: Path, field: str, region: Region, inside: BaseGeometry
) -> Fix | None:
    pieces = shapely.get_parts(shapely.set_precision(inside.buffer(0), 0.001))
    parts = sorted((part for part in pieces if part.area > SEAM_CM**2), key=lambda part: part.area)
    if not parts:
        in_use = region.id in site.named_regions
        in_use |= not site.knows("bridge", "treatment", "trigger", "read-out")
        return None if in_use else Fix("Remove it", False, [remove(path)])
    kept = parts[-1].simplify(0)
    left, top, right, bottom = kept.bounds
    value: list[float] | list[list[float]]
    if kept.area >= (right - left) * (bottom - top) - 1e-6:
        shape, value = "rect", [*map(tidy, (left, top, right - left, bottom - top))]
    else:
        shape, value = "polygon", _corners(kept.exterior)[:-1]
    if len(value) > limits.POLYGON_CORNERS:
        return None
    stale = [
        name for name in (field, "rotation") if name != shape and name in value_at(site.data, path)
    ]
    patch = [*(remove((*path, name)) for name in stale), put((*path, shape), value)]
    # Where regions overlap the smallest counts, and trimming may make this one the smaller.
    zones = site.plan.zones
    rank = next(n for n, zone in enumerate(zones) if zone.region.id == region.id)
    overtakes = any(
        zone.area >= kept.area - 1e-6 and zone.shape.intersection(kept).area > SEAM_CM**2
        for zone in zones[:rank]
    )
    return Fix("Trim it to the floor", len(parts) == 1 and not overtakes, patch)


def _trim_wall(site: Site, path: Path, wall: Wall, inside: BaseGeometry) -> Fix | None:
    doors = [(place, door) for place, door, _ in site.doors if door.wall == wall.id]
    lines = [part for part in shapely.get_parts(inside) if part.length > SEAM_CM]
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines), directed=True))
    patch, pieces = Patch(), dict[str, Box]()
    for start, *_, end in map(_corners, merged):
        name = wall.id
        if pieces:  # it crossed a notch in the floor, and so becomes several walls
            walls = (other for arena in site.document.every_arena for other in arena.walls)
            name = unused_id(name, {*pieces, *(other.id for other in walls)})
            copy = value_at(site.data, path) | {"id": name, "start": start, "end": end}
            patch.append(put((*path[:-1], "-"), copy))
        else:
            patch += [put((*path, "start"), start), put((*path, "end"), end)]
        pieces[name] = Box.around((start[0], start[1]), (end[0], end[1]))

    # A slanted wall's flat end leaves a notch at the boundary, up to half its thickness wide.
    safe = site.whole and wall.thickness < 4 * site.document.rat.radius
    for place, door in reversed(doors):  # so that a removal renumbers none still to come
        changes, same = _refit(place, door, wall_box(wall), pieces)
        if changes == [remove(place)] and _may_be_worked(site, door):
            return None
        patch, safe = patch + changes, safe and same
    if not pieces:
        return Fix("Remove it", False, [*patch, remove(path)]) if site.knows("door") else None
    return Fix("Trim it to the floor", safe, patch)


def _may_be_worked(site: Site, door: Door) -> bool:
    """Whether a trigger may name a door, which must then not be removed."""
    actions = (action for trigger in site.document.triggers for action in trigger.actions)
    is_named = any(isinstance(action, DoorAction) and action.door == door.id for action in actions)
    return is_named or not site.knows("trigger")


def _refit(path: Path, door: Door, whole: Box, pieces: dict[str, Box]) -> tuple[Patch, bool]:
    """Return what keeps a doorway in what is left of its wall, and whether it stays the same."""
    ends = [whole.at(offset) for offset in doorway_span(whole, door)]
    spans = {}
    for name, piece in pieces.items():
        low, high = sorted(map(piece.offset_along, ends))
        low, high = max(low, -piece.half_length), min(high, piece.half_length)
        if high - low > SEAM_CM:
            spans[name] = piece.part(low, high)
    if not spans:
        return [remove(path)], False
    name, span = max(spans.items(), key=lambda entry: entry[1].half_length)
    patch = [put((*path, "wall"), name)] if name != door.wall else []
    if door.width > 2 * span.half_length + SEAM_CM / 10:
        patch.append(put((*path, "position"), [*map(tidy, span.centre)]))
        patch.append(put((*path, "width"), tidy(2 * span.half_length)))
    return patch, len(spans) == 1 and distance_from_wall(whole, door) <= FURTHEST_CM
