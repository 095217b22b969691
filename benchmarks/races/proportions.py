"""The statistic for two proportions, against nested calls of quad."""

from math import exp, log, log1p, sqrt

import numpy as np
from scipy import integrate, special

from benchmarks.races import Race
from brc.models import proportions


def beta_mean(function, r, n):
    """The mean of `function` under Beta(r + 1/2, n - r + 1/2)."""
    a, b = r + 0.5, n - r + 0.5
    constant = float(special.betaln(a, b))

    def integrand(p):
        return function(p) * exp((a - 1) * log(p) + (b - 1) * log1p(-p) - constant)

    # quad would miss a narrow peak, so it is told where to look.
    mean, reach = a / (n + 1), (7 * sqrt(a * b / n) + 15) / n
    limits = max(0, mean - reach), min(1, mean + reach)
    return integrate.quad(integrand, *limits, epsabs=0, epsrel=1e-6)[0]


def proportions_by_quad(r1, n1, r2, n2):
    w1, w2 = n1 / (n1 + n2), n2 / (n1 + n2)

    def entropy(p):
        return -p * log(p) - (1 - p) * log1p(-p)

    def delta(p1, p2):
        forward = entropy(w1 * p1 + w2 * p2) - w1 * entropy(p1) - w2 * entropy(p2)
        backward = -log(p1**w1 * p2**w2 + (1 - p1) ** w1 * (1 - p2) ** w2)
        return (n1 + n2) * min(forward, backward)

    return beta_mean(lambda p2: beta_mean(lambda p1: delta(p1, p2), r1, n1), r2, n2)


def two_groups(rng, size):
    n1 = np.round(10 ** rng.uniform(1, 3.5, size)).astype(np.int64)
    n2 = np.round(n1 * rng.uniform(0.5, 2, size)).astype(np.int64)
    p = rng.uniform(0.05, 0.8, size)
    return rng.binomial(n1, p), n1, rng.binomial(n2, p * rng.uniform(1, 1.2, size)), n2


RACES = [
    Race(
        "proportions.statistic",
        "`quad` within `quad`",
        two_groups,
        proportions.statistic,
        proportions_by_quad,
        agreement=1e-5,
    )
]
