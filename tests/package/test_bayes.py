"""Bayes factors and posterior probabilities: their defining identities."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from brc import bayes

T, N = np.ix_([0, 0.5, 2, 8, 50, 1e6], [2, 3, 30, 10**4, 10**9])


@pytest.mark.parametrize(
    ("alternative", "limits"),
    [("two-sided", (-4, 4)), ("greater", (0, 4)), ("less", (-4, 0))],
)
@pytest.mark.parametrize(("n2", "size", "df"), [(None, 12, 11), (24, 8, 34)])
def test_jzs_is_the_prior_mean_of_the_likelihood_ratio(
    n2, size, df, alternative, limits
):
    def integrand(effect):
        # The noncentral t density, as a mean over the chi-squared variable.
        s = np.linspace(0, 4, 400)[1:, None]
        given_s = stats.norm.pdf(1.7 * s - effect * math.sqrt(size)) * s
        density = stats.chi.pdf(s, df, scale=df**-0.5) * (s[1] - s[0])
        return (given_s * density).sum(axis=0) * stats.cauchy.pdf(effect, scale=0.5)

    marginal = integrate.fixed_quad(integrand, *limits, n=200)[0]
    sides = 1 if alternative == "two-sided" else 2
    expected = math.log(sides * marginal / stats.t.pdf(1.7, df))
    ours = bayes.log_bf10_t(1.7, 12, n2, 0.5, alternative)
    assert ours == pytest.approx(expected, abs=1e-8)


def test_jzs_is_symmetric_and_its_sides_average_to_the_whole():
    both = bayes.log_bf10_t(T, N)
    greater, less = (bayes.log_bf10_t(T, N, alternative=a) for a in ("greater", "less"))
    np.testing.assert_array_equal(bayes.log_bf10_t(-T, N), both)
    np.testing.assert_array_equal(bayes.log_bf10_t(-T, N, alternative="less"), greater)
    np.testing.assert_allclose(np.logaddexp(greater, less) - math.log(2), both, 1e-12)
    np.testing.assert_allclose(less[0], both[0], atol=1e-9)
    np.testing.assert_allclose(bayes.log_bf10_t(T, N, 7), bayes.log_bf10_t(T, 7, N))


def test_factors_grow_with_the_evidence():
    t = np.geomspace(0.01, 1e6, 100)
    growing = [
        bayes.log_bf10_t(t, 2),
        bayes.log_bf10_t(t, 1000, 1000),
        bayes.log_bf10_t(np.linspace(-50, 50, 101), 20, alternative="greater"),
        bayes.log_bf10_normal(t, 20),
        bayes.log_bf10_binomial(np.arange(50, 101), 100),
        -bayes.interval_null(np.linspace(0, 2), 20, 0.4, 1),
    ]
    assert all((np.diff(values) > 0).all() for values in growing)


def test_jzs_where_pingouin_fails():
    assert math.exp(bayes.log_bf10_t(1e6, 3)) == pytest.approx(690_988, abs=0.5)
    t = 48.538286790006495  # the factor itself is beyond the largest float
    assert bayes.log_bf10_t(t, 1000, 1000, 0.707) == pytest.approx(773.221469286, 1e-10)


def test_binomial_factor_is_a_ratio_of_predictive_probabilities():
    r = np.arange(31)
    expected = stats.betabinom.logpmf(r, 30, 2, 0.5) - stats.binom.logpmf(r, 30, 0.3)
    np.testing.assert_allclose(bayes.log_bf10_binomial(r, 30, 0.3, 2, 0.5), expected)
    np.testing.assert_allclose(
        bayes.log_bf10_binomial(r[::-1], 30, 0.7, 0.5, 2), expected
    )


def test_a_fixed_z_comes_to_favour_the_null():
    probability = bayes.point_null(1.96, 10.0 ** np.arange(1, 20))
    assert (np.diff(probability) > 0).all()
    assert probability[-1] > 1 - 1e-8


def test_posterior_odds_are_prior_odds_over_the_factor():
    probability = bayes.posterior_probability(np.log([1 / 8, 1, 6]), prior=0.2)
    np.testing.assert_allclose(probability, [2 / 3, 1 / 5, 1 / 25])
    assert bayes.posterior_probability([-np.inf, np.inf]).tolist() == [1, 0]


def test_iso_posterior_inverts_the_point_null():
    prior, n = np.ix_([0.1, 0.5, 0.99], [1, 20, 10**9])
    z = bayes.iso_posterior(prior, n, 0.5, posterior=0.05)
    np.testing.assert_allclose(bayes.point_null(z, n, 0.5, prior), 0.05, 1e-12)


def test_a_narrow_interval_is_the_point_null():
    z, n = np.ix_([0, 2, 6], [1, 100, 10**4])
    np.testing.assert_allclose(
        bayes.interval_null(z / np.sqrt(n), n, 1e-12, 2, 0.3),
        bayes.point_null(z, n, 4, 0.3),
        1e-9,
    )


@pytest.mark.parametrize("name", ["I", "II", "III", "IV"])
def test_interval_null_follows_from_its_prior(name):
    b, tau = 0.4, bayes.frosini_tau(name, 0.4)

    def masses(likelihood):
        def joint(theta):
            return likelihood(theta) * bayes.interval_prior(theta, b, tau, 0.3)

        parts = [(-b - 8 * tau, -b), (-b, b), (b, b + 8 * tau)]
        return np.array([integrate.fixed_quad(joint, *x, n=200)[0] for x in parts])

    np.testing.assert_allclose(masses(np.ones_like), [0.35, 0.3, 0.35], 1e-10)
    posterior = masses(stats.norm(0.6, 1 / 3).pdf)
    expected = pytest.approx(posterior[1] / posterior.sum(), rel=1e-9)
    assert bayes.interval_null(0.6, 9, b, tau, 0.3) == expected
    assert bayes.interval_null(-0.6, 9, b, tau, 0.3) == expected


def test_prior_iv_gives_half_its_mass_to_the_interval():
    b = np.array([0.02, 0.4])
    np.testing.assert_allclose(special.ndtr(b / bayes.frosini_tau("IV", b)), 0.75)
