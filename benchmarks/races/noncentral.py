"""The linear and multivariate normal statistics, against SciPy's t test and quad."""

from math import exp, expm1, log1p, sqrt

import numpy as np
from scipy import integrate, special, stats

from benchmarks.races import Race
from brc.models import linear, multinormal


def area(function, peak, width):
    """An integral over the root of the noncentrality. quad is told where to look."""
    limits = max(0, peak - 8 * width), peak + 8 * width
    return integrate.quad(function, *limits, epsabs=0, epsrel=1e-8)[0]


def linear_weight(f, q, df):
    """The unnormalised posterior of that root, with its peak and width."""
    n, explained = q + df + 1, q * f / (q * f + df)

    def weight(rho):
        half = rho * rho / 2
        kummer = special.hyp1f1((q + df) / 2, q / 2, explained * half)
        return exp(-half) * kummer / sqrt(1 + half / n)

    return weight, sqrt(q * f), sqrt(1 + q * f / df)


def multinormal_weight(z2, k):
    """The same for a known covariance: eq. 42 of Bernardo and Rueda."""
    z, order = sqrt(z2), k / 2 - 1

    def weight(rho):
        return exp(-((rho - z) ** 2) / 2) * special.ive(order, rho * z) / rho**order

    return weight, sqrt(max(z2 - k, 0)), 1.5


def linear_by_quad(f, q, df):
    n, (weight, *span) = q + df + 1, linear_weight(f, q, df)
    moment = area(lambda rho: weight(rho) * log1p(rho * rho / n), *span)
    return n / 2 * moment / area(weight, *span)


def multinormal_by_quad(z2, k):
    weight, *span = multinormal_weight(z2, k)
    return area(lambda rho: weight(rho) * rho * rho, *span) / area(weight, *span) / 2


def linear_density_by_quad(f, q, df):
    """At a discrepancy of 2."""
    n, (weight, *span) = q + df + 1, linear_weight(f, q, df)
    rho = sqrt(n * expm1(4 / n))
    return weight(rho) * exp(4 / n) / rho / area(weight, *span)


def multinormal_density_by_quad(z2, k):
    """At a discrepancy of 2."""
    weight, *span = multinormal_weight(z2, k)
    return weight(2) / 2 / area(weight, *span)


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
    Race(
        "linear.posterior",
        "`quad`",
        f_statistics,
        lambda f, q, df: linear.posterior(2, f, q, df, q + df + 1),
        linear_density_by_quad,
        agreement=1e-8,
    ),
    Race(
        "multinormal.posterior",
        "`quad`",
        distances,
        lambda z2, k: multinormal.posterior(2, z2, k),
        multinormal_density_by_quad,
        agreement=1e-8,
    ),
]
