import numpy as np
import pytest
from scipy import stats

import rodent
from rodent.schemas.study_results import Interval
from rodent.studies.detection import Observed, welch
from rodent.studies.power import animals_needed, detections, draw_replicates, power_of


def analytic_power(d, n, alpha=0.05):
    freedom, shift = 2 * n - 2, abs(d) * np.sqrt(n / 2)
    critical = stats.t.isf(alpha / 2, freedom)
    return stats.nct.sf(critical, freedom, shift) + stats.nct.sf(critical, freedom, -shift)


def powers_of_normal_pools(d, n, pool, times):
    random = np.random.default_rng(5)
    draws = [draw_replicates(seed, pool, 400, n) for seed in (1, 2)]
    for _ in range(times):
        sides = [
            Observed(random.normal(mean, 1, pool), np.zeros(pool, bool)).at(drawn)
            for mean, drawn in zip((d, 0), draws, strict=True)
        ]
        yield power_of(detections(welch, 0.05, *sides, [(n, n)]), [(n, n)], pool)[0]


@pytest.mark.parametrize(
    ("d", "n", "pool"), [(0, 30, 600), (0, 20, 1000), (0.8, 20, 2000), (1.1, 20, 1000)]
)
def test_power_is_unbiased_and_its_limits_cover_even_with_a_small_pool(d, n, pool):
    truth, found = analytic_power(d, n), list(powers_of_normal_pools(d, n, pool, 600))
    values = [one.value for one in found]
    assert np.mean(values) == pytest.approx(truth, abs=3.5 * stats.sem(values))
    assert np.mean([one.low <= truth <= one.high for one in found]) > 0.93


@pytest.fixture(scope="module")
def open_field():
    exp = rodent.experiment("open_field")
    exp.steps = 1000
    slower = {
        "treatment.condition": "medicine",
        "treatment.effect": {"factors": {"run_speed": 0.85}},
    }
    groups = [{"name": "control"}, {"name": "same"}, {"name": "slower", "overrides": slower}]
    power = {"sizes": [3, 8, 15, 30, 50], "pool": 10_000, "replicates": 6000}
    readouts = ["distance_cm", "centre_entries", "centre_latency_s", "near_walls_share"]
    design = {"experiment": exp, "groups": groups, "power": power, "readouts": readouts}
    return rodent.study(design).run()


def test_with_no_effect_power_is_the_false_positive_rate(open_field):
    same = open_field.power().query("group == 'same'")
    for column in ("power", "false_positive_rate"):
        assert same[column].max() < 0.065
        assert same.query("animals >= 15")[column].to_numpy() == pytest.approx(0.05, abs=0.015)
    assert open_field.animals_needed().query("group == 'same'").animals_needed.isna().all()


def test_with_a_known_effect_power_is_the_noncentral_ts(open_field):
    chosen = "group == 'slower' and readout == 'distance_cm'"
    g = open_field.effects().query(f"{chosen} and sample == 'pool'").hedges_g.item()
    curve = open_field.power().query(f"{chosen} and animals >= 8")
    assert curve.power.min() < 0.4 < 0.7 < curve.power.max()
    assert curve.power.to_numpy() == pytest.approx(analytic_power(g, curve.animals), abs=0.025)
    row = open_field.animals_needed().query(chosen).iloc[0]
    assert row.planned_power == pytest.approx(analytic_power(g, 12), abs=0.025)


@pytest.mark.parametrize(
    ("powers", "expected"),
    [
        ([0.2, 0.7, 0.9], (15, 13, 18)),
        ([0.9, 0.95, 1], (5, 5, 5)),
        ([0.1, 0.2, 0.77], (None, 20, None)),
        ([0.9, 0.6, 1], (15, 14, 17)),
    ],
)
def test_the_animals_needed_are_where_the_curve_last_rises_through_the_target(powers, expected):
    curve = [Interval(value=p, low=p - 0.05, high=p + 0.05) for p in powers]
    assert tuple(animals_needed([5, 10, 20], curve, 0.8).model_dump().values()) == expected


@pytest.mark.parametrize(
    ("correction", "tests", "words"),
    [("none", 1, "no correction"), ("groups", 2, "2 groups"), ("groups_and_readouts", 6, "6 gr")],
)
def test_alpha_is_divided_as_the_study_says(design, result, correction, tests, words):
    design["groups"].append({"name": "third"})
    design["power"]["correction"] = correction
    found = rodent.study(design).run()
    assert set(found.power().alpha) == {0.05 / tests}
    assert words in found.assumptions[-1]
    own, plain = (one.power().query("group == 'treated'").power.sum() for one in (found, result))
    assert own == plain if tests == 1 else own < plain
