"""Puts a track, or a run's rows, on the engine's floor."""

from typing import Any

import numpy as np
import shapely

from rodent.analysis.following import Path
from rodent.analysis.tables import Array, Columns, Labels
from rodent.engine.kernels.following import STRAY_CM
from rodent.geometry import whole_plan
from rodent.geometry.islands import island_at
from rodent.schemas import Arena, Document
from rodent.tracks.track import Placed

_SQUARES = 64


def path_of_rows(document: Document, columns: Columns, simulated: bool) -> Path:
    time, x, z, moved = (np.asarray(columns[name]) for name in ("time", "x", "z", "moved"))
    tracked = np.asarray(columns.get("tracked", np.ones(len(time), bool)))
    labels = columns.get("arena")
    arenas = np.array(labels.names)[labels.codes] if isinstance(labels, Labels) else None
    placed = Placed(
        time, np.where(tracked, x, np.nan), np.where(tracked, z, np.nan), tracked, arenas
    )
    path, _ = path_on_floor(document, document.arena, placed, simulated)
    return path._replace(moved=np.where(tracked, moved, np.nan))


def path_on_floor(
    document: Document, home: Arena, placed: Placed, simulated: bool
) -> tuple[Path, float]:
    """Return the path, and the share of its samples that lay too far off the floor to be right."""
    (x, z), plan = np.empty((2, len(placed.time))), whole_plan(document)
    homes: dict[str, Any] = {home.id: slice(None)}
    if placed.arena is not None:
        homes = {name: placed.arena == name for name in set(placed.arena.tolist())}
    for name, rows in homes.items():
        island = plan.island(name)
        near_x, near_z = _bring_to_floor(document.arena_named(name), placed.x[rows], placed.z[rows])
        near_x += island.x
        near_z += island.z
        x[rows], z[rows] = near_x, near_z
    is_seen = ~np.isnan(x)
    off_floor = 1 - int(is_seen.sum()) / int(placed.tracked.sum())

    moved = np.zeros(len(x))
    dx, dz = np.diff(placed.x), np.diff(placed.z)
    dx *= dx
    dx += np.square(dz, out=dz)
    np.sqrt(dx, out=moved[1:])
    for row in (placed.jumps + 1).tolist():
        arrival = document.every_arena[int(island_at(plan.islands, x[row], z[row]))]
        spot = placed.x[row], placed.z[row]
        gaps = (np.hypot(*np.subtract(spot, entry.position)) for entry in arrival.entry_points)
        moved[row] = min(gaps, default=0.0)
    if not is_seen.all():
        moved[1:][~is_seen[:-1]], moved[~is_seen] = 0.0, np.nan
        held = np.maximum.accumulate(np.where(is_seen, np.arange(len(x)), np.argmax(is_seen)))
        x, z = x[held], z[held]
    return Path(placed.time, x, z, moved, simulated), off_floor


def _bring_to_floor(arena: Arena, x: Array, z: Array) -> tuple[Array, Array]:
    """Move points off the floor to its edge, or make them NaN if they are far off."""
    near_x, near_z = x.clip(0, arena.width), z.clip(0, arena.depth)
    if arena.outline:
        floor = shapely.Polygon(arena.outline)
        shapely.prepare(floor)
        unsure = np.flatnonzero(~(_well_inside(arena, floor, near_x, near_z) | np.isnan(x)))
        outside = unsure[~shapely.intersects_xy(floor, x[unsure], z[unsure])]
        lines = shapely.shortest_line(floor, shapely.points(x[outside], z[outside]))
        near_x[outside], near_z[outside] = shapely.get_coordinates(lines)[::2].T
    strays = np.flatnonzero((near_x != x) | (near_z != z))
    far = strays[np.hypot(near_x[strays] - x[strays], near_z[strays] - z[strays]) > STRAY_CM]
    near_x[far] = near_z[far] = np.nan
    return near_x, near_z


def _well_inside(arena: Arena, floor: shapely.Polygon, x: Array, z: Array) -> Array:
    """Mark the points in squares that are all floor, which is quicker than asking of each."""
    side, edges = max(arena.width, arena.depth) / _SQUARES, np.arange(_SQUARES + 1)
    lefts, tops = np.meshgrid(edges * side, edges * side)
    is_floor = shapely.contains_properly(floor, shapely.box(lefts, tops, lefts + side, tops + side))
    with np.errstate(invalid="ignore"):  # NaN, which the caller sets aside
        columns, rows = ((values / side).astype(np.int16) for values in (x, z))
    return np.asarray(is_floor.take(rows * len(edges) + columns, mode="clip"))
