"""The linear and multivariate normal statistics, against SciPy's t test and quad."""

from math import exp, log1p, sqrt

import numpy as np
from scipy import integrate, special, stats

from benchmarks.races import Race
from brc.models import linear, multinormal


def mean_by_quad(function, weight, peak, width):
    """The mean of `function` under an unnormalised density of a positive variable."""
    limits = max(0, peak - 8 * width), peak + 8 * width
    mass, moment = (
        integrate.quad(integrand, *limits, epsabs=0, epsrel=1e-8)[0]
        for integrand in (weight, lambda x: weight(x) * function(x))
    )
    return moment / mass


def linear_by_quad(f, q, df):
    """Over the root of the noncentrality, with what F's density has of it."""
    n, explained = q + df + 1, q * f / (q * f + df)

    def weight(rho):
        half = rho * rho / 2
        kummer = special.hyp1f1((q + df) / 2, q / 2, explained * half)
        return exp(-half) * kummer / sqrt(1 + half / n)

    def delta(rho):
        return n / 2 * log1p(rho * rho / n)

    return mean_by_quad(delta, weight, sqrt(q * f), sqrt(1 + q * f / df))


def multinormal_by_quad(z2, k):
    """Eq. 42 of Bernardo and Rueda, over the root of the noncentrality."""
    z, order = sqrt(z2), k / 2 - 1

    def weight(rho):
        return exp(-((rho - z) ** 2) / 2) * special.ive(order, rho * z) / rho**order

    return mean_by_quad(lambda rho: rho * rho / 2, weight, sqrt(max(z2 - k, 0)), 1.5)


def samples_of_30(rng, size):
    x = rng.normal(rng.uniform(0, 1, (size, 1)), 1, (size, 30))
    return 30 * x.mean(axis=1) ** 2 / x.var(axis=1, ddof=1), x


def f_statistics(rng, size):
    q, df = rng.integers(1, 8, size), rng.integers(10, 200, size)
    return rng.noncentral_f(q, df, rng.uniform(0, 15, size)), q, df


def distances(rng, size):
    k = np.round(10 ** rng.uniform(0.3, 2, size)).astype(np.int64)
    return rng.noncentral_chisquare(k, rng.uniform(0, 30, size)), k


RACES = [
    Race(
        "linear.statistic, for a t test",
        "`scipy.stats.ttest_1samp` on 30 values",
        samples_of_30,
        lambda t2, _: linear.statistic(t2, 1, 29, 30),
        lambda _, x: stats.ttest_1samp(x, 0),
        array_target=10,
    ),
    Race(
        "linear.statistic, for an F test",
        "`quad`",
        f_statistics,
        lambda f, q, df: linear.statistic(f, q, df, q + df + 1),
        linear_by_quad,
        agreement=1e-8,
    ),
    Race(
        "multinormal.statistic",
        "`quad`",
        distances,
        multinormal.statistic,
        multinormal_by_quad,
        agreement=1e-8,
    ),
]
