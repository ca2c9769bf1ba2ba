"""Cuts the free floor into the patches between which the baseline rat chooses.

Patches follow walls, doors, ramps and cover. They ignore all other regions, so drawing a zone to
measure something never changes what the rat does.
"""

import numpy as np
import shapely

from rodent.engine.kernels.cell_tables import label_patches
from rodent.engine.kernels.world_layout import LINK, NONE, PLACE, Array, Grid, Places
from rodent.engine.tables.cells import (
    cell_centres,
    corner_distance,
    distances_to,
    pack_boxes,
    pairs_within,
    spans,
)
from rodent.geometry import Plan

RADII_A_TILE = 5
MOST_TILES = 32


def build_places(grid: Grid, plan: Plan, solids: Array, radius: float) -> Places:
    width, depth = plan.arena.width, plan.arena.depth
    tile = max(RADII_A_TILE * radius, plan.longest_side / MOST_TILES)
    x, z = cell_centres(grid)
    cell_size = max(grid.cell_width, grid.cell_depth)

    is_door = solids["gate"] > 0
    usable = is_door & (solids["half_length"] > radius)
    clearance = distances_to(grid, solids[~usable], radius + tile)
    # Neighbours that are both this clear have no wall between them, however thin.
    free = clearance > max(radius - 0.5 * cell_size, corner_distance(grid))
    free &= shapely.contains_xy(plan.floor, x, z)

    across, down = max(round(width / tile), 1), max(round(depth / tile), 1)
    kinds = (z * (down / depth)).astype(np.int64) * across + (x * (across / width)).astype(np.int64)
    covered = _covered(plan, x, z)
    kinds += covered * across * down
    passages = np.concatenate([pack_boxes(plan.ramp_ends), solids[usable]], dtype=solids.dtype)
    in_passage = pairs_within(grid, passages, corner_distance(grid))
    passage = np.full(len(x), NONE)
    np.maximum.at(passage, in_passage["cell"], in_passage["box"])
    kinds = np.where(passage == NONE, kinds, 2 * across * down + passage)

    of_cell = np.full(len(x), NONE, np.int32)
    stack = np.empty(len(x), np.int64)
    count = label_patches(grid.columns, np.where(free, kinds, NONE), of_cell, stack)
    cells = np.flatnonzero(free)
    owners = of_cell[cells]

    def mean(values: Array) -> Array:
        return np.bincount(owners, values[cells], count) / np.bincount(owners, minlength=count)

    places = np.zeros(count, PLACE)
    places["x"], places["z"], places["covered"] = mean(x), mean(z), mean(covered) > 0.5
    walls = solids[~usable & (solids["top"] > 0)]
    places["by_wall"] = mean(distances_to(grid, walls, radius + cell_size) < radius + cell_size) > 0
    # A wall's end is no comfort on a ledge, such as the open arm of a plus maze.
    drops = solids[[solid.kind == "outer" and solid.height == 0 for solid in plan.solids]]
    if len(drops):
        by_drop = distances_to(grid, drops, tile) < distances_to(grid, walls, tile)
        places["by_wall"] *= mean(by_drop) < 0.5
    # Cover is as safe as a wall, or a rat that keeps to walls would pass a shelter by.
    places["by_wall"] = np.maximum(places["by_wall"], places["covered"])
    places["passage"] = mean(passage != NONE)
    places["gate"][owners] = np.append(passages["gate"], 0)[passage[cells]]
    links = _link_places(grid, of_cell, places, np.clip(clearance - radius, 0, 0.4 * tile))
    return Places(of_cell, places, links, tile)


def _covered(plan: Plan, x: Array, z: Array) -> Array:
    covered = np.zeros(len(x), bool)
    for zone in reversed(plan.zones):
        if zone.region.own_cover is not None:
            covered[shapely.intersects_xy(zone.shape, x, z)] = zone.region.own_cover
    return covered


def _link_places(grid: Grid, of_cell: Array, places: Array, room: Array) -> Array:
    """Link places that touch. Each link aims between the doorstep and the middle of the next."""
    numbers = np.arange(len(of_cell)).reshape(grid.rows, grid.columns)
    touching = [
        (numbers[:, :-1], numbers[:, 1:]),
        (numbers[:-1], numbers[1:]),
        (numbers[:-1, :-1], numbers[1:, 1:]),
        (numbers[:-1, 1:], numbers[1:, :-1]),
    ]
    first, second = (np.concatenate([pair[side].ravel() for pair in touching]) for side in (0, 1))
    differ = (of_cell[first] != of_cell[second]) & (
        np.minimum(of_cell[first], of_cell[second]) >= 0
    )
    left, entered = np.r_[first[differ], second[differ]], np.r_[second[differ], first[differ]]
    keys = of_cell[left].astype(np.int64) * len(places) + of_cell[entered]
    keys, link, sizes = np.unique(keys, return_inverse=True, return_counts=True)

    links = np.zeros(len(keys), LINK)
    origins, links["place"] = np.divmod(keys, max(len(places), 1))
    start, end = places[origins], places[links["place"]]
    for name, centres in zip("xz", cell_centres(grid), strict=True):
        links[name] = 0.5 * (np.bincount(link, centres[entered]) / sizes + end[name])
    links["spread"] = 0.7 * np.bincount(link, room[entered]) / sizes
    dx, dz = end["x"] - start["x"], end["z"] - start["z"]
    links["length"] = np.sqrt(dx * dx + dz * dz) + 1e-3
    links["per_length"] = 1 / links["length"]
    places["first"], places["last"] = spans(origins, len(places))
    return links
