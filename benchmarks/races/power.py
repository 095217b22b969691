import math

from scipy import integrate, special, stats
from statsmodels.stats.power import TTestIndPower

from benchmarks.races import Race
from brc import power

SOLVER = TTestIndPower()


def student_by_quad(effect, n):
    df, shift = n - 1, effect * math.sqrt(n)
    critical = -float(special.stdtrit(df, 0.025))
    constant = df / 2 * math.log(df / 2) - math.lgamma(df / 2)

    def integrand(s):
        near, far = (critical * s - shift) / 2**0.5, (critical * s + shift) / 2**0.5
        density = math.exp(constant + (df - 1) * math.log(s) - df * s * s / 2)
        return (math.erfc(near) + math.erfc(far)) * density

    return integrate.quad(integrand, 0, math.inf, epsabs=0, epsrel=1e-8)[0]


def poisson_by_scipy(mean0, mean1):
    critical = stats.poisson.isf(0.05, mean0)
    beyond = stats.poisson.sf(critical, [mean0, mean1])
    at = stats.poisson.pmf(critical, [mean0, mean1])
    return beyond[1] + (0.05 - beyond[0]) / at[0] * at[1]


def draw_means(rng, size):
    mean0 = rng.uniform(1, 200, size)
    return mean0, mean0 * rng.uniform(1.01, 2, size)


RACES = [
    Race(
        "power.sample_size",
        "statsmodels' `TTestIndPower.solve_power`",
        lambda rng, size: (rng.uniform(0.1, 1.2, size), rng.uniform(0.7, 0.95, size)),
        lambda effect, wanted: power.sample_size(effect, wanted, groups=2),
        lambda effect, wanted: SOLVER.solve_power(effect, power=wanted, alpha=0.05),
        call_target=10,
        array_target=100,
    ),
    Race(
        "power.student",
        "`quad`",
        lambda rng, size: (rng.uniform(0, 0.6, size), rng.integers(3, 200, size)),
        power.student,
        student_by_quad,
        agreement=1e-8,
    ),
    Race(
        "power.poisson",
        "`scipy.stats.poisson`",
        draw_means,
        power.poisson,
        poisson_by_scipy,
        agreement=1e-8,
    ),
]
