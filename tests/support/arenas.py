"""Seeded random experiments that are awkward, but legal. Parts of them may be out of reach."""

from itertools import chain, islice

import numpy as np
import shapely

from tests.support.documents import document, source
from tests.support.shapes import floor_of, parts_of

MATERIALS = ("solid_floor", "rubber", "wire_mesh", "wood_chip", "painted_steel", "clear_acrylic")
SOURCE_KINDS = ("sound", "floor", "floor", "overhead", "odour")


def random_document(seed, *, walls=8, doors=6, regions=0, sources=(), events=0, rat=None, **fields):
    """Return a document with slanted, thin, thick and crossing walls, in an odd outline.

    `sources` lists kinds from `SOURCE_KINDS`. With `events`, doors move until that step.
    """
    random = np.random.default_rng(seed)
    size = random.uniform(70, 220, 2).round(1).tolist()
    arena = {"width": size[0], "depth": size[1], "wall_material": _pick(random, MATERIALS)}
    if seed % 3:
        arena["outline"] = _star(random, size)
    floor = floor_of(arena)
    arena["walls"] = [_wall(random, floor, f"wall{n}") for n in range(walls)]
    arena["doors"] = list(_doors(random, arena["walls"], doors, events))
    arena["regions"] = [_region(random, floor, f"zone{n}") for n in range(regions)]

    rat = {"radius": _pick(random, (0.5, 2.5, 4)), "heading": random.uniform(0, 360), **(rat or {})}
    count = 1 + len(sources)
    # On a cramped floor, one draw may find too few.
    draws = (free_points(random, arena, count, rat["radius"] + 0.01).tolist() for _ in range(1000))
    start, *spots = islice(chain.from_iterable(draws), count)
    stimuli = [_source(random, kind, spots[n], f"{kind}{n}") for n, kind in enumerate(sources)]
    return document(size, start, rat=rat, stimuli=stimuli, **(arena | fields))


def free_points(random, arena, count, clearance=1e-3):
    """Return points on the floor that are clear of all walls and doors."""
    points = random.uniform(0, (arena["width"], arena["depth"]), (200 + 20 * count, 2))
    solid = shapely.GeometryCollection([part.shape for part in parts_of(arena)])
    points = points[shapely.contains_xy(floor_of(arena), *points.T)]
    return points[shapely.distance(solid, shapely.points(points)) > clearance][:count]


def _pick(random, choices):
    return choices[random.integers(len(choices))]


def _star(random, size):
    """Sharp corners that point both in and out."""
    count = random.integers(5, 12)
    angles = (np.arange(count) + random.uniform(0, 0.8, count)) * 2 * np.pi / count
    spokes = np.c_[np.cos(angles), np.sin(angles)] * random.uniform(0.45, 1, (count, 1))
    return ((1 + spokes) / 2 * size).tolist()


def _point(random, floor):
    while True:
        point = random.uniform(floor.bounds[:2], floor.bounds[2:])
        if shapely.contains_xy(floor, *point):
            return point.tolist()


def _wall(random, floor, name):
    while True:
        start, end = _point(random, floor), _point(random, floor)
        if random.random() < 0.3:
            axis = random.integers(2)
            end[axis] = start[axis]
        line = shapely.LineString([start, end])
        if line.length > 10 and floor.contains(line):
            return {
                "id": name,
                "start": start,
                "end": end,
                "thickness": _pick(random, (0.001, 0.1, 1, 2, 2, 7)),
                "height": _pick(random, (None, None, None, 0, 3, 12, 90)),
                "material": _pick(random, (None, *MATERIALS)),
                "enabled": bool(random.random() < 0.95),
            }


def _doors(random, walls, count, last_event):
    """Each has a stretch of its wall to itself, so none overlap."""
    slots = -(-count // max(len(walls), 1))
    for number in range(count):
        slot, wall = number // len(walls), walls[number % len(walls)]
        start, end = np.array(wall["start"]), np.array(wall["end"])
        steps = np.unique(random.integers(0, last_event, 12)).tolist() if last_event else []
        yield {
            "id": f"door{number}",
            "wall": wall["id"],
            "position": (start + (end - start) * (slot + 0.5) / slots).tolist(),
            "width": float(np.hypot(*(end - start)) / slots * random.uniform(0.2, 0.9)),
            "open": bool(random.random() < 0.6),
            "material": _pick(random, (None, *MATERIALS)),
            "enabled": bool(random.random() < 0.95),
            "events": [{"step": step, "open": bool(n % 2)} for n, step in enumerate(steps)],
        }


def _region(random, floor, name):
    x, z = _point(random, floor)
    reach = min(floor.exterior.distance(shapely.Point(x, z)), 40) * random.uniform(0.5, 0.99)
    if reach < 3:
        return _region(random, floor, name)
    shapes = (
        {"circle": [x, z, reach]},
        {
            "rect": [x - 0.8 * reach, z - 0.6 * reach, 1.6 * reach, 1.2 * reach],
            "rotation": _pick(random, (0, random.uniform(0, 360))),
        },
        {"polygon": np.add(_star(random, 2 * reach), (x - reach, z - reach)).tolist()},
    )
    return {"id": name, "kind": _pick(random, ("floor", "shelter")), **_pick(random, shapes)}


def _source(random, kind, position, name):
    radius = random.uniform(40, 300)
    if kind in ("sound", "odour"):
        return source(kind, position, radius, id=name, intensity=random.uniform(0.2, 1))
    lamp = source("light", position, radius, id=name, intensity=random.uniform(200, 1500))
    if kind == "overhead":
        lamp |= {"height": random.uniform(20, 150), "beam_angle": random.uniform(60, 170)}
    return lamp | {"mount": kind}
