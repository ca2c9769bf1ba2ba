"""Draws an arena from above, from the geometry that the engine uses."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from rodent.analysis.tables import Array
from rodent.geometry import Plan, Solid, whole_plan
from rodent.geometry.shapes import region_corners
from rodent.geometry.zones import Zone
from rodent.schemas import Document, MaterialName, Point, Source

INK = "#2b2f36"
FLOOR = "#f4f2ed"
OUTER_WALL_SHARE = 0.012
MOST_LABELS = 40
KIND_COLOURS = {
    "corridor": "#e8e9e4",
    "shelter": "#c5cad4",
    "chamber": "#e5dcee",
    "ramp": "#ecdfc4",
    "bridge": "#e0c99b",
    "platform": "#e0c99b",
}
WALL_COLOURS: dict[MaterialName, str] = {
    "solid_floor": "#6f6a61",
    "rubber": "#17181a",
    "wire_mesh": "#a3a9ae",
    "wood_chip": "#8d6b42",
    "painted_steel": "#464d57",
    "clear_acrylic": "#93c3d8",
}
DOOR = "#c2571a"
TRIGGER = "#b5289b"
SOURCE_MARKS = {
    "light": ("*", "#f2b705", 190),
    "sound": ("^", "#8e5bb5", 70),
    "odour": ("D", "#3f9d5b", 50),
}
# From the floor upward. Data goes between the floor and the markings.
FLOOR_LAYER, DATA_LAYER, WALL_LAYER, MARK_LAYER = 0, 2, 3, 5
_HALO = [patheffects.withStroke(linewidth=2.5, foreground="white", alpha=0.85)]


def shape_patch(shape: shapely.Geometry, **style: object) -> PathPatch:
    """Return a patch of any polygons, holes included."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    paths = [Path(shapely.get_coordinates(ring), closed=True) for ring in rings]
    return PathPatch(Path.make_compound_path(*paths), **style)


def with_gaps(track: Array, jumps: Sequence[int]) -> Array:
    """Break a line: return (time, x, z) rows, with one that has no place after each jump."""
    rows = np.array([row for row in jumps if 0 <= row < len(track) - 1], int)
    return np.insert(track, rows + 1, track[rows] * [1, np.nan, np.nan], axis=0)


def draw_arena(ax: Axes, document: Document, open_doors: Iterable[str] | None = None) -> Plan:
    """Draw the floor, regions, walls, doors and sources. Doors stand as at the start by default."""
    plan = whole_plan(document)
    arena, sources = plan.arena, [plan.placed(source, source.arena) for source in document.stimuli]
    if open_doors is None:
        open_doors = (door.id for door in arena.doors if door.open)
    ax.add_patch(shape_patch(plan.floor, facecolor=FLOOR, linewidth=0, zorder=FLOOR_LAYER))
    for zone in reversed(plan.zones):
        _draw_zone(ax, plan, zone, [document.rat.start, *(s.position for s in sources)])
    rim = OUTER_WALL_SHARE * max(arena.width, arena.depth)
    for part, floor, island in zip(
        plan.parts, shapely.get_parts(plan.floor), plan.islands, strict=True
    ):
        if part.wall_height > 0:
            ring = floor.buffer(rim, join_style="mitre").difference(floor)
            colour = WALL_COLOURS[part.wall_material]
            ax.add_patch(shape_patch(ring, facecolor=colour, linewidth=0, zorder=WALL_LAYER))
        if plan.is_linked:
            name = f"{part.label or part.id}, {island.width:g} x {island.depth:g} cm"
            _label(ax, island.x + island.width / 2, island.z - rim, name, va="bottom")
    _draw_solids(ax, plan.solids, set(open_doors))
    _draw_sources(ax, sources)
    _draw_triggers(ax, document, plan)
    ax.set(xlabel="x (cm)", ylabel="z (cm)", aspect="equal")
    if plan.is_linked:  # each arena has an origin of its own, so no one pair of axes is true
        ax.set(xlabel="", ylabel="", xticks=[], yticks=[])
    ax.set_xlim(-3 * rim, arena.width + 3 * rim)
    ax.set_ylim(arena.depth + 3 * rim, -3 * rim)
    ax.spines[:].set_visible(False)
    ax.tick_params(labelsize=8, length=2, color="#999999")
    return plan


def _draw_zone(ax: Axes, plan: Plan, zone: Zone, marks: list[Point]) -> None:
    region = zone.region
    territory: Any = plan.territories[region.id]
    if colour := region.colour or KIND_COLOURS.get("shelter" if region.own_cover else region.kind):
        ax.add_patch(shape_patch(zone.shape, facecolor=colour, linewidth=0, zorder=FLOOR_LAYER))
    outline = {"edgecolor": "#8b8f96", "linewidth": 0.6, "linestyle": (0, (3, 2))}
    ax.add_patch(shape_patch(zone.shape, fill=False, zorder=WALL_LAYER - 0.5, **outline))
    if territory.area > 0 and len(plan.zones) <= MOST_LABELS:
        left, top, right, bottom = territory.bounds
        spot, room = territory.centroid, shapely.maximum_inscribed_circle(territory)
        if not territory.contains(spot) or territory.boundary.distance(spot) < 0.7 * room.length:
            spot = shapely.get_point(room, 0)
        upright = bottom - top > 1.5 * (right - left) < 0.3 * plan.arena.width
        crowded = any(math.dist((spot.x, spot.y), mark) < 0.3 * room.length for mark in marks)
        z = spot.y - 0.5 * room.length * crowded
        _label(ax, spot.x, z, region.label or region.id, rotation=90 * upright, va="center")


def _draw_solids(ax: Axes, solids: list[Solid], open_doors: set[str]) -> None:
    walls = [s for s in solids if s.kind == "wall" and s.height > 0]
    doors = [s for s in solids if s.door]
    edges = [s for s in solids if s.height == 0 and not s.door]
    colours = [WALL_COLOURS[wall.material] for wall in walls]
    fills = ["none" if door.door in open_doors else DOOR for door in doors]
    for parts, faces, lines in ((walls, colours, colours), (doors, fills, [DOOR])):
        boxes = [part.box.corners() for part in parts]
        style = {"facecolors": faces, "edgecolors": lines, "linewidths": 0.7, "zorder": WALL_LAYER}
        ax.add_collection(PolyCollection(boxes, **style))  # type: ignore[arg-type]
    rims = [np.asarray(edge.box.corners())[[0, 1, 2, 3, 0]] for edge in edges]
    ax.add_collection(
        LineCollection(rims, colors="#8a6d3b", linewidths=1.3, zorder=WALL_LAYER - 0.1)
    )


def _draw_sources(ax: Axes, sources: list[Source]) -> None:
    for kind, (marker, colour, size) in SOURCE_MARKS.items():
        spots = [s.position for s in sources if s.type == kind and s.enabled]
        if spots:
            x, z = zip(*spots, strict=True)
            ax.scatter(
                x, z, size, colour, marker=marker, edgecolors=INK, linewidths=0.6,
                zorder=MARK_LAYER, label=kind,
            )  # fmt: skip


def _draw_triggers(ax: Axes, document: Document, plan: Plan) -> None:
    places = [plan.placed(*document.place_of(t)) for t in document.triggers if t.enabled]
    if places:
        style = {"fill": False, "edgecolor": TRIGGER, "linewidth": 1.1, "linestyle": (0, (4, 2))}
        shapes = shapely.GeometryCollection([shapely.Polygon(region_corners(p)) for p in places])
        ax.add_patch(shape_patch(shapes, zorder=MARK_LAYER - 1, label="trigger", **style))
    if entries := [entry.position for entry in plan.arena.entry_points]:
        x, z = zip(*entries, strict=True)
        ax.scatter(x, z, 40, TRIGGER, marker="x", zorder=MARK_LAYER, label="entry point")


def _label(ax: Axes, x: float, z: float, text: str, **style: object) -> None:
    style |= {"fontsize": 7.5, "color": INK, "ha": "center", "path_effects": _HALO}
    ax.text(x, z, text[:40], zorder=MARK_LAYER + 1, parse_math=False, **style)  # type: ignore[arg-type]
