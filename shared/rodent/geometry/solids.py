"""Walls, with their doorways cut out, as the boxes that stop the rat."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rodent.geometry.shapes import GRID_CM, Box
from rodent.schemas import Arena, Door, MaterialName, Wall


class Solid(NamedTuple):
    """Something that stops the rat: always, or for a door while it is closed."""

    kind: Literal["outer", "wall", "door", "edge"]
    box: Box
    height: float
    """Its top, above the ground. At 0 it stops the rat and nothing else."""
    material: MaterialName
    wall: str | None = None
    door: str | None = None


def wall_box(wall: Wall) -> Box:
    """Return the whole wall, without its doorways."""
    return Box.around(wall.start, wall.end, wall.thickness)


def doorway_span(wall: Box, door: Door) -> tuple[float, float]:
    """Return where a doorway begins and ends along its wall; it never passes the wall's ends."""
    reach = wall.half_length
    middle = min(max(wall.offset_along(door.position), -reach), reach)
    return max(middle - door.width / 2, -reach), min(middle + door.width / 2, reach)


def outer_solids(arena: Arena) -> Iterator[Solid]:
    """Yield the inner faces of the outer walls, which stand outside the floor."""
    corners = arena.corners
    for start, end in itertools.pairwise([*corners, corners[0]]):
        if max(abs(start[0] - end[0]), abs(start[1] - end[1])) > GRID_CM:
            yield Solid("outer", Box.around(start, end), arena.wall_height, arena.wall_material)


def wall_solids(arena: Arena) -> Iterator[Solid]:
    """Yield each enabled wall's doors and the pieces between them, one wall after another."""
    doors_by_wall = defaultdict(list)
    for door in arena.doors:
        if door.enabled:
            doors_by_wall[door.wall].append(door)
    for wall in arena.walls:
        if not wall.enabled:
            continue
        box = wall_box(wall)
        height = arena.wall_height if wall.height is None else wall.height
        material = wall.material or arena.wall_material
        spans = []
        for door in doors_by_wall[wall.id]:
            spans.append(doorway_span(box, door))
            leaf = box.part(*spans[-1])
            yield Solid("door", leaf, height, door.material or material, wall.id, door.id)
        reached = -box.half_length
        for low, high in [*sorted(spans), (box.half_length, box.half_length)]:
            if low - reached > GRID_CM:
                yield Solid("wall", box.part(reached, low), height, material, wall.id)
            reached = max(reached, high)
