"""Hands the rats' footprints, a stretch at a time, to whatever measures their paths."""

from collections.abc import Callable, Sequence

import numpy as np

from rodent.engine.kernels.state_layout import FOOTPRINT, State
from rodent.engine.kernels.world_layout import Array

Reader = Callable[[Array, Array], None]
"""Takes (rat, sample) FOOTPRINT records, of which as many are filled as there are times.

Each stretch begins with the last footprint of the one before.
"""

_FOOTPRINTS = 33_000  # a megabyte, which stays in the cache
_LONGEST = 4096


def with_trail(state: State) -> State:
    """Return a state at its start, with room for footprints and the first of them."""
    trail = np.empty((state.size, 1 + min(_FOOTPRINTS // state.size, _LONGEST)), FOOTPRINT)
    for name in ("x", "z", "distance", "region"):
        trail[name][:, 0] = state.rats[name][0, : state.size]
    trail["entered"][:, 0] = True
    return state._replace(trail=trail)


def steps_that_fit(state: State) -> int:
    rats = state.rats[0]
    return int(state.trail.shape[1] - 1 - (rats["step"][0] - rats["trail_from"][0]))


def hand_over(state: State, readers: Sequence[Reader], clock: Callable[[Array], Array]) -> None:
    """Empty the trail. `clock` gives the time of steps."""
    rats = state.rats[0]
    first, last = rats["trail_from"][0], rats["step"][0]
    times = clock(np.arange(first, last + 1))
    for read in readers:
        read(state.trail, times)
    state.trail[:, 0], rats["trail_from"][0] = state.trail[:, last - first], last
