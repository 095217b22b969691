import math

from scipy import stats

import brc
from tests.oracles import generic as oracle
from tests.sweeps import Sweep, log_uniform


def cauchy_sample(rng):
    x = rng.standard_cauchy(int(log_uniform(rng, 1, 25)))
    return x.tolist(), float(rng.normal() * rng.choice([1, 30]))


def gamma_sample(rng):
    shape = log_uniform(rng, 0.1, 1e3)
    x = rng.gamma(shape, size=int(log_uniform(rng, 1, 1000)))
    return x.tolist(), shape * math.exp(rng.normal() * rng.choice([0.1, 1]))


def sweep(name, family, low, expected, draw, *corners):
    def ours(x, null):
        return brc.model_test(family, x, null=null, bounds=(low, math.inf)).statistic

    return Sweep(f"model_test, {name}", ours, expected, draw, corners, 1e-4, points=2)


SWEEPS = [
    sweep(
        "Cauchy centre",
        stats.cauchy,
        -math.inf,
        oracle.cauchy_centre,
        cauchy_sample,
        ([1.0], 100),
        ([0, 0.1, 0.2, 0.3, 0.4, 100, 100.1, 100.2, 100.3, 100.5], 0),
    ),
    sweep("gamma shape", stats.gamma, 0, oracle.gamma_shape, gamma_sample, ([0.3], 2)),
]
