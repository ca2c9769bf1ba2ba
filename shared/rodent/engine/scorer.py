"""Keeps the read-outs of some rats up to date, as their footprints come."""

import copy
from collections.abc import Sequence
from typing import Self

import numpy as np

from rodent.engine.kernels import scoring
from rodent.engine.kernels.scoring import NOTE, TICKS_A_SECOND, UNITS_A_CM, Scheme, Scores
from rodent.engine.kernels.world_layout import NONE, Array
from rodent.schemas.readouts import count_bins

_SCALES = dict.fromkeys(
    (scoring.TIME, scoring.NEAR_WALLS, scoring.IMMOBILITY, scoring.LATENCY), TICKS_A_SECOND
) | {scoring.DISTANCE: UNITS_A_CM}


def ticks_of(seconds: Array | Sequence[float]) -> Array:
    return np.asarray(np.multiply(seconds, TICKS_A_SECOND).round().astype(np.int64))


class Scorer:
    def __init__(self, scheme: Scheme, rats: int) -> None:
        self._scheme = scheme
        kinds = scheme.measures["kind"]
        self._unscored = np.where(np.isin(kinds, (scoring.LATENCY, scoring.FIRST_CHOICE)), NONE, 0)
        self._scores = Scores(
            values=np.tile(self._unscored, (rats, 1, 1)),
            observed=np.zeros((rats, 1), np.int64),
            notes=np.zeros((rats, len(kinds)), NOTE),
            visited=np.zeros((rats, *scheme.roles.shape), bool),
            last_region=np.full(rats, NONE),
        )
        self._scores.notes["since"] = NONE

    def make_room(self, seconds: float) -> None:
        """Add the time bins that a path this long needs."""
        values, observed = self._scores[:2]
        bin_s = self._scheme.bin_ticks / TICKS_A_SECOND
        # One to spare, for a last sample that rounding puts just past a bin's end.
        more = (count_bins(seconds, bin_s) + 2 if bin_s else 1) - observed.shape[1]
        if more > 0:
            self._scores = self._scores._replace(
                values=np.hstack([values, np.tile(self._unscored, (len(values), more, 1))]),
                observed=np.pad(observed, ((0, 0), (0, more))),
            )

    def __call__(self, trail: Array, times: Array) -> None:
        self.make_room(float(times[-1]))
        scoring.score(self._scheme, self._scores, trail, ticks_of(times))

    def values(self) -> Array:
        """Return (rat, the whole and then each bin, measure), with NaN for what never happened."""
        values, observed = self._scores[:2]
        scales = [_SCALES.get(kind, 1) for kind in self._scheme.measures["kind"].tolist()]
        is_known = values != NONE
        is_known[:, 1:] &= observed[:, 1:, None] > 0
        return np.where(is_known, values / scales, np.nan)[:, : max(values.shape[1] - 1, 1)]

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._scores = Scores(*(part.copy() for part in self._scores))
        return twin
