"""A document's walls as shapely shapes, worked out without the library's own geometry."""

import itertools
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import substring


class Part(NamedTuple):
    """A side of the outline, a stretch of a wall, or a door."""

    wall: str
    shape: shapely.Geometry
    height: float
    material: str
    door: str | None = None


def floor_of(arena):
    if arena.get("outline"):
        return shapely.Polygon(arena["outline"])
    return shapely.box(0, 0, arena["width"], arena["depth"])


def parts_of(arena):
    """Return everything solid, with every working door in place."""
    usual = arena.get("wall_height", 40), arena.get("wall_material", "painted_steel")
    sides = itertools.pairwise(floor_of(arena).exterior.coords)
    parts = [Part(f"side {n}", shapely.LineString(ends), *usual) for n, ends in enumerate(sides)]
    for wall in arena.get("walls", []):
        if wall.get("enabled", True):
            parts += _wall_parts(wall, arena.get("doors", []), *usual)
    return parts


def _wall_parts(wall, doors, height, material):
    line = shapely.LineString([wall["start"], wall["end"]])
    height = height if wall.get("height") is None else wall["height"]
    material = wall.get("material") or material

    def stretch(low, high):
        return substring(line, low, high).buffer(wall.get("thickness", 2) / 2, cap_style="flat")

    cuts = [0, line.length]
    for door in doors:
        if door["wall"] == wall["id"] and door.get("enabled", True):
            middle = line.project(shapely.Point(door["position"]))
            span = np.clip(middle + np.array([-0.5, 0.5]) * door["width"], 0, line.length)
            cuts += span.tolist()
            made_of = door.get("material") or material
            yield Part(wall["id"], stretch(*span), height, made_of, door["id"])
    for low, high in np.reshape(sorted(cuts), (-1, 2)):
        if high - low > 1e-6:
            yield Part(wall["id"], stretch(low, high), height, material)


def open_doors(arena, step=0):
    """Return the ids of the doors that stand open in the row of a step."""
    opened = set()
    for door in arena.get("doors", []):
        events = sorted(door.get("events", []), key=lambda event: event["step"])
        if [door.get("open", True), *(e["open"] for e in events if e["step"] < step)][-1]:
            opened.add(door["id"])
    return opened


def standing(arena, opened=None):
    """Return the parts that are in the way while these doors, or those of the start, are open."""
    opened = open_doors(arena) if opened is None else opened
    return [part for part in parts_of(arena) if part.door not in opened]
