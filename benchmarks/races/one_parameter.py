"""The binomial statistic against SciPy's test, and the integrals against quad."""

from collections.abc import Callable
from math import exp, lgamma, log, sqrt
from typing import Any

import numpy as np
from scipy import integrate, stats

from benchmarks.races import Race
from brc.models import binomial, exponential, poisson


def gamma_mean(function: Callable[[float], float], shape: float, kink: float) -> float:
    """The mean of `function` under Gamma(shape), split at its kink and at the peak."""
    constant = lgamma(shape)

    def integrand(x: float) -> float:
        return function(x) * exp((shape - 1) * log(x) - x - constant)

    # Over an infinite range quad misses a narrow peak, so it is told where to look.
    low, high = max(0, shape - 8 * sqrt(shape)), shape + 8 * sqrt(shape) + 20
    points = [x for x in (kink, shape) if low < x < high]
    return float(
        integrate.quad(integrand, low, high, points=points, epsabs=0, epsrel=1e-8)[0]
    )


def poisson_by_quad(count: int, expected: float) -> float:
    def delta(mean: float) -> float:
        ratio, excess = log(mean / expected), mean - expected
        return min(mean * ratio - excess, excess - expected * ratio)

    return gamma_mean(delta, count + 0.5, expected)


def exponential_by_quad(mean: float, n: int, mean0: float) -> float:
    null = n * mean / mean0

    def delta(x: float) -> float:
        rho = min(x / null, null / x)
        return n * (rho - 1 - log(rho))

    return gamma_mean(delta, n, null)


def sizes(rng: np.random.Generator, size: int) -> Any:
    return np.round(10 ** rng.uniform(0.5, 4, size)).astype(np.int64)


def trials(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n, p0 = sizes(rng, size), rng.uniform(0.05, 0.95, size)
    return rng.binomial(n, p0 * rng.uniform(0.95, 1.05, size)), n, p0


def events(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    expected = 10 ** rng.uniform(0, 4, size)
    return rng.poisson(expected * rng.uniform(0.95, 1.05, size)), expected


def lifetimes(rng: np.random.Generator, size: int) -> tuple[Any, ...]:
    n = sizes(rng, size)
    return rng.gamma(n) / n, n, rng.uniform(0.95, 1.05, size)


RACES = [
    Race(
        "binomial.statistic",
        "scipy.stats.binomtest",
        trials,
        binomial.statistic,
        stats.binomtest,
    ),
    Race(
        "poisson.statistic",
        "scipy.integrate.quad",
        events,
        poisson.statistic,
        poisson_by_quad,
        agreement=1e-8,
    ),
    Race(
        "exponential.statistic",
        "scipy.integrate.quad",
        lifetimes,
        exponential.statistic,
        exponential_by_quad,
        agreement=1e-8,
    ),
]
