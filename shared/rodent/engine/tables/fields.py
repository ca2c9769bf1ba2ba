"""What reaches each cell from the sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rodent.engine.kernels.boxes import GRAZE
from rodent.engine.kernels.cell_tables import release_cell
from rodent.engine.kernels.ray_tables import split_mirrors, split_shade
from rodent.engine.kernels.world_layout import (
    BOUNCE,
    LIGHT,
    MIRROR,
    MIRROR_CELL,
    NONE,
    ODOUR,
    SHADE_CELL,
    SOUND,
    SOURCE,
    Air,
    Array,
    Fields,
    Grid,
    Obstacles,
    Record,
    Rules,
)
from rodent.engine.tables.air import odour_rates
from rodent.engine.tables.cells import check_table_size, grid_over, on_rim
from rodent.geometry import Plan
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Light, Odour, Source


class Scene(NamedTuple):
    """All that shapes a field, other than its source."""

    plan: Plan
    rules: Rules
    obstacles: Obstacles
    air: Air
    reflections: Array  # of each solid


def build_fields(scene: Scene, stimuli: Sequence[Source]) -> Fields:
    """Return the tables of each source, joined so that the kernels take few arrays."""
    sources = np.zeros(len(stimuli), SOURCE)
    cell_count = len(scene.obstacles.cells)
    shade_cells, shades = [np.empty((0, cell_count), SHADE_CELL)], [np.empty(0, np.uint32)]
    mirror_cells, bounces = [np.empty((0, cell_count), MIRROR_CELL)], [np.empty(0, BOUNCE)]
    blockers, mirrors = [np.empty(0, np.uint32)], [np.empty(0, MIRROR)]
    tables: list[list[Array]] = [shade_cells, shades, mirror_cells, bounces, blockers, mirrors]

    for packed, source in zip(sources, stimuli, strict=True):
        _pack_source(scene, source, packed)
        cells, listed = _shade_table(scene, packed)
        _shift(cells, ["first"], shades)
        shade_cells.append(cells[None])
        shades.append(listed)
        if isinstance(source, Light) and source.mount == "floor":
            packed["mirrored"] = len(mirror_cells) - 1
            faces = _faces_toward(scene, packed)
            cells, bounced, listed = _mirror_table(scene, packed, faces)
            _shift(cells, ["first", "last"], bounces)
            _shift(bounced, ["first", "last"], blockers)
            _shift(bounced, ["mirror"], mirrors)
            _shift(cells, ["usual"], mirrors)
            mirror_cells.append(cells[None])
            bounces.append(bounced)
            blockers.append(listed)
            mirrors.append(faces)
        check_table_size(sum(part.nbytes for table in tables for part in table))
    return Fields(sources, *(np.concatenate(table, dtype=table[0].dtype) for table in tables))


def _shift(records: Array, names: list[str], earlier: list[Array]) -> None:
    for name in names:
        records[name] += sum(map(len, earlier))


def _pack_source(scene: Scene, source: Source, packed: Record) -> None:
    packed["x"], packed["z"] = source.position
    packed["radius"], packed["mirrored"] = source.radius, NONE
    if isinstance(source, Light):
        packed["kind"], packed["gain"] = LIGHT, source.intensity / source.response_reference
        if source.mount == "overhead":
            cosine, sine = unit_vector(source.beam_angle / 2)
            packed["height"], packed["cone"] = source.height, sine / max(cosine, 1e-12)
    elif isinstance(source, Odour):
        packed["kind"], packed["gain"] = ODOUR, 1 / source.detection_reference
        for name, rate in odour_rates(source, scene.air.grid, scene.rules)._asdict().items():
            packed[name] = rate
        all_shut = np.ones(len(scene.plan.arena.doors) + 1, np.uint8)
        packed["cell"] = release_cell(scene.obstacles.solids, scene.air, all_shut, *source.position)
    else:
        packed["kind"], packed["gain"] = SOUND, source.intensity


def _finer_grids(scene: Scene) -> Iterator[Grid]:
    for halvings in range(1, scene.obstacles.grid.columns.bit_length()):
        yield grid_over(scene.plan, 2**halvings, 2**halvings)


def _tall_enough(scene: Scene, source: Record) -> Array:
    """Return the numbers of the solids that are tall enough to matter to a source."""
    tops = scene.obstacles.solids["top"]
    lowest = scene.rules.eye_height if source["kind"] == LIGHT else 0
    return np.flatnonzero((tops > 0) & (tops >= lowest)).astype(np.uint32)


def _in_the_way(scene: Scene, source: Record) -> Array:
    numbers, arena = _tall_enough(scene, source), scene.plan.arena
    if 0 <= source["x"] <= arena.width and 0 <= source["z"] <= arena.depth:
        return np.asarray(numbers[~on_rim(scene.plan, scene.obstacles.solids[numbers])])
    return numbers


def _shade_table(scene: Scene, source: Record) -> tuple[Array, Array]:
    listed = _in_the_way(scene, source)
    cells = np.array([(1.0, 0, len(listed), 0, 0)], SHADE_CELL)
    highest_floor = max((max(s.low, s.high) for s in scene.plan.surfaces.values()), default=0.0)
    eyes = scene.rules.eye_height, scene.rules.eye_height + highest_floor
    for grid in _finer_grids(scene):
        check_table_size(4 * listed.nbytes)
        finer = np.empty(4 * len(cells), SHADE_CELL), np.empty(4 * len(listed), np.uint32)
        used = split_shade(grid, scene.obstacles.solids, source, *eyes, cells, listed, *finer)
        cells, listed = finer[0], finer[1][:used]
    return cells, listed.copy()


def _faces_toward(scene: Scene, source: Record) -> Array:
    """Return the faces of the solids that look toward a floor light, each with its image.

    The first is no face, and reflects nothing.
    """
    numbers = _tall_enough(scene, source)
    solids = scene.obstacles.solids[numbers]
    faces = np.zeros((4, len(solids)), MIRROR)
    ux, uz, long, wide = (solids[name] for name in ("ux", "uz", "half_length", "half_width"))
    for face in faces:
        face["x"] = solids["x"] - long * ux + wide * uz
        face["z"] = solids["z"] - long * uz - wide * ux
        face["ux"], face["uz"], face["length"] = ux, uz, 2 * long
        dx, dz = source["x"] - face["x"], source["z"] - face["z"]
        out = dx * uz - dz * ux
        face["source_along"], face["source_out"] = dx * ux + dz * uz, out
        face["image_x"], face["image_z"] = source["x"] - 2 * out * uz, source["z"] + 2 * out * ux
        face["reflection"], face["gate"] = scene.reflections[numbers], solids["gate"]
        face["solid"] = numbers
        ux, uz, long, wide = -uz, ux, wide, long
    lit = faces[(faces["length"] > 0) & (faces["source_out"] > -GRAZE)]
    lit["source_out"] = np.maximum(lit["source_out"], 0)
    return np.concatenate([np.zeros(1, MIRROR), lit], dtype=MIRROR)


def _mirror_table(scene: Scene, source: Record, faces: Array) -> tuple[Array, Array, Array]:
    blockers = _in_the_way(scene, source)
    bounces = np.zeros(len(faces) - 1, BOUNCE)
    bounces["mirror"], bounces["last"] = np.arange(1, len(faces)), len(blockers)
    cells = np.array([(0, len(faces) - 1, 0, 0)], MIRROR_CELL)
    for grid in _finer_grids(scene):
        room = 4 * int((bounces["last"] - bounces["first"]).sum())
        check_table_size(room + 4 * bounces.nbytes)
        finer = np.empty(4 * len(cells), MIRROR_CELL), np.empty(4 * len(bounces), BOUNCE)
        table = *finer, np.empty(room, np.uint32)
        coarse = cells, bounces, blockers
        bounced, blocking = split_mirrors(
            grid, scene.obstacles.solids, source, faces, coarse, table
        )
        cells, bounces, blockers = table[0], table[1][:bounced], table[2][:blocking]
    return cells, bounces.copy(), blockers.copy()
