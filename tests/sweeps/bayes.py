import numpy as np

from brc import bayes
from tests.oracles import bayes as oracle
from tests.sweeps import Sweep, log_uniform
from tests.sweeps.power import ALTERNATIVES, chance, size


def either(rng, usual, extreme):
    return log_uniform(rng, *(usual if rng.random() < 0.5 else extreme))


def draw_normal(rng):
    n = round(either(rng, (1, 1000), (1, 1e30)))
    z = either(rng, (0.1, 40), (1e-9, 1e150))
    return z, n, either(rng, (0.01, 100), (1e-100, 1e100))


def draw_point(rng):
    return rng.normal(0, 10), *draw_normal(rng)[1:], chance(rng, 1e-15)


def draw_iso(rng):
    posterior, prior = sorted([chance(rng, 1e-15), chance(rng, 1e-15)])
    return prior, *draw_normal(rng)[1:], posterior


def draw_binomial(rng):
    n, p0 = size(rng), chance(rng, rng.choice([1e-250, 1e-9]))
    near = n * p0 + rng.normal(0, 4) * (n * p0 * (1 - p0)) ** 0.5
    r = int(np.clip(rng.choice([near, near, n * rng.random(), 0, n]), 0, n))
    return (
        r,
        n,
        p0,
        either(rng, (0.5, 5), (1e-6, 1e6)),
        either(rng, (0.5, 5), (1e-6, 1e6)),
    )


def draw_prior(rng):
    tau = either(rng, (0.1, 10), (1e-12, 1e12))
    b = float(np.clip(tau * either(rng, (0.01, 10), (1e-12, 999)), 1e-12, 1e12))
    return b, tau, chance(rng, 1e-15)


def draw_density(rng):
    b, tau, prior = draw_prior(rng)
    theta = b + rng.normal(0, 3) * tau / (1 + b / tau)
    return float(np.clip(theta, -1e12, 1e12)), b, tau, prior


def draw_interval(rng):
    n, (b, tau, prior) = size(rng), draw_prior(rng)
    mean = rng.choice([-b, 0, b, b + b / (n * tau**2)]) + rng.normal(0, 5) / n**0.5
    return float(np.clip(mean, -1e12, 1e12)), n, b, tau, prior


def draw_t(rng):
    t = float(rng.choice([-1, 1]) * either(rng, (0.1, 50), (1e-3, 1e20)))
    n2 = size(rng) if rng.random() < 0.5 else None
    return t, size(rng, 2), n2, either(rng, (0.1, 2), (1e-6, 1e6))


SWEEPS = [
    Sweep(
        "bayes.log_bf10_normal",
        bayes.log_bf10_normal,
        oracle.log_bf10_normal,
        draw_normal,
        corners=((1e150, 1e30, 1e100), (1e150, 1, 1e-100), (0, 1, 1)),
        floor=1,
    ),
    Sweep(
        "bayes.point_null",
        bayes.point_null,
        oracle.point_null,
        draw_point,
        corners=((37, 1e9, 1, 1e-9), (1.96, 1e30, 1e100, 1e-15)),
    ),
    Sweep(
        "bayes.iso_posterior",
        bayes.iso_posterior,
        oracle.iso_posterior,
        draw_iso,
        corners=((0.5, 20, 0.5), (0.05, 1, 1e-100), (1 - 1e-9, 1e30, 1e100, 1e-9)),
    ),
    Sweep(
        "bayes.log_bf10_binomial",
        bayes.log_bf10_binomial,
        oracle.log_bf10_binomial,
        draw_binomial,
        corners=(
            (500_001_000_000, 10**12),
            (0, 1, 1e-9, 1e6, 1e6),
            (0, 1, 1e-250, 1e6, 1e6),
            (10**12, 10**12, 0.5, 1e6, 1e-6),
            (10**9, 10**9, 1 - 1e-9, 1e-6, 1e-6),
        ),
        floor=1,
    ),
    Sweep(
        "bayes.interval_prior",
        bayes.interval_prior,
        oracle.interval_prior,
        draw_density,
        corners=((1000.001, 1000, 1), (0, 1e-12, 1e12), (0.4, 0.4, 1)),
    ),
    Sweep(
        "bayes.interval_null",
        bayes.interval_null,
        oracle.interval_null,
        draw_interval,
        corners=((3, 100, 1e-12, 1), (1000, 1e12, 1000, 1), (1000, 1, 1000, 1)),
        points=3,
    ),
    Sweep(
        "bayes.log_bf10_t",
        bayes.log_bf10_t,
        oracle.log_bf10_t,
        draw_t,
        corners=(
            (1e6, 2, None, 1e-6),
            (1e20, 2, None, 1e-6),
            (1e20, 1e12, 1e12, 1e6),
            (6, 1e9, None, 1e-6),
            (0, 1, 2, 1e-6),
        ),
        floor=1,
    ),
    Sweep(
        "bayes.log_bf10_t, one-sided",
        bayes.log_bf10_t,
        oracle.log_bf10_t,
        lambda rng: (*draw_t(rng), ALTERNATIVES[rng.integers(1, 3)]),
        corners=((-1e6, 1e9, None, 1, "greater"), (1e6, 2, None, 1e-6, "less")),
        floor=1,
        points=2,
    ),
]
