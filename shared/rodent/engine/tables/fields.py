"""What reaches each cell from the sources."""

from collections.abc import Iterable, Iterator, Sequence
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
from rodent.engine.tables.cells import cell_centres, check_table_size, grid_over, on_rim
from rodent.geometry import Plan
from rodent.geometry.islands import island_at
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Light, Odour, Source

# Which column of which table holds positions in which other.
_REFERENCES = (
    ("shade_cells", "first", "shades"),
    ("mirror_cells", "first", "bounces"),
    ("mirror_cells", "last", "bounces"),
    ("mirror_cells", "usual", "mirrors"),
    ("bounces", "first", "blockers"),
    ("bounces", "last", "blockers"),
    ("bounces", "mirror", "mirrors"),
)


class Scene(NamedTuple):
    """All that shapes a field, other than its source."""

    plan: Plan
    rules: Rules
    obstacles: Obstacles
    air: Air
    reflections: Array  # of each solid


def source_fields(scene: Scene, source: Source) -> Fields:
    """Return the tables of one source, as if it were the only one."""
    sources = np.zeros(1, SOURCE)
    (packed,) = sources
    _pack_source(scene, scene.plan.placed(source, source.arena), packed)
    island = scene.plan.island_number(source.arena)
    cells, shades = _shade_table(scene, packed, island)
    elsewhere = island_at(scene.plan.islands, *cell_centres(scene.obstacles.grid)) != island
    cells[elsewhere] = (0.0, 0, 0, 1, 0)
    fields = _no_fields(scene)._replace(sources=sources, shade_cells=cells[None], shades=shades)
    if not (isinstance(source, Light) and source.mount == "floor"):
        return fields
    packed["mirrored"], mirrors = 0, _faces_toward(scene, packed, island)
    cells, bounces, blockers = _mirror_table(scene, packed, island, mirrors)
    cells[elsewhere] = 0
    return fields._replace(
        mirror_cells=cells[None], bounces=bounces, blockers=blockers, mirrors=mirrors
    )


def join_fields(scene: Scene, each: Iterable[Fields]) -> Fields:
    """Return the sources' tables end to end, so that the kernels take few arrays."""
    parts, size = [_no_fields(scene)], 0
    for part in each:
        size += sum(table.nbytes for table in part)
        check_table_size(size)
        parts.append(part)
    joined = Fields(*map(_end_to_end, zip(*parts, strict=True)))
    starts = dict.fromkeys(Fields._fields, 0)
    for part in parts:
        for table, column, target in _REFERENCES:
            rows = slice(starts[table], starts[table] + len(getattr(part, table)))
            getattr(joined, table)[column][rows] += starts[target]
        starts = {name: start + len(getattr(part, name)) for name, start in starts.items()}
    mirrored = joined.sources["mirrored"]
    mirrored[mirrored != NONE] = np.arange(len(joined.mirror_cells))
    return joined


def _no_fields(scene: Scene) -> Fields:
    by_cell = 0, len(scene.obstacles.cells)
    return Fields(
        sources=np.empty(0, SOURCE),
        shade_cells=np.empty(by_cell, SHADE_CELL),
        shades=np.empty(0, np.uint32),
        mirror_cells=np.empty(by_cell, MIRROR_CELL),
        bounces=np.empty(0, BOUNCE),
        blockers=np.empty(0, np.uint32),
        mirrors=np.empty(0, MIRROR),
    )


def _end_to_end(tables: Sequence[Array]) -> Array:
    # As bytes, since NumPy copies records a field at a time.
    joined: Array = np.concatenate([table.ravel().view(np.uint8) for table in tables])
    return joined.view(tables[0].dtype).reshape(-1, *tables[0].shape[1:])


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


def _tall_enough(scene: Scene, source: Record, island: int) -> Array:
    """Return the numbers of the solids of a source's arena that are tall enough to matter."""
    solids = scene.obstacles.solids
    tops = solids["top"] * (island_at(scene.plan.islands, solids["x"], solids["z"]) == island)
    lowest = scene.rules.eye_height if source["kind"] == LIGHT else 0
    return np.flatnonzero((tops > 0) & (tops >= lowest)).astype(np.uint32)


def _in_the_way(scene: Scene, source: Record, island: int) -> Array:
    numbers, arena = _tall_enough(scene, source, island), scene.plan.arena
    if 0 <= source["x"] <= arena.width and 0 <= source["z"] <= arena.depth:
        return np.asarray(numbers[~on_rim(scene.plan, scene.obstacles.solids[numbers])])
    return numbers


def _shade_table(scene: Scene, source: Record, island: int) -> tuple[Array, Array]:
    listed = _in_the_way(scene, source, island)
    cells = np.array([(1.0, 0, len(listed), 0, 0)], SHADE_CELL)
    highest_floor = max((max(s.low, s.high) for s in scene.plan.surfaces.values()), default=0.0)
    eyes = scene.rules.eye_height, scene.rules.eye_height + highest_floor
    for grid in _finer_grids(scene):
        check_table_size(4 * listed.nbytes)
        finer = np.empty(4 * len(cells), SHADE_CELL), np.empty(4 * len(listed), np.uint32)
        used = split_shade(grid, scene.obstacles.solids, source, *eyes, cells, listed, *finer)
        cells, listed = finer[0], finer[1][:used]
    return cells, listed.copy()


def _faces_toward(scene: Scene, source: Record, island: int) -> Array:
    """Return the faces of the solids that look toward a floor light, each with its image.

    The first is no face, and reflects nothing.
    """
    numbers = _tall_enough(scene, source, island)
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


def _mirror_table(
    scene: Scene, source: Record, island: int, faces: Array
) -> tuple[Array, Array, Array]:
    blockers = _in_the_way(scene, source, island)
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
