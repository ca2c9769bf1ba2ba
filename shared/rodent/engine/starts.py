"""Where episodes begin: at one pose, or anywhere that the rat could have walked to."""

import functools
from collections.abc import Sequence

import numpy as np
import shapely

from rodent.engine.kernels.episode_layout import POSE, Starts
from rodent.engine.kernels.episodes import draw_starts
from rodent.engine.kernels.world_layout import Array, Record
from rodent.errors import RodentError
from rodent.geometry import Plan, plan_of
from rodent.geometry.reach import floor_at_start, reachable_floor
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Document, Point

HEADINGS = 3600
_SAFE_RADII = 1.021  # the free floor's rounded corners are polygons, which fall a little short


def fixed_start(document: Document) -> Starts:
    pose = (*document.rat.start, document.rat.heading, *unit_vector(document.rat.heading))
    return Starts(np.empty((0, 3, 2)), np.empty(0), np.array([pose], POSE))


def random_starts(document: Document) -> Starts:
    return _spread_over(plan_of(document.arena), document.rat.radius, document.rat.start)


def poses_of(starts: Starts, seeds: Sequence[int]) -> Array:
    """Return the POSE at which each seed's episode begins."""
    poses = np.empty(len(seeds), POSE)
    draw_starts(starts, np.array(seeds, np.uint64), poses)
    return poses


def starting_at(document: Document, pose: Record) -> Document:
    """Return the document with a pose's `x`, `z` and `heading` as its start."""
    x, z, heading = (float(pose[name]) for name in ("x", "z", "heading"))
    rat = document.rat.model_copy(update={"start": (x, z), "heading": heading})
    return document.model_copy(update={"rat": rat})


@functools.lru_cache(maxsize=8)
def _spread_over(plan: Plan, radius: float, start: Point) -> Starts:
    legal = shapely.MultiPolygon(list(floor_at_start(plan, radius * _SAFE_RADII).parts))
    floor = shapely.intersection(legal, reachable_floor(plan, radius, start), grid_size=1e-4)
    areas = [part for part in shapely.get_parts(floor) if part.area > 0]
    pieces = shapely.get_parts(
        shapely.constrained_delaunay_triangles(shapely.MultiPolygon(areas).normalize())
    )
    if not len(pieces):
        raise RodentError("The rat has no room to start at random. Clear some floor around it.")
    covered = np.cumsum(shapely.area(pieces))
    triangles = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3].copy()
    return Starts(triangles, covered / covered[-1], _all_headings())


@functools.cache
def _all_headings() -> Array:
    angles = (360 * number / HEADINGS for number in range(HEADINGS))
    return np.array([(0, 0, angle, *unit_vector(angle)) for angle in angles], POSE)
