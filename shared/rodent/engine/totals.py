"""The running totals of some rats, from which summaries are made."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rodent.engine.kernels.state_layout import OVER, WATCH, Finals, State
from rodent.engine.kernels.world_layout import Array


def seconds(steps: Any, dt: float) -> Array:
    """Return steps as seconds, rounded so that 3 steps of 0.1 s read 0.3."""
    return np.asarray(np.multiply(steps, dt)).round(9)


class Totals(NamedTuple):
    """Each array has a row a rat. Those of regions, sources and triggers have a column for each."""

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
    firings: Array
    first_firing_step: Array
    scores: Array
    """(rat, the whole and then each time bin, read-out that is no ratio)."""

    @classmethod
    def of(cls, state: State, scores: Array) -> "Totals":
        """Copy the totals out of a state."""
        size, progress = state.size, state.progress
        watches = progress.watches if progress else np.empty((size, 0), WATCH)
        totals = cls._read(state, size)
        if progress and len(progress.finals.rats):
            ended = state.rats["status"][0, :size] == OVER
            for now, final in zip(totals, cls._read(progress.finals, size), strict=True):
                now[ended] = final[ended]
        return cls._make([*totals, watches["firings"].copy(), watches["first_step"].copy(), scores])

    @classmethod
    def _read(cls, held: State | Finals, size: int) -> list[Array]:
        return [
            *(held.rats[name][0, :size].copy() for name in ("step", *cls._fields[1:5])),
            *(held.visits[name.removeprefix("region_")].copy() for name in cls._fields[5:9]),
            *(held.senses[name][:, :size].T.copy() for name in cls._fields[9:14]),
        ]

    @classmethod
    def join(cls, parts: Sequence["Totals"]) -> "Totals":
        """Put the rats of several totals one after another."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))
