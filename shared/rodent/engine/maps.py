"""A stimulus's exposure over the whole floor."""

import math

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.engine.simulation import Simulation
from rodent.engine.tables.cells import cell_centres, grid_over
from rodent.errors import UnknownName
from rodent.schemas.stimuli import STIMULUS_TYPES


def exposure_map(simulation: Simulation, stimulus: str, cells: int) -> Array:
    """Return the present (z, x) exposures to a type of stimulus, summed, or to one source."""
    arena, sources = simulation.document.arena, simulation.document.stimuli
    is_type = stimulus in STIMULUS_TYPES
    chosen = [stimulus == (source.type if is_type else source.id) for source in sources]
    if not is_type and not any(chosen):
        raise UnknownName("stimulus", stimulus, [*STIMULUS_TYPES, *(s.id for s in sources)])
    sides = arena.width, arena.depth
    grid = grid_over(simulation.world.plan, *(math.ceil(cells * (s / max(sides))) for s in sides))
    exposures = simulation.exposures_at(np.column_stack(cell_centres(grid)))
    return np.asarray(
        exposures[np.array(chosen, bool)].sum(axis=0).clip(max=1).reshape(grid.rows, -1)
    )
