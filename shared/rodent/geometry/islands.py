"""Lays linked arenas out as islands on one floor, as the engine and the plots see them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rodent.schemas import Arena, Point
from rodent.schemas.base import Model

Placed = TypeVar("Placed", bound=Model)

PITCHES_A_SIDE = 40
"""Islands stand on a grid this fine along the longest side, and so does odour."""
_GAP_PITCHES = 4
_POINTS = ("start", "end", "position", "low_end", "high_end")
_PARTS = ("regions", "walls", "doors", "bridges", "entry_points", "ramps")


class Island(NamedTuple):
    """An arena's rectangle on the common floor."""

    id: str
    x: float
    z: float
    width: float
    depth: float


class Archipelago(Arena):
    """Several arenas as one. Its lists hold the parts of all, moved to the common floor."""

    islands: list[Island]
    arenas: list[Arena]
    """Each as it was moved, with its floor's corners as its outline."""


def islands_of(arena: Arena) -> list[Island]:
    if isinstance(arena, Archipelago):
        return arena.islands
    return [Island(arena.id, 0.0, 0.0, arena.width, arena.depth)]


def island_at(islands: Sequence[Island], x: Any, z: Any) -> NDArray[np.intp]:
    """Return the number of the island nearest to each point."""
    distances = [
        np.maximum(abs(x - left - width / 2) - width / 2, abs(z - top - depth / 2) - depth / 2)
        for _, left, top, width, depth in islands
    ]
    return np.asarray(np.argmin(distances, axis=0))


def joined(arenas: Sequence[Arena]) -> Archipelago:
    """The first arena keeps its place."""
    pitch = max(side for arena in arenas for side in (arena.width, arena.depth)) / PITCHES_A_SIDE
    islands = _arrange(arenas, pitch)
    parts = [
        moved(arena.model_copy(update={"outline": arena.corners}), (island.x, island.z))
        for arena, island in zip(arenas, islands, strict=True)
    ]
    lists = {name: [item for part in parts for item in getattr(part, name)] for name in _PARTS[:-1]}
    width = pitch * math.ceil(round(max(i.x + i.width for i in islands) / pitch, 6))
    depth = pitch * math.ceil(round(max(i.z + i.depth for i in islands) / pitch, 6))
    whole: dict[str, Any] = dict(arenas[0]) | lists
    whole |= {"width": width, "depth": depth, "outline": None}
    return Archipelago.model_construct(**whole, islands=islands, arenas=parts)


def _arrange(arenas: Sequence[Arena], pitch: float) -> list[Island]:
    """Fill rows from the left, toward a floor that is about square."""
    sizes = [
        [math.ceil(round(side / pitch, 6)) + _GAP_PITCHES for side in (arena.width, arena.depth)]
        for arena in arenas
    ]
    room = 1.5 * math.sqrt(sum(across * down for across, down in sizes))
    islands, left, top, bottom = [], 0, 0, 0
    for arena, (across, down) in zip(arenas, sizes, strict=True):
        if left and left + across > room:
            left, top = 0, bottom
        islands.append(Island(arena.id, left * pitch, top * pitch, arena.width, arena.depth))
        left, bottom = left + across, max(bottom, top + down)
    return islands


def moved(part: Placed, offset: Point) -> Placed:
    """Return a copy of any part of a document, with all that it holds moved on the floor."""

    def shifted(values: Sequence[float]) -> tuple[float, ...]:
        return values[0] + offset[0], values[1] + offset[1], *values[2:]

    update: dict[str, Any] = {}
    for name, value in part:
        if value is None:
            continue
        if name in (*_POINTS, "rect", "circle"):
            update[name] = shifted(value)
        elif name in ("polygon", "outline"):
            update[name] = [shifted(corner) for corner in value]
        elif name in _PARTS:
            update[name] = [moved(inner, offset) for inner in value]
    return part.model_copy(update=update)
