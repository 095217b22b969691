import math

from scipy import special, stats

import brc
from brc import information
from tests.oracles import divergence as oracle
from tests.sweeps import Sweep, log_uniform


def near(rng, value, furthest):
    """From nearly equal to `value` to `furthest` times larger or smaller."""
    return value * math.exp(
        rng.choice([-1, 1]) * log_uniform(rng, 1e-4, math.log(furthest))
    )


def locations_and_scales(rng):
    scale = log_uniform(rng, 1e-100, 1e100)
    first = scale * log_uniform(rng, 1e-3, 1e9) * rng.choice([-1, 0, 1])
    second = first + scale * log_uniform(rng, 1e-5, 1e8) * rng.choice([-1, 0, 1])
    return first, scale, second, near(rng, scale, 1e8)


def shapes_and_scales(low, high, furthest):
    def draw(rng):
        shape, scale = log_uniform(rng, low, high), log_uniform(rng, 1e-100, 1e100)
        return shape, scale, near(rng, shape, furthest), near(rng, scale, furthest)

    return draw


def pair(low, high, furthest):
    def draw(rng):
        first = log_uniform(rng, low, high)
        return first, near(rng, first, furthest)

    return draw


def probabilities(rng):
    return tuple(odds / (1 + odds) for odds in pair(1e-9, 1e9, 1e3)(rng))


def betas(rng):
    (a1, a2), (b1, b2) = pair(0.05, 1e6, 10)(rng), pair(0.05, 1e6, 10)(rng)
    return a1, b1, a2, b2


def divergence(name, family, draw, *corners):
    """The first half of the arguments make the true distribution."""

    def ours(*arguments):
        half = len(arguments) // 2
        return brc.kl_divergence(family(*arguments[:half]), family(*arguments[half:]))

    expected = getattr(oracle, name)
    return Sweep(f"kl_divergence, {name}", ours, expected, draw, corners, floor=1e-11)


SWEEPS = [
    divergence(
        "normal",
        stats.norm,
        locations_and_scales,
        (0, 1, 1e-7, 1),
        (1e15, 1, 1e15 + 1, 2),
        (0, 1e-250, 1e-250, 3e-250),
        (0, 1e250, 1e250, 3e250),
    ),
    divergence("cauchy", stats.cauchy, locations_and_scales, (0, 1, 1e12, 1e-6)),
    divergence("laplace", stats.laplace, locations_and_scales, (0, 1, 1e4, 1)),
    divergence(
        "gamma",
        lambda a, scale: stats.gamma(a, scale=scale),
        shapes_and_scales(0.02, 1e9, 20),
        (0.001, 1, 2, 1),
    ),
    divergence(
        "weibull",
        lambda c, scale: stats.weibull_min(c, scale=scale),
        shapes_and_scales(0.3, 20, 3),
    ),
    divergence(
        "beta",
        stats.beta,
        betas,
        (0.5, 0.5, 1, 1),
        (0.01, 0.01, 3, 2),
        (3e5, 0.1, 2.5e5, 0.09),
    ),
    divergence("pareto", stats.pareto, pair(0.02, 100, 20), (1.15, 0.002)),
    divergence("poisson", stats.poisson, pair(1e-9, 1e9, 1e3), (1e12, 1e12 + 1e6)),
    divergence("geometric", stats.geom, probabilities),
    divergence(
        "zipf",
        stats.zipf,
        lambda rng: tuple(1 + a for a in pair(0.05, 10, 10)(rng)),
        (2.135, 1.002),
    ),
    Sweep(
        "kl_divergence, binomial",
        lambda n, p, q: brc.kl_divergence(stats.binom(n, p), stats.binom(n, q)),
        oracle.binomial,
        lambda rng: (int(log_uniform(rng, 1, 1e9)), *probabilities(rng)),
        ((104_490_000, 0.5, 0.500177), (10**9, 1e-9, 1 - 1e-9)),
        floor=1e-11,
    ),
    Sweep(
        "kl_divergence, t from normal",
        lambda df: brc.kl_divergence(stats.t(df), stats.norm()),
        oracle.student_from_normal,
        lambda rng: (2 + log_uniform(rng, 0.01, 1e4),),
        ((2.01,),),
        floor=1e-11,
    ),
    Sweep(
        "intrinsic_discrepancy, t and normal",
        lambda df: brc.intrinsic_discrepancy(stats.t(df), stats.norm()),
        oracle.normal_from_student,
        lambda rng: (log_uniform(rng, 0.1, 1e4),),
        ((1,), (2,)),
        floor=1e-11,
    ),
    Sweep(
        "information.fisher, gamma shape",
        lambda a: information.fisher(stats.gamma, a),
        oracle.gamma_shape_information,
        lambda rng: (log_uniform(rng, 1e-2, 1e9),),
        bound=1e-6,
    ),
    Sweep(
        "information.fisher, binomial",
        lambda n, p: information.fisher(lambda p: stats.binom(n, p), p),
        oracle.binomial_information,
        lambda rng: (
            int(log_uniform(rng, 1, 1e9)),
            special.expit(rng.uniform(-21, 21)),
        ),
        ((1, 1e-100), (1, 1 - 1e-9)),
        bound=1e-6,
    ),
    Sweep(
        "information.fisher, t location",
        lambda df, s, at: information.fisher(lambda m: stats.t(df, m, s), at * s),
        lambda df, s, at: oracle.student_location_information(df, s),
        lambda rng: (
            log_uniform(rng, 0.5, 1e3),
            log_uniform(rng, 1e-100, 1e100),
            log_uniform(rng, 1e-30, 1e9) * rng.choice([-1, 0, 1]),
        ),
        bound=1e-6,
    ),
    Sweep(
        "information.relative_likelihood",
        lambda a, b, mean: information.relative_likelihood(stats.poisson, [a, b], mean),
        oracle.poisson_relative_likelihood,
        lambda rng: (
            count := int(log_uniform(rng, 1, 1e9)),
            int(rng.poisson(count)),
            count * math.exp(3 * rng.normal() / math.sqrt(count)),
        ),
    ),
]
