import math
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import special, stats

import brc
from tests.oracles import generic as oracle

LINE, POSITIVE, UNIT = (-math.inf, math.inf), (0, math.inf), (0, 1)
WAITS = [3, 5, 7, 18, 43, 85, 91, 98]


def assert_same(result, expected):
    assert result.statistic == pytest.approx(expected.statistic, rel=1e-4)
    low, high = expected.credible_interval()
    got = [result.estimate(), *result.credible_interval()]
    wanted = [expected.estimate(), low, high]
    np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-4 * (high - low))


@pytest.mark.parametrize(
    ("n", "mean", "sigma", "null"),
    [(1, 0, 1, 0), (20_000, 0, 1, 5), (10, 1e9, 1, 1e9), (10, 0, 1e-100, 0)],
)
def test_a_normal_mean_is_the_z_test(n, mean, sigma, null):
    x = np.random.default_rng(n).normal(mean, sigma, n)
    result = brc.model_test(lambda m: stats.norm(m, sigma), x, null=null, bounds=LINE)
    expected = brc.z_test(x, null=null, sigma=sigma)
    assert_same(result, expected)
    assert result.pvalue == pytest.approx(expected.pvalue, rel=1e-5)


@pytest.mark.parametrize(
    ("r", "n", "null"),
    [(0, 1, 0.5), (3, 20, 0.3), (9, 10, 0.8), (20, 20, 0.9), (500_900, 10**6, 0.5)],
)
def test_tosses_are_the_binomial_test(r, n, null):
    x = np.arange(n) < r
    result = brc.model_test(stats.bernoulli, x, null=null, bounds=UNIT)
    assert_same(result, brc.binomial_test(r, n, null=null))
    deviance = 2 * special.rel_entr([r, n - r], [n * null, n - n * null]).sum()
    assert result.pvalue == pytest.approx(stats.chi2.sf(deviance, 1), rel=1e-5)


@pytest.mark.parametrize(
    ("x", "null"), [([0], 1), ([3, 5, 1], 2), ([2], 1e6), ([10**9], 1e9 + 5e4)]
)
def test_counts_are_the_poisson_test(x, null):
    result = brc.model_test(stats.poisson, x, null=null, bounds=POSITIVE)
    assert_same(result, brc.poisson_test(sum(x), len(x), null=null))


@pytest.mark.parametrize(("x", "null"), [([2], 1), (WAITS, 100), ([1e-50] * 3, 1)])
def test_waits_are_the_exponential_test(x, null):
    result = brc.model_test(lambda m: stats.expon(0, m), x, null=null, bounds=POSITIVE)
    assert_same(result, brc.exponential_test(x, null=null))


@pytest.mark.parametrize(
    ("to_mean", "null", "bounds"),
    [
        (lambda rate: 1 / rate, 0.01, POSITIVE),
        (math.exp, math.log(100), LINE),
        (lambda survival: -1 / math.log(survival), math.exp(-0.01), UNIT),
    ],
)
def test_reparametrising_changes_nothing(to_mean, null, bounds):
    result = brc.model_test(
        lambda t: stats.expon(0, to_mean(t)), WAITS, null=null, bounds=bounds
    )
    expected = brc.exponential_test(WAITS, null=100)
    assert result.statistic == pytest.approx(expected.statistic, rel=1e-4)
    assert to_mean(result.estimate()) == pytest.approx(expected.estimate(), rel=1e-4)
    ends = sorted(map(to_mean, result.credible_interval()))
    assert ends == pytest.approx(expected.credible_interval(), rel=1e-4)


@pytest.mark.parametrize("r", [0, 20])
def test_a_likelihood_that_rises_for_ever(r):
    result = brc.model_test(
        lambda logit: stats.binom(20, special.expit(logit)), [r], null=2, bounds=LINE
    )
    expected = brc.binomial_test(r, 20, null=special.expit(2))
    assert result.statistic == pytest.approx(expected.statistic, rel=1e-4)
    ends = special.expit(result.credible_interval())
    assert ends == pytest.approx(expected.credible_interval(), rel=1e-4)


def test_a_posterior_pressed_against_a_bound():
    result = brc.model_test(stats.norm, [-3, -2, -4, -3], null=0, bounds=POSITIVE)
    posterior = stats.truncnorm(6, math.inf, -3, 0.5)
    assert result.statistic == pytest.approx(4 * posterior.moment(2) / 2, rel=1e-4)
    assert result.estimate() == pytest.approx(posterior.mean(), rel=1e-4)
    assert result.credible_interval() == pytest.approx((0, posterior.ppf(0.95)), 1e-4)
    assert result.pvalue == pytest.approx(1, abs=1e-4)


def test_a_family_given_as_a_table():
    def genotypes(p):
        masses = [(1 - p) ** 2, 2 * p * (1 - p), p * p]
        return stats.rv_discrete(values=([0, 1, 2], masses))

    result = brc.model_test(genotypes, [0, 1, 1, 2, 2, 2], null=0.5, bounds=UNIT)
    assert_same(result, brc.binomial_test(8, 12))


def test_the_estimate_is_the_lowest_of_several_dips():
    x = [-20, 20, 20.5]
    result = brc.model_test(stats.cauchy, x, null=0, bounds=LINE)
    assert result.statistic == pytest.approx(float(oracle.cauchy_centre(x, 0)), 1e-4)
    best = result.estimate()
    others = [oracle.cauchy_centre(x, at) for at in (-20, best - 0.02, best + 0.02)]
    assert oracle.cauchy_centre(x, best) < min(others)


def test_the_result_explains_draws_and_pickles():
    x = pd.Series([3, None, 5, 1], dtype="Int64")
    with pytest.raises(ValueError, match="missing"):
        brc.model_test(stats.poisson, x, null=2, bounds=POSITIVE)
    result = brc.model_test(
        stats.poisson, x, null=2, bounds=POSITIVE, nan_policy="omit"
    )
    assert (result.n, result.dropped) == (3, 1)
    assert "likelihood ratio" in repr(result)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    nulls, d = result.plot(Figure().subplots()).lines[0].get_data()
    np.testing.assert_allclose(d, brc.models.poisson.statistic(9, 3 * nulls), rtol=1e-4)


@pytest.mark.parametrize(
    ("family", "x", "null", "bounds", "message"),
    [
        (lambda t: stats.uniform(0, t), [3], 1, POSITIVE, "support moves"),
        (lambda t: stats.norm(), [3], 1, LINE, "depends on its parameter"),
        (lambda s: stats.norm(0, s), [0], 1, POSITIVE, "has not fallen away"),
        (stats.poisson, [0], 1, LINE, "bounds reach past"),
        (stats.poisson, [1.5], 1, POSITIVE, "x must be a whole number"),
        (stats.gamma, [1, -1], 1, POSITIVE, "x must be between 0 and inf"),
        (stats.gamma, [1, 0], 1, POSITIVE, "x must be clear of 0"),
        (stats.poisson, [], 1, POSITIVE, "at least 1"),
        (stats.poisson, [1], -1, POSITIVE, "null must be between"),
        (stats.gamma, [1], 0, POSITIVE, "null must be a value at which"),
        (stats.poisson, [1], 1, (2, 0), "bounds must be a pair"),
        (stats.poisson, [1], 1, (0, None), "inf for an end"),
        (stats.norm, [1e17], 0, LINE, "too narrow"),
    ],
)
def test_bad_input_is_named(family, x, null, bounds, message):
    with pytest.raises(ValueError, match=message):
        brc.model_test(family, x, null=null, bounds=bounds)
