"""Power: the share of simulated studies that detect a difference.

A replicate draws its animals without replacement, so it is a true sample of the model's animals
and the share is unbiased. With replacement, the chance difference between two finite pools would
count as an effect. Each replicate keeps to one of several subpools that share no animal, so the
spread between those holds all the Monte Carlo error: of the replicates, and of the finite pool.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from rodent.analysis.tables import Array
from rodent.schemas.studies import SUBPOOLS
from rodent.schemas.study_results import Interval, Needed
from rodent.studies.detection import Observed, Test
from rodent.studies.estimates import UPPER


def draw_replicates(seed: int, pool: int, replicates: int, largest: int) -> Array:
    """Return (replicate, animal) positions in a pool. A smaller study takes the first columns."""
    random, size = np.random.default_rng(seed), pool // SUBPOOLS
    draws = [random.choice(size, largest, replace=False) for _ in range(replicates)]
    return np.asarray(np.array(draws, np.int32) + size * _subpools(replicates)[:, None])


def _subpools(replicates: int) -> Array:
    return np.arange(replicates, dtype=np.int32) % SUBPOOLS


def detections(
    test: Test, alpha: float, group: Observed, control: Observed, sizes: Sequence[Sequence[int]]
) -> Array:
    """Return (size, replicate) verdicts, for pairs of the group's and the control's size."""
    return np.array(
        [test(group.at(np.s_[:, :n]), control.at(np.s_[:, :m])) < alpha for n, m in sizes]
    )


def power_of(detected: Array, sizes: Sequence[Sequence[int]], pool: int) -> list[Interval]:
    """Return each size's share, with the exact limits of as many independent trials as it is worth.

    That is Korn and Graubard's interval for clustered data.
    """
    replicates = detected.shape[1]
    subpools = _subpools(replicates)
    shares = np.array([np.bincount(subpools, row) for row in detected]) / np.bincount(subpools)
    power = detected.mean(axis=1)
    variance = shares.var(axis=1, ddof=1) / SUBPOOLS
    variance *= (stats.t.ppf(UPPER, SUBPOOLS - 1) / special.ndtri(UPPER)) ** 2
    # Subpools may agree by luck. One that holds a single study is worth a single trial, and where
    # there is no effect its worth grows as the square of the studies that it holds.
    most = np.minimum(SUBPOOLS * (pool // SUBPOOLS / np.max(sizes, axis=1)) ** 2, replicates)
    with np.errstate(divide="ignore", invalid="ignore"):
        trials = np.fmin(power * (1 - power) / variance, most)
    hits, misses = power * trials, (1 - power) * trials
    lows = np.where(hits > 0, special.betaincinv(hits, misses + 1, 1 - UPPER), 0)
    highs = np.where(misses > 0, special.betaincinv(hits + 1, misses, UPPER), 1)
    return [Interval(value=v, low=a, high=b) for v, a, b in zip(power, lows, highs, strict=True)]


def animals_needed(sizes: list[int], curve: list[Interval], target: float) -> Needed:
    return Needed(
        animals=_crossing(sizes, [point.value for point in curve], target),
        low=_crossing(sizes, [point.high for point in curve], target),
        high=_crossing(sizes, [point.low for point in curve], target),
    )


def _crossing(sizes: list[int], powers: list[float], target: float) -> int | None:
    """Return the size from which a curve keeps the target, on straight lines between sizes."""
    short = [number for number, power in enumerate(powers) if power < target]
    if not short:
        return sizes[0]
    if short[-1] == len(sizes) - 1:
        return None
    around = slice(short[-1], short[-1] + 2)
    return math.ceil(round(float(np.interp(target, powers[around], sizes[around])), 9))
