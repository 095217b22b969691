import math

import numpy as np
from scipy import special

import brc
from brc.models import binomial, exponential, normal, poisson, uniform
from tests.oracles import one_parameter as oracle
from tests.sweeps import Sweep, log_uniform

TINY, HUGE, MOST = 1e-250, 1e250, 10**12
BELOW_ONE = 1 - 2**-53


def size(rng):
    """Up to 1e12, with small samples well represented: they are the least normal."""
    return int(10 ** (12 * rng.random() ** 2))


def scale(rng):
    return float(10 ** rng.uniform(-250, 250))


def score(rng):
    """A distance in posterior standard deviations, mostly where the kink matters."""
    return float(rng.normal() * rng.choice([1, 3, 10, 1000], p=[0.4, 0.3, 0.2, 0.1]))


def moved(value, log_factor):
    return float(np.clip(value * math.exp(np.clip(log_factor, -130, 130)), TINY, HUGE))


def probability(logit):
    return float(np.clip(special.expit(logit), 1e-300, BELOW_ONE))


def gap(rng):
    return log_uniform(rng, 1e-15, 1e3) * float(rng.choice([-1, 1]))


def two_scales(rng):
    first = scale(rng)
    return first, moved(first, gap(rng))


def two_probabilities(rng):
    logit = rng.uniform(-25, 25)
    return probability(logit), probability(logit + gap(rng)), size(rng)


def two_means(rng):
    sigma = scale(rng)
    return sigma * score(rng), sigma * score(rng), size(rng), sigma


def trials(rng):
    n = size(rng)
    rarer = int(log_uniform(rng, 1, n + 1)) - 1
    r = rarer if rng.random() < 0.5 else n - rarer
    a, b = r + 0.5, n - r + 0.5
    return r, n, probability(math.log(a / b) + score(rng) * math.sqrt(1 / a + 1 / b))


def events(rng):
    count = size(rng) - 1
    return count, moved(count + 0.5, score(rng) / math.sqrt(count + 0.5))


def lifetimes(rng):
    mean, n = scale(rng), size(rng)
    return mean, n, moved(mean, score(rng) / math.sqrt(n))


def maximum(rng):
    x_max, n = scale(rng), size(rng)
    return x_max, n, moved(x_max, abs(score(rng)) / n)


SWEEPS = [
    Sweep(
        "normal.discrepancy", normal.discrepancy, oracle.normal_discrepancy, two_means
    ),
    Sweep(
        "normal.statistic",
        normal.statistic,
        oracle.normal_statistic,
        lambda rng: (gap(rng),),
        corners=((0,), (-1e150,)),
    ),
    Sweep(
        "binomial.discrepancy",
        binomial.discrepancy,
        oracle.binomial_discrepancy,
        two_probabilities,
        corners=((1e-9, 1 - 1e-9, MOST), (BELOW_ONE, 1 - 2**-52, 1), (0.5, 5e-324, 1)),
        points=50,
    ),
    Sweep(
        "binomial.statistic",
        binomial.statistic,
        oracle.binomial_statistic,
        trials,
        corners=(
            *((r, 10**9, p0) for r in (0, 1, 10**9) for p0 in (1e-9, 0.5, 1 - 1e-9)),
            (0, 1, 5e-324),
            (1, 1, 5e-324),
            (0, MOST, BELOW_ONE),
            (MOST, MOST, BELOW_ONE),
            (MOST // 2 + 1, MOST, 0.5 - 1e-7),
            (6, 6, 0.9966),
        ),
        points=15,
    ),
    Sweep(
        "binomial.asymptotic_statistic",
        binomial.asymptotic_statistic,
        oracle.binomial_asymptotic_statistic,
        trials,
        corners=((MOST - 1, MOST, 1 - 1e-12), (0, 1, 5e-324)),
        points=50,
    ),
    Sweep(
        "uniform.discrepancy",
        uniform.discrepancy,
        oracle.uniform_discrepancy,
        lambda rng: (*two_scales(rng), size(rng)),
        corners=((TINY, HUGE, MOST),),
        points=50,
    ),
    Sweep(
        "uniform.statistic",
        uniform.statistic,
        oracle.uniform_statistic,
        maximum,
        corners=((TINY, MOST, HUGE), (HUGE, MOST, TINY), (3, MOST, 3)),
        points=15,
    ),
    Sweep(
        "poisson.discrepancy",
        poisson.discrepancy,
        oracle.poisson_discrepancy,
        two_scales,
        corners=((TINY, HUGE), (HUGE, TINY)),
        points=50,
    ),
    Sweep(
        "poisson.statistic",
        poisson.statistic,
        oracle.poisson_statistic,
        events,
        corners=tuple((k, mean) for k in (0, MOST) for mean in (TINY, 1e12, HUGE)),
        points=15,
    ),
    Sweep(
        "poisson_test.pvalue",
        lambda count, expected: brc.poisson_test(count, null=expected).pvalue,
        oracle.poisson_pvalue,
        events,
        corners=((10**9, 1e9 - 1.5e5), (10**5, 1e5 - 1e4), (10**5, 1e5 - 950)),
        points=15,
    ),
    Sweep(
        "exponential.discrepancy",
        exponential.discrepancy,
        oracle.exponential_discrepancy,
        lambda rng: (*two_scales(rng), size(rng)),
        corners=((TINY, HUGE, MOST), (HUGE, TINY, 1)),
        points=50,
    ),
    Sweep(
        "exponential.statistic",
        exponential.statistic,
        oracle.exponential_statistic,
        lifetimes,
        corners=((TINY, 1, HUGE), (HUGE, MOST, TINY), (HUGE, MOST, HUGE), (1, 1, 1)),
        points=15,
    ),
]
