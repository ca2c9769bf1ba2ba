"""Two-sided tests on many simulated studies at once, a row a study.

What they return is only ever compared with alpha, to count detections. It is NaN where a study has
too few values to test.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from rodent.analysis.tables import Array
from rodent.schemas.study_results import Kind


class Observed(NamedTuple):
    """A read-out of some animals, along the last axis."""

    values: Array
    """NaN is missing."""
    censored: Array

    def at(self, index: object) -> "Observed":
        return Observed(self.values[index], self.censored[index])  # type: ignore[call-overload]


Test = Callable[[Observed, Observed], Array]


def welch(one: Observed, other: Observed) -> Array:
    # Measured from one of them, equal values are exact zeros, and no rounding passes for an effect.
    origin = np.fmax.reduce(one.values, axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        moments = *_moments(one.values - origin), *_moments(other.values - origin)
        return np.asarray(stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue)


def _moments(values: Array) -> tuple[Array, Array, Array]:
    known = ~np.isnan(values)
    count = known.sum(axis=1)
    mean = np.where(known, values, 0).sum(axis=1) / count
    apart = np.where(known, values - mean[:, None], 0)
    return mean, np.sqrt(np.einsum("ij,ij->i", apart, apart) / (count - 1)), count


def log_rank(one: Observed, other: Observed) -> Array:
    return np.asarray(2 * stats.norm.sf(abs(log_rank_z(one, other))))


def log_rank_z(one: Observed, other: Observed) -> Array:
    """Return the first group's excess of events, over its standard deviation under permutation.

    The usual variance, which is SciPy's, detects a difference in a tenth of studies of three
    animals a group where there is none.
    """
    times, censored = map(np.hstack, zip(one, other, strict=True))
    order, own, total = times.argsort(axis=1), one.values.shape[1], times.shape[1]
    times, ended = np.take_along_axis(times, order, 1), ~np.take_along_axis(censored, order, 1)
    # A run of equal times adds one step to the hazard, for the animals from its first on.
    begins = np.ones(times.shape, bool)
    begins[:, 1:] = times[:, 1:] != times[:, :-1]
    firsts, hazards = np.flatnonzero(begins), np.zeros(times.shape)
    events = np.add.reduceat(ended.ravel(), firsts, dtype=np.intp)
    hazards[begins] = events / (total - firsts % total)
    scores = ended - hazards.cumsum(axis=1)
    variance = np.einsum("ij,ij->i", scores, scores) * own * (total - own) / (total * (total - 1))
    excess = np.where(order < own, scores, 0).sum(axis=1)
    return np.asarray(excess / np.sqrt(np.where(variance > 0, variance, np.nan)))


def fisher(one: Observed, other: Observed) -> Array:
    counts = [(side.values == choice).sum(axis=1) for side in (one, other) for choice in (1, 0)]
    shape = [count.max() + 1 for count in counts]
    tables, which = np.unique(np.ravel_multi_index(counts, shape), return_inverse=True)
    a, b, c, d = (cell[:, None] for cell in np.unravel_index(tables, shape))
    # Every table with the same margins. The logarithm of a negative cell's factorial is infinite.
    shifts = np.arange((a + b).max() + 1) - a
    cells = a + shifts, b - shifts, c - shifts, d + shifts
    logs = -sum(special.gammaln(cell + 1) for cell in cells)
    chances = special.softmax(logs, axis=1)
    as_rare = chances <= np.take_along_axis(chances, a, 1) * (1 + 1e-9)
    return np.asarray((chances * as_rare).sum(axis=1)[which])


TESTS: dict[Kind, tuple[str, Test]] = {
    "continuous": ("Welch's t-test", welch),
    "latency": ("the log-rank test with its permutation variance", log_rank),
    "choice": ("Fisher's exact test", fisher),
}
