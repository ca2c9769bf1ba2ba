"""The running totals of some rats, from which summaries are made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rodent.engine.kernels.state_layout import State
from rodent.engine.kernels.world_layout import Array


class Totals(NamedTuple):
    """Each array has a row a rat. Those of regions and sources have a column for each."""

    steps: Array
    distance: Array
    affected_steps: Array
    response_sum: Array
    response_max: Array
    region_steps: Array
    region_distance: Array
    region_entries: Array
    region_first_step: Array
    exposure_sum: Array
    exposure_max: Array
    steps_exposed: Array
    steps_before_exposure: Array
    steps_dominant: Array

    @classmethod
    def of(cls, state: State) -> "Totals":
        """Copy the totals out of a state."""
        rats, size = state.rats[0], state.size
        return cls(
            *(rats[name][:size].copy() for name in ("step", *cls._fields[1:5])),
            *(state.visits[name.removeprefix("region_")].copy() for name in cls._fields[5:9]),
            *(state.senses[name][:, :size].T.copy() for name in cls._fields[9:]),
        )

    @classmethod
    def join(cls, parts: Sequence["Totals"]) -> "Totals":
        """Put the rats of several totals one after another."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
