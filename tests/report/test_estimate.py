import numpy as np
import pandas as pd
import pytest
from scipy import stats

from schedlab.report.estimate import growth, paired_ratio, policy_ratio
from schedlab.report.words import change


def test_the_interval_is_that_of_a_paired_t_test_on_logarithms():
    ours, theirs = pd.Series([10.0, 40, 22, 90]), pd.Series([20.0, 50, 30, 200])
    ratio = paired_ratio(ours, theirs)
    expected = stats.ttest_rel(np.log(ours), np.log(theirs)).confidence_interval(0.95)
    assert [ratio.low, ratio.high] == pytest.approx(np.exp(expected))
    assert ratio.value == pytest.approx(stats.gmean(ours / theirs))


def test_runs_are_paired_by_seed_and_not_by_row():
    rows = pd.DataFrame({"policy": [*"aaabb"], "seed": [0, 1, 2, 1, 0], "wait": [1, 100, 7, 200, 2]})
    assert policy_ratio(rows, "wait", "a", "b") == pytest.approx((0.5, 0.5, 0.5, 2))


def test_one_run_has_no_interval_and_is_not_sure():
    ratio = paired_ratio(pd.Series([1.0]), pd.Series([100.0]))
    assert (ratio.value, ratio.interval, ratio.sure) == (pytest.approx(0.01), False, False)


@pytest.mark.parametrize("unit", [1e-3, 1 / 60, 1, 3600])
def test_an_effect_with_zeros_compares_the_means_in_any_unit(unit):
    ours, theirs = pd.Series([0.0, 2, 4]), pd.Series([3.0, 0, 9])
    error = stats.sem(ours / 2 - theirs / 4) * stats.t.ppf(0.975, 2)
    expected = (0.5, 0.5 * np.exp(-error), 0.5 * np.exp(error), 3)
    assert paired_ratio(ours * unit, theirs * unit) == pytest.approx(expected)


@pytest.mark.parametrize("unit", [1e-3, 1, 3600])
@pytest.mark.parametrize(
    ("ours", "theirs", "words"), [(0, 3, "100% lower"), (0, 0, "the same"), (3, 0, "infinitely higher")]
)
def test_a_policy_that_is_always_zero_has_a_plain_effect_in_any_unit(ours, theirs, words, unit):
    ratio = paired_ratio(pd.Series([ours, 2 * ours]) * unit, pd.Series([theirs, theirs]) * unit)
    assert (change(ratio.value), ratio.interval, ratio.sure) == (words, False, ours != theirs)


def test_growth_is_the_fitted_slope_over_the_whole_range():
    x, y = pd.Series([500, 1000, 5000, 20_000]), pd.Series([1.0, 2.5, 9, 45])
    line, found = stats.linregress(np.log(x), np.log(y)), growth(x, y)
    assert found.value == pytest.approx(40**line.slope)
    assert found.high == pytest.approx(40 ** (line.slope + stats.t.ppf(0.975, 2) * line.stderr))
