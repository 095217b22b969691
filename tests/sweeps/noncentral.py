import math

import numpy as np

from brc.models import linear, multinormal
from tests.oracles import noncentral as oracle
from tests.sweeps import Sweep, log_uniform


def whole(rng, high):
    """Small numbers are the hard ones, so half of the draws are below 30."""
    return int(log_uniform(rng, 1, rng.choice([30, high])))


def ratio(rng, q, df, largest):
    """An F statistic: typical of the null, of real data, or anywhere in the range."""
    null = math.exp(4 * rng.normal() * math.sqrt(1 / q + 1 / df))
    choices = [null, log_uniform(rng, 1e-3, 1e4), log_uniform(rng, 1e-12, largest)]
    return min(float(rng.choice(choices)), largest)


def draw_multinormal(rng, largest=1e100):
    k = whole(rng, 1e5)
    return k * ratio(rng, k, math.inf, largest / k), k


def draw_multinormal_posterior(rng):
    z2, k = draw_multinormal(rng, 1e12)
    distance = math.sqrt(2 * multinormal.statistic(z2, k)) + 4 * rng.normal()
    return distance**2 / 2, z2, k


def draw_means(rng):
    k = int(rng.integers(1, 7))
    sigmas, shape = 10 ** rng.uniform(-9, 9, k), rng.normal(size=(k, k + 1))
    cov = np.outer(sigmas, sigmas) * (shape @ shape.T)
    return *(sigmas * rng.normal(size=(2, k))).tolist(), cov.tolist(), whole(rng, 1e12)


def draw_linear(rng, largest=1e40):
    q, df = whole(rng, 1e5), whole(rng, 1e12)
    others = int(rng.choice([0, 1, log_uniform(rng, 1, 9e12)]))
    return ratio(rng, q, df, rng.choice([1e12, largest])), q, df, q + df + others


def draw_linear_posterior(rng):
    arguments = draw_linear(rng, 1e12)
    distance = math.sqrt(2 * linear.statistic(*arguments)) + 3 * rng.normal()
    return distance**2 / 2, *arguments


SWEEPS = [
    Sweep(
        "multinormal.discrepancy",
        multinormal.discrepancy,
        oracle.multinormal_discrepancy,
        draw_means,
    ),
    Sweep(
        "multinormal.statistic",
        multinormal.statistic,
        oracle.multinormal_statistic,
        draw_multinormal,
        corners=tuple(
            (z2, k)
            for z2 in (0, 1420, 1e4, 1e5, 1e8, 1e100)
            for k in (1, 2, 10**4, 10**5)
        ),
        points=30,
    ),
    Sweep(
        "multinormal.posterior",
        multinormal.posterior,
        oracle.multinormal_posterior,
        draw_multinormal_posterior,
        corners=((1e-300, 0, 1), (600, 0, 10**5), (5e11, 1e12, 1), (5e11, 1e12, 10**5)),
        points=20,
    ),
    Sweep(
        "multinormal.critical",
        multinormal.critical,
        oracle.multinormal_critical,
        lambda rng: (
            0.5 + log_uniform(rng, 1e-9, rng.choice([1e2, 1e12])),
            whole(rng, 1e5),
        ),
        corners=((5, 1), (8.32, 9414), (1e12, 10**5)),
        points=3,
    ),
    Sweep(
        "linear.discrepancy",
        linear.discrepancy,
        oracle.linear_discrepancy,
        lambda rng: (log_uniform(rng, 1e-100, 1e100), whole(rng, 1e12)),
        corners=((0, 1), (1e308, 10**12)),
    ),
    Sweep(
        "linear.statistic",
        linear.statistic,
        oracle.linear_statistic,
        draw_linear,
        corners=(
            (0, 1, 1, 2),
            (1e12, 1, 1, 2),
            (1e40, 10**5, 2, 10**5 + 2),
            (1e12, 10**4, 1, 10**4 + 2),
            (1, 10**4, 10**9, 10**9 + 10**4),
            (4, 1, 10**12, 10**13),
            (1e17, 110, 1, 4 * 10**12),
            (1e40, 10**5, 10**12, 10**13),
        ),
        points=8,
    ),
    Sweep(
        "linear.posterior",
        linear.posterior,
        oracle.linear_posterior,
        draw_linear_posterior,
        corners=(
            (1e-300, 0, 1, 1, 2),
            (1, 1e12, 1, 3, 4),
            (2, 1, 10**5, 10**12, 10**13),
        ),
        points=4,
    ),
]
