"""Describes how one measure is spread over a batch's runs, and ranks the runs by it."""

import math
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from rodent.analysis.tables import Array
from rodent_gateway.batches.columns import Column

Order = Literal["given", "ascending", "descending"]
_FEWEST_BINS, _MOST_BINS = 10, 48


class _Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Quantiles(_Reply):
    """Interpolated linearly, as pandas does."""

    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float


class Spread(_Reply):
    variant: str | None
    measured: bool
    """False if the variant lacks the measure's region or source."""
    n: int
    """The runs that have a value. The statistics are of these alone."""
    never: int
    """The runs in which it never happened."""
    mean: float | None
    sd: float | None
    """The sample's, with n - 1."""
    quantiles: Quantiles | None
    counts: list[int]
    """Runs in each bin."""


class Distribution(_Reply):
    edges: list[float]
    """Of the bins, which all variants share. A bin holds its lower edge, and the last both."""
    variants: list[Spread]


class RankedRun(_Reply):
    variant: str | None
    seed: int
    value: float | None


class Ranking(_Reply):
    total: int
    runs: list[RankedRun]


def distribution_of(measure: dict[str | None, Column]) -> Distribution:
    known = [values[~np.isnan(values)] for values, _ in measure.values()]
    edges = _edges(np.concatenate(known))
    spreads = [
        Spread(
            variant=variant,
            measured=column.present,
            n=len(values),
            never=len(column.values) - len(values) if column.present else 0,
            mean=values.mean() if len(values) else None,
            sd=values.std(ddof=1) if len(values) > 1 else None,
            quantiles=_quantiles(values) if len(values) else None,
            counts=np.histogram(values, edges)[0].tolist() if edges else [],
        )
        for (variant, column), values in zip(measure.items(), known, strict=True)
    ]
    return Distribution(edges=edges, variants=spreads)


def _quantiles(values: Array) -> Quantiles:
    found = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    return Quantiles(**dict(zip(Quantiles.model_fields, found, strict=True)))


def _edges(values: Array) -> list[float]:
    if not len(values):
        return []
    low, high = float(values.min()), float(values.max())
    if low == high:
        return [low - 0.5, low + 0.5]
    bins = min(max(round(1.5 * math.sqrt(len(values))), _FEWEST_BINS), _MOST_BINS)
    thousandths = np.round(values * 1000)
    if not np.allclose(values * 1000, thousandths, rtol=1e-12, atol=0):
        return [float(edge) for edge in np.linspace(low, high, bins + 1)]
    # Counts and times come in steps. Each bin takes as many as the next, or they look like a comb.
    step = math.gcd(int(np.gcd.reduce(thousandths.astype(np.int64))), 1000) / 1000
    steps = round((high - low) / step) + 1
    width = math.ceil(steps / bins)
    return [low + step * (width * n - 0.5) for n in range(math.ceil(steps / width) + 1)]


def ranking_of(
    seeds: dict[str | None, Column], measure: dict[str | None, Column], order: Order, page: slice
) -> Ranking:
    """Rank the variants in `seeds`. Ties keep the table's order, and runs with no value go last."""
    names = list(seeds)
    variants = np.repeat(np.arange(len(names)), [len(seeds[name].values) for name in names])
    every_seed = np.concatenate([seeds[name].values for name in names])
    values = np.concatenate([measure[name].values for name in names])
    rows = (
        np.arange(len(values))
        if order == "given"
        else np.argsort(values if order == "ascending" else -values, kind="stable")
    )
    runs = [
        RankedRun(
            variant=names[variants[row]],
            seed=int(every_seed[row]),
            value=None if np.isnan(values[row]) else float(values[row]),
        )
        for row in rows[page]
    ]
    return Ranking(total=len(values), runs=runs)
