"""A document's read-outs, as the tables that score them."""

import numpy as np

from rodent.engine.kernels import scoring
from rodent.engine.kernels.scoring import MEASURE, TICKS_A_SECOND, WALL_CELL, Scheme
from rodent.engine.kernels.world_layout import Array, Grid, Obstacles
from rodent.engine.tables.cells import corner_distance, distances_to, pairs_within, spans
from rodent.engine.tables.floor import region_ids
from rodent.geometry import Plan
from rodent.schemas import Document
from rodent.schemas.readouts import Counted, NearWalls, Sequence

_ROLES = {"regions": scoring.WITHIN, "against": scoring.RIVAL, "until": scoring.STOPS}


def counted_readouts(document: Document) -> list[Counted]:
    return [readout for readout in document.readouts if isinstance(readout, Counted)]


def build_scheme(document: Document, plan: Plan, obstacles: Obstacles) -> Scheme:
    readouts = counted_readouts(document)
    numbers = {name: number for number, name in enumerate(region_ids(plan))}
    measures = np.zeros(len(readouts), MEASURE)
    roles = np.zeros((len(readouts), len(numbers)), np.uint8)
    for measure, role, readout in zip(measures, roles, readouts, strict=True):
        given = dict(readout)
        kind = readout.count if isinstance(readout, Sequence) else readout.type
        measure["kind"], measure["within"] = (
            getattr(scoring, kind.upper()),
            given.get("within_cm", 0),
        )
        measure["most_entries"] = given.get("first") or 0
        measure["least_ticks"] = round(given.get("for_s", 0) * TICKS_A_SECOND)
        measure["count_start"] = given.get("count_start", True)
        role[:] = 0 if given.get("regions") else scoring.WITHIN
        for field, bit in _ROLES.items():
            role[[numbers[name] for name in given.get(field, ())]] |= bit

    solids, grid = obstacles.solids, obstacles.grid
    walls = solids[(solids["gate"] == 0) & (solids["top"] > 0)]
    reaches = sorted({r.within_cm for r in readouts if isinstance(r, NearWalls)})
    cells = np.zeros((len(reaches), grid.columns * grid.rows), WALL_CELL)
    listed = np.empty(0, np.uint32)
    for row, reach in zip(cells, reaches, strict=True):
        listed = np.append(listed, _mark_cells(row, grid, walls, reach, len(listed)))
    rows = np.searchsorted(reaches, measures["within"])
    bin_ticks = round((document.simulation.bin_s or 0) * TICKS_A_SECOND)
    return Scheme(measures, roles, grid, walls, cells, rows, listed, bin_ticks)


def _mark_cells(cells: Array, grid: Grid, walls: Array, reach: float, offset: int) -> Array:
    """Mark the cells that lie wholly within reach of a wall. Return the lists of those in doubt."""
    slack = corner_distance(grid)
    cells["is_near"] = distances_to(grid, walls, reach + slack) <= reach - slack
    pairs = pairs_within(grid, walls, np.where(cells["is_near"], 0, reach + slack))
    pairs = pairs[~cells["is_near"][pairs["cell"]]]
    cells["first"], cells["last"] = np.add(spans(pairs["cell"], len(cells)), offset)
    return np.asarray(pairs["box"])
