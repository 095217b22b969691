"""The divergences against quad, given the same frozen distributions."""

from collections.abc import Callable
from math import exp
from typing import Any

import numpy as np
from scipy import integrate, stats

import brc
from benchmarks.races import Race


def kl_by_quad(true: Any, approx: Any) -> float:
    def integrand(x: float) -> float:
        log = true.logpdf(x)
        return float(exp(log) * (log - approx.logpdf(x)))

    return float(integrate.quad(integrand, *true.support(), epsabs=0, epsrel=1e-8)[0])


def discrepancy_by_quad(p: Any, q: Any) -> float:
    return min(kl_by_quad(p, q), kl_by_quad(q, p))


def race(
    name: str,
    peer: Callable[[Any, Any], float],
    pair: Callable[[Any, Any], tuple[Any, Any]],
) -> Race:
    """Both sides pay for freezing the `pair` that two drawn numbers describe."""
    ours = getattr(brc, name.partition(",")[0])

    def draw(rng: np.random.Generator, size: int) -> tuple[Any, Any]:
        return rng.uniform(3, 10, size), rng.uniform(0.5, 2, size)

    return Race(
        name,
        "`quad` on SciPy's densities",
        draw,
        lambda a, b: ours(*pair(a, b)),
        lambda a, b: peer(*pair(a, b)),
        agreement=1e-7,
    )


RACES = [
    race(
        "kl_divergence, gamma and lognormal",
        kl_by_quad,
        lambda shape, sigma: (stats.gamma(shape), stats.lognorm(sigma, scale=4)),
    ),
    race(
        "intrinsic_discrepancy, t and normal",
        discrepancy_by_quad,
        lambda df, sigma: (stats.t(df), stats.norm(0.5, sigma)),
    ),
]
