"""A batch's statistics and rankings, against pandas on its whole table."""

import io

import numpy as np
import pandas as pd
import pytest

from rodent_gateway.batches.columns import Column
from rodent_gateway.batches.statistics import distribution_of
from tests.support.team import Team, ok, refusal

STATISTICS = ["count", "mean", "std", "min", "25%", "50%", "75%", "max"]


class Results:
    def __init__(self, team, **asked):
        self.http, self.path = team.http, f"/batches/{team.submit('batches', **asked)['id']}"
        self.table = pd.read_parquet(io.BytesIO(self.get("results", format="parquet").content))

    def get(self, part, **params):
        return self.http.get(f"{self.path}/{part}", params=params)


@pytest.fixture(scope="module")
def results(deployment):
    """Two jobs a variant, and one variant whose lamp has another name."""
    team = Team(deployment)
    renamed = {"stimuli": [team.document["stimuli"][0] | {"id": "torch"}]}
    variants = {"control": {}, "shut": {"doors.gate.open": False}, "renamed": renamed}
    return Results(team, seeds={"count": 4200}, steps=60, variants=variants)


def test_the_measures_are_those_of_every_variant(results):
    others = ["variant", "seed", "simulated"]
    assert ok(results.get("measures")) == list(results.table.columns.drop(others))


@pytest.mark.parametrize(
    "measure",
    ["distance_cm", "west.entries", "east.first_entry_s", "duration_s", "torch.exposure_auc"],
)
def test_a_distribution_is_what_pandas_finds(results, measure):
    found = ok(results.get("distribution", measure=measure))
    groups = results.table.groupby("variant", sort=False)[measure]
    for spread, (name, values) in zip(found["variants"], groups, strict=True):
        quantiles = (spread["quantiles"] or dict.fromkeys(range(5))).values()
        told = pd.Series([spread["n"], spread["mean"], spread["sd"], *quantiles], dtype=float)
        assert list(told) == pytest.approx(list(values.describe()[STATISTICS]), nan_ok=True)
        lacking = measure.startswith("torch") and name != "renamed"
        assert (spread["variant"], spread["measured"]) == (name, not lacking)
        assert spread["never"] == (0 if lacking else values.isna().sum())
        bins = pd.cut(values, [*found["edges"][:-1], float("inf")], right=False)
        assert spread["counts"] == list(bins.value_counts(sort=False))
        assert sum(spread["counts"]) == spread["n"]


@pytest.mark.parametrize("order", ["given", "ascending", "descending"])
@pytest.mark.parametrize(("variant", "offset"), [(None, 0), (None, 12_500), ("control", 4_050)])
def test_a_ranking_is_what_pandas_sorts(results, order, variant, offset):
    measure, table = "east.first_entry_s", results.table
    assert 0 < table[table.variant == "control"][measure].count() < 4200
    only = {"variant": variant} if variant else {}
    table = table[table.variant == variant] if variant else table
    if order != "given":
        table = table.sort_values(measure, ascending=order == "ascending", kind="stable")
    found = ok(
        results.get("ranking", measure=measure, order=order, offset=offset, limit=200, **only)
    )
    page = table[["variant", "seed", measure]][offset : offset + 200]
    assert found["total"] == len(table)
    assert [tuple(run.values()) for run in found["runs"]] == [
        (name, seed, None if pd.isna(value) else value) for name, seed, value in page.values
    ]


def test_one_run_with_the_largest_seed_in_which_nothing_happens(team):
    lone = Results(team, seeds=[2**63 - 1], steps=1)
    runs = ok(lone.get("ranking", measure="east.first_entry_s"))["runs"]
    assert runs == [{"variant": None, "seed": 2**63 - 1, "value": None}]
    never = ok(lone.get("distribution", measure="east.first_entry_s"))
    assert (never["edges"], never["variants"][0]["never"]) == ([], 1)
    (steps,) = ok(lone.get("distribution", measure="steps"))["variants"]
    assert (steps["mean"], steps["sd"], steps["counts"]) == (1, None, [1])


def test_unknown_names_and_unfinished_batches_are_refused(results, team):
    assert refusal(results.get("distribution", measure="simulated")) == (404, "not-found")
    assert refusal(results.get("ranking", measure="steps", variant="dim")) == (404, "not-found")
    made = ok(team.http.post(f"{team.experiment}/batches", json={"seeds": {"count": 50_000}}))
    ok(team.http.post(f"/batches/{made['id']}/cancel"))
    assert refusal(team.http.get(f"/batches/{made['id']}/measures")) == (409, "not-done")


@pytest.mark.parametrize("step", [1, 0.1, 0.05])
def test_evenly_spread_counts_and_times_give_a_level_histogram(step):
    (spread,) = distribution_of({None: Column(np.arange(3, 103) * step, present=True)}).variants
    assert spread.counts == [7] * 14 + [2]
