"""A group's mean, and its difference from the control's, with 95 % limits."""

import math

import numpy as np
from scipy import special, stats

from rodent.schemas.study_results import EffectSize, Interval, Kind, Sample
from rodent.studies.detection import Observed

UPPER = 0.975


def describe(kind: Kind, observed: Observed, horizon: float | None = None) -> Sample:
    """Summarise one group. A latency's mean is restricted to `horizon`."""
    values = observed.values[~np.isnan(observed.values)]
    count, interval, sd = len(values), None, None
    if kind == "choice" and count:
        limits = stats.binomtest(int(values.sum()), count).proportion_ci(method="wilson")
        interval = Interval(value=values.mean(), low=limits.low, high=limits.high)
    elif count > 1:
        if horizon is None:
            apart = values - values[0]  # so that equal values have no spread at all
            mean, sd = values[0] + apart.mean(), apart.std(ddof=1)
        else:
            mean, sd = _restricted_mean(observed, horizon)
        interval = _around(mean, stats.t.ppf(UPPER, count - 1) * sd / math.sqrt(count))
    return Sample(
        animals=len(observed.values),
        censored=int(observed.censored.sum()),
        missing=len(observed.values) - count,
        mean=interval,
        sd=sd,
    )


def _restricted_mean(observed: Observed, horizon: float) -> tuple[float, float]:
    """Return the area under the Kaplan-Meier curve, and the spread that its variance stands for.

    If no animal is censored before the horizon, they are the plain mean and standard deviation.
    """
    times, censored = observed
    curve = stats.ecdf(stats.CensoredData.right_censored(times, censored)).sf
    steps, events = np.unique(times[~censored & (times < horizon)], return_counts=True)
    areas = np.diff([*steps, horizon]) * curve.evaluate(steps)
    at_risk = len(times) - np.searchsorted(np.sort(times), steps)
    later = areas[::-1].cumsum()[::-1]
    variance = np.sum(later**2 * events / (at_risk * np.maximum(at_risk - events, 1)))
    mean = min(steps, default=horizon) + areas.sum()
    return mean, math.sqrt(variance * len(times) ** 2 / (len(times) - 1))


def effect_size(group: Sample, control: Sample) -> EffectSize:
    if not (group.mean and control.mean):
        return EffectSize(difference=None, hedges_g=None)
    if group.sd is None or control.sd is None:
        return EffectSize(difference=_newcombe(group.mean, control.mean), hedges_g=None)
    difference = group.mean.value - control.mean.value
    if not (group.sd or control.sd):
        return EffectSize(difference=_around(difference, 0), hedges_g=None)
    counts = np.array([sample.animals - sample.missing for sample in (group, control)])
    variances = np.array([group.sd, control.sd]) ** 2
    errors = variances / counts
    welch_freedom = errors.sum() ** 2 / np.sum(errors**2 / (counts - 1))
    margin = stats.t.ppf(UPPER, welch_freedom) * math.sqrt(errors.sum())

    freedom = counts.sum() - 2
    unbiasing = special.poch((freedom - 1) / 2, 0.5) / math.sqrt(freedom / 2)
    g = unbiasing * difference / math.sqrt(np.sum((counts - 1) * variances) / freedom)
    error = math.sqrt(np.sum(1 / counts) + g**2 / (2 * counts.sum()))
    return EffectSize(
        difference=_around(difference, margin), hedges_g=_around(g, special.ndtri(UPPER) * error)
    )


def _newcombe(one: Interval, other: Interval) -> Interval:
    """Return the difference of two shares, from their Wilson intervals."""
    difference = one.value - other.value
    return Interval(
        value=difference,
        low=difference - math.hypot(one.value - one.low, other.high - other.value),
        high=difference + math.hypot(one.high - one.value, other.value - other.low),
    )


def _around(value: float, margin: float) -> Interval:
    return Interval(value=value, low=value - margin, high=value + margin)
