"""The normal, binomial, uniform, Poisson and exponential models, from definitions.

A posterior is a `Bell` on an unbounded axis: the logit of a probability, or the
logarithm of a mean.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import mpmath as mp

# A discrepancy between neighbouring floats cancels 32 digits.
exactly = mp.workdps(60)
# At n = 1e12 a log density cancels 14.
closely = mp.workdps(30)


class Bell(NamedTuple):
    log_density: Callable
    centre: mp.mpf
    width: mp.mpf

    def integral(self, function, kinks=(), low=-mp.inf, high=mp.inf):
        steps = (-64, -32, -16, -8, -4, -2, 0, 2, 4, 8, 16, 32, 64)
        grid = [self.centre + step * self.width for step in steps]
        low, high = max(low, grid[0]), min(high, grid[-1])
        cuts = sorted({low, high, *(x for x in (*grid, *kinks) if low < x < high)})
        return sum(
            mp.quad(
                lambda x: function(x) * mp.exp(self.log_density(x)),
                panel,
                method="gauss-legendre",
                maxdegree=4,
            )
            for panel in pairwise(cuts)
        )


def logit(p):
    return mp.log(p) - mp.log1p(-p)


def expit(x):
    return 1 / (1 + mp.exp(-x))


@closely
def beta_logit(r, n):
    a, b = mp.mpf(r) + 0.5, mp.mpf(n) - r + 0.5
    constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
    return Bell(
        lambda x: constant + a * x - (a + b) * mp.log(1 + mp.exp(x)),
        mp.log(a / b),
        mp.sqrt(1 / a + 1 / b),
    )


@closely
def gamma_log(shape):
    shape = mp.mpf(shape)
    constant = mp.loggamma(shape)
    return Bell(
        lambda x: shape * x - mp.exp(x) - constant, mp.log(shape), 1 / mp.sqrt(shape)
    )


def _smaller_direction(divergence, a, b):
    return min(divergence(a, b), divergence(b, a))


def _finite_kl(true, approx):
    return sum(p * mp.log(p / q) for p, q in zip(true, approx, strict=True))


def _poisson_kl(true, approx):
    return true * mp.log(true / approx) - true + approx


def _exponential_kl(true, approx):
    return mp.log(approx / true) + true / approx - 1


@exactly
def normal_discrepancy(mean, mean0, n, sigma):
    return n * (mp.mpf(mean) - mean0) ** 2 / (2 * mp.mpf(sigma) ** 2)


@closely
def normal_statistic(z):
    posterior = Bell(lambda x: -(x**2 + mp.log(2 * mp.pi)) / 2, mp.mpf(0), mp.mpf(1))
    return posterior.integral(lambda x: (x - z) ** 2 / 2)


@mp.workdps(400)
def binomial_discrepancy(p, p0, n):
    p, p0 = mp.mpf(p), mp.mpf(p0)
    return n * _smaller_direction(_finite_kl, (p, 1 - p), (p0, 1 - p0))


@closely
def binomial_statistic(r, n, p0):
    p0 = mp.mpf(p0)

    def delta(x):
        return n * _smaller_direction(_finite_kl, (expit(x), expit(-x)), (p0, 1 - p0))

    return beta_logit(r, n).integral(delta, kinks=(logit(p0), -logit(p0)))


@exactly
def binomial_asymptotic_statistic(r, n, p0):
    observed, expected = (2 * mp.asin(mp.sqrt(p)) for p in (mp.mpf(r) / n, p0))
    return (1 + n * (observed - expected) ** 2) / 2


@exactly
def uniform_discrepancy(theta, theta0, n):
    def divergence(true, approx):
        return mp.log(approx / true) if true <= approx else mp.inf

    return n * _smaller_direction(divergence, mp.mpf(theta), mp.mpf(theta0))


@closely
def uniform_statistic(x_max, n, theta0):
    """Under the Pareto posterior, w = n log(theta / x_max) is standard exponential."""
    if x_max > theta0:
        return mp.inf
    null = n * mp.log(mp.mpf(theta0) / x_max)
    posterior = Bell(lambda w: -w, mp.mpf(0), mp.mpf(1))
    return posterior.integral(lambda w: abs(w - null), kinks=[null], low=0)


@exactly
def poisson_discrepancy(mean, mean0):
    return _smaller_direction(_poisson_kl, mp.mpf(mean), mp.mpf(mean0))


@closely
def poisson_statistic(count, expected):
    expected = mp.mpf(expected)
    return gamma_log(count + 0.5).integral(
        lambda x: _smaller_direction(_poisson_kl, mp.exp(x), expected),
        kinks=[mp.log(expected)],
    )


@exactly
def exponential_discrepancy(mean, mean0, n):
    return n * _smaller_direction(_exponential_kl, mp.mpf(mean), mp.mpf(mean0))


@closely
def exponential_statistic(mean, n, mean0):
    total, mean0 = n * mp.mpf(mean), mp.mpf(mean0)
    return gamma_log(n).integral(
        lambda x: n * _smaller_direction(_exponential_kl, total / mp.exp(x), mean0),
        kinks=[mp.log(total / mean0)],
    )


@closely
def gamma_tail(shape, x, upper):
    """P(G > x) or P(G < x), by stepping away from x at the density's rate of decay."""
    bell, start = gamma_log(shape), mp.log(x)
    width = 1 / (abs(shape - x) + mp.sqrt(shape))
    beyond = {"low" if upper else "high": start}
    if upper == (x > shape):
        return Bell(bell.log_density, start, width).integral(lambda _: 1, **beyond)
    return 1 - gamma_tail(shape, x, not upper)


def poisson_pvalue(count, expected):
    at_most = gamma_tail(count + 1, expected, upper=True)
    at_least = gamma_tail(count, expected, upper=False) if count else 1
    return min(1, 2 * at_most, 2 * at_least)


@closely
def minimum(d, start, width):
    """Where d is smallest, by Newton's method on central differences."""
    x, step = mp.mpf(start), mp.mpf(width) * 1e-6
    for _ in range(20):
        left, middle, right = d(x - step), d(x), d(x + step)
        move = step * (right - left) / (2 * (right - 2 * middle + left))
        x -= move
        if abs(move) < step:
            return x
    raise ArithmeticError("Newton's method did not converge")
