"""A stimulus's exposure over the whole floor."""

import math

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.engine.simulation import Simulation
from rodent.engine.tables.cells import cell_centres, grid_of
from rodent.errors import UnknownName
from rodent.geometry.islands import Island
from rodent.schemas.stimuli import STIMULUS_TYPES


def exposure_map(
    simulation: Simulation, stimulus: str, cells: int, island: Island | None = None
) -> Array:
    """Return the present (z, x) exposures to a type of stimulus, summed, or to one source.

    It covers one arena's rectangle or, by default, the floor that all are laid out on.
    """
    whole, sources = simulation.world.plan.arena, simulation.document.stimuli
    _, left, top, *sides = island or Island("", 0, 0, whole.width, whole.depth)
    is_type = stimulus in STIMULUS_TYPES
    chosen = [stimulus == (source.type if is_type else source.id) for source in sources]
    if not is_type and not any(chosen):
        raise UnknownName("stimulus", stimulus, [*STIMULUS_TYPES, *(s.id for s in sources)])
    columns, rows = (math.ceil(cells * (side / max(sides))) for side in sides)
    grid = grid_of(sides[0], sides[1], columns, rows)
    exposures = simulation.exposures_at(np.column_stack(cell_centres(grid)) + np.array([left, top]))
    return np.asarray(
        exposures[np.array(chosen, bool)].sum(axis=0).clip(max=1).reshape(grid.rows, -1)
    )
