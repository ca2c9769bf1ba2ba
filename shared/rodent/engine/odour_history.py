"""Each odour's field through an episode, which rats at any step of theirs can share."""

import numpy as np

from rodent.engine.kernels.world_layout import ODOUR, Array
from rodent.engine.simulation import Simulation
from rodent.errors import RodentError
from rodent.schemas import Document, limits


def odour_history(document: Document, steps: int) -> tuple[Array, Array]:
    """Return frames of gas, and the first frame of each beat; later beats repeat the last.

    A settled field takes no more frames, which bounds the history however long an episode is.
    """
    simulation = Simulation(document.model_copy(update={"triggers": []}), [0])
    state, world = simulation.state, simulation.arrays
    odours = np.flatnonzero(world.fields.sources["kind"] == ODOUR)
    last_event = world.schedule["step"][:-1].max(initial=0)
    frames, firsts = [np.zeros_like(state.gas[: len(odours)])], [0]
    while len(odours) and simulation.steps_done + (world.rules.beat if firsts[1:] else 1) <= steps:
        simulation.advance(world.rules.beat if firsts[1:] else 1)
        frame = state.gas[state.senses["frame"][odours, 0]]
        if not np.array_equal(frame, frames[-1]):
            frames.append(frame)
        elif simulation.steps_done > last_event + 2 * world.rules.beat:
            break
        firsts.append((len(frames) - 1) * len(odours))
        if len(frames) * frame.nbytes > limits.ODOUR_HISTORY_BYTES:
            raise RodentError(
                f"The odour is still changing after {simulation.steps_done:,} steps, and its "
                f"history would pass the limit of {limits.ODOUR_HISTORY_BYTES / 1e9:g} GB. "
                "Lower max_steps."
            )
    return np.concatenate(frames), np.array(firsts if len(odours) else [], np.uint32)
