import itertools

import numpy as np
import pytest
from scipy import stats

from rodent.studies.detection import Observed, fisher, log_rank_z, welch
from rodent.studies.estimates import describe, effect_size

NAN = np.nan


def seen(values, censored=None):
    values = np.array(values, float)
    return Observed(values, np.zeros(values.shape, bool) | np.array(censored or 0, bool))


def known(row):
    return row[~np.isnan(row)]


def test_welch_agrees_with_scipy_and_leaves_out_what_is_missing():
    random = np.random.default_rng(1)
    one, other = random.normal(0, 1, (40, 9)), random.normal(1, 3, (40, 14))
    one[random.random(one.shape) < 0.2] = NAN
    expected = stats.ttest_ind(one, other, axis=1, equal_var=False, nan_policy="omit").pvalue
    assert welch(seen(one), seen(other)) == pytest.approx(expected)


def test_equal_values_and_lone_values_detect_nothing():
    one = seen([[0.1, 0.1, 0.1], [5, NAN, NAN], [NAN] * 3])
    other = seen([[0.1] * 7, range(50, 57), range(7)])
    assert not (welch(one, other) < 0.5).any()


def test_fisher_agrees_with_scipy():
    random = np.random.default_rng(2)
    one = random.choice([0, 1, NAN], (150, 8), p=[0.6, 0.2, 0.2])
    other = random.choice([0, 1, NAN], (150, 11), p=[0.3, 0.6, 0.1])
    one[0], one[1], other[1] = NAN, 1, 1
    expected = [
        stats.fisher_exact([[sum(row == 1), sum(row == 0)] for row in pair]).pvalue
        for pair in zip(one, other, strict=True)
    ]
    assert fisher(seen(one), seen(other)) == pytest.approx(expected)


def scipy_log_rank(*sides):
    return stats.logrank(*(stats.CensoredData.right_censored(*side) for side in sides)).statistic


def test_log_rank_is_scipys_excess_of_events_over_its_spread_under_every_permutation():
    times = np.array([1, 2, 2, 2, 4, 5, 9, 9.0])
    censored = np.array([0, 0, 0, 1, 0, 1, 0, 1], bool)
    ones = np.array(list(itertools.combinations(range(8), 3)))
    others = np.array([np.setdiff1d(range(8), one) for one in ones])
    everyone = Observed(times, censored)
    excess = [
        sum(
            sum((times[one] == t) & ~censored[one])
            - sum((times == t) & ~censored) * sum(times[one] >= t) / sum(times >= t)
            for t in set(times)
        )
        for one in ones
    ]
    z = log_rank_z(everyone.at(ones), everyone.at(others))
    assert z == pytest.approx(excess / np.std(excess))
    theirs = [
        scipy_log_rank(everyone.at(a), everyone.at(b)) for a, b in zip(ones, others, strict=True)
    ]
    assert np.sign(z.round(9)).tolist() == np.sign(np.round(theirs, 9)).tolist()


def test_log_rank_meets_scipys_in_large_groups():
    random = np.random.default_rng(3)
    times = [random.exponential(scale, (5, 400)).round(1).clip(max=2) for scale in (1, 1.2)]
    one, other = (Observed(side, side == 2) for side in times)
    expected = [scipy_log_rank(one.at(row), other.at(row)) for row in range(5)]
    assert log_rank_z(one, other) == pytest.approx(expected, rel=0.02)


def test_a_difference_and_hedges_g_by_hand():
    one, other = [4, 6, 8, NAN], [1, 2, 3, 4, 5]
    group, control = describe("continuous", seen(one)), describe("continuous", seen(other))
    assert (group.animals, group.missing, group.mean.value, group.sd) == (4, 1, 6, 2)
    effect = effect_size(group, control)
    limits = stats.ttest_ind(one[:3], other, equal_var=False).confidence_interval()
    assert (effect.difference.low, effect.difference.high) == pytest.approx(tuple(limits))
    # The pooled variance is (2 * 4 + 4 * 2.5) / 6 = 3, and six degrees of freedom give J = 0.8686.
    assert effect.hedges_g.value == pytest.approx(0.8686 * 3 / 3**0.5, abs=1e-4)
    margin = 1.96 * (1 / 3 + 1 / 5 + 1.5045**2 / 16) ** 0.5
    assert effect.hedges_g.high - effect.hedges_g.value == pytest.approx(margin, abs=1e-3)


def test_a_restricted_mean_counts_the_censored():
    at_the_end = describe("latency", seen([2, 4, 10, 10], [0, 0, 1, 1]), 10)
    assert (at_the_end.censored, at_the_end.missing, at_the_end.mean.value) == (2, 0, 6.5)
    assert at_the_end.sd == pytest.approx(np.std([2, 4, 10, 10], ddof=1))
    # The curve is 1 until 2, 3/4 until 6, and 3/8 until 10.
    early = describe("latency", seen([2, 3, 6, 10], [0, 1, 0, 1]), 10)
    assert early.mean.value == pytest.approx(2 + 3 + 1.5)
    assert early.sd**2 == pytest.approx((4.5**2 / 12 + 1.5**2 / 2) * 16 / 3)
    never = describe("latency", seen([10, 10], [1, 1]), 10)
    assert (never.mean.value, never.sd) == (10, 0)


def test_shares_of_choices_differ_by_newcombes_interval():
    group = describe("choice", seen([1] * 56 + [0] * 14 + [NAN] * 3))
    effect = effect_size(group, describe("choice", seen([1] * 48 + [0] * 32)))
    # Wilson's limits are 0.6918 to 0.8770 around 0.8, and 0.4905 to 0.7004 around 0.6.
    low, high = 0.2 - np.hypot(0.1082, 0.1004), 0.2 + np.hypot(0.0770, 0.1095)
    assert (effect.difference.low, effect.difference.high) == pytest.approx((low, high), abs=2e-4)
    assert (group.missing, effect.hedges_g) == (3, None)


def test_groups_without_values_or_spread_have_no_g():
    level, empty = describe("continuous", seen([0.1] * 3)), describe("choice", seen([NAN] * 3))
    effect = effect_size(level, describe("continuous", seen([0.1] * 7)))
    assert (effect.difference.low, effect.difference.high, effect.hedges_g) == (0, 0, None)
    assert effect_size(empty, empty).difference is None
