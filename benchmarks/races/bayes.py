import math

import pingouin
from scipy import integrate, special

from benchmarks.races import Race
from brc import bayes


def draw_t(rng, size):
    return rng.normal(0, 3, size), rng.integers(5, 500, size)


def one_sided_by_quad(t, n):
    """The Cauchy prior as N(0, g), with g inverse-gamma(1/2, 1/4)."""
    df = n - 1

    def integrand(g):
        spread = 1 + n * g
        ratio = ((df + t * t) / (df + t * t / spread)) ** (n / 2) / math.sqrt(spread)
        side = special.stdtr(n, t * math.sqrt(n * n * g / (df * spread + t * t)))
        return ratio * side * g**-1.5 * math.exp(-0.25 / g)

    area = integrate.quad(integrand, 0, math.inf, epsabs=0, epsrel=1e-8)[0]
    return math.log(area / math.sqrt(math.pi))


RACES = [
    Race(
        "bayes.log_bf10_t",
        "`pingouin.bayesfactor_ttest`",
        draw_t,
        lambda t, n: bayes.log_bf10_t(t, n, scale=0.707),
        lambda t, n: math.log(pingouin.bayesfactor_ttest(t, n)),
        call_target=3,
        array_target=40,
        agreement=1e-6,
    ),
    Race(
        "bayes.log_bf10_t, one-sided",
        "`quad`",
        draw_t,
        lambda t, n: bayes.log_bf10_t(t, n, alternative="greater"),
        one_sided_by_quad,
        agreement=1e-8,
    ),
]
