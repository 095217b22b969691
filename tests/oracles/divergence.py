"""Divergences and Fisher information in closed form, or by mpmath's own integration."""

from functools import wraps

import mpmath as mp


def precise(function):
    @wraps(function)
    def wrapped(*arguments):
        with mp.workdps(60):
            return function(*map(mp.mpf, arguments))

    return wrapped


@precise
def normal(m1, s1, m2, s2):
    return mp.log(s2 / s1) + (s1**2 + (m1 - m2) ** 2) / (2 * s2**2) - 0.5


@precise
def cauchy(m1, s1, m2, s2):
    return mp.log(((s1 + s2) ** 2 + (m1 - m2) ** 2) / (4 * s1 * s2))


@precise
def laplace(m1, s1, m2, s2):
    gap = abs(m1 - m2)
    return mp.log(s2 / s1) + (s1 * mp.exp(-gap / s1) + gap) / s2 - 1


@precise
def gamma(a1, s1, a2, s2):
    shapes = (a1 - a2) * mp.digamma(a1) - mp.loggamma(a1) + mp.loggamma(a2)
    return shapes + a2 * mp.log(s2 / s1) + a1 * (s1 / s2 - 1)


@precise
def beta(a1, b1, a2, b2):
    total = mp.digamma(a1 + b1)
    means = (a1 - a2) * (mp.digamma(a1) - total) + (b1 - b2) * (mp.digamma(b1) - total)
    return mp.log(mp.beta(a2, b2) / mp.beta(a1, b1)) + means


@precise
def weibull(c1, s1, c2, s2):
    mean_log = mp.log(s1) - mp.euler / c1
    constants = mp.log(c1 / c2) - c1 * mp.log(s1) + c2 * mp.log(s2)
    return (
        constants + (c1 - c2) * mean_log + (s1 / s2) ** c2 * mp.gamma(1 + c2 / c1) - 1
    )


@precise
def pareto(b1, b2):
    return mp.log(b1 / b2) + b2 / b1 - 1


@precise
def poisson(m1, m2):
    return m1 * mp.log(m1 / m2) - m1 + m2


@precise
def binomial(n, p1, p2):
    return n * (p1 * mp.log(p1 / p2) + (1 - p1) * mp.log((1 - p1) / (1 - p2)))


@precise
def geometric(p1, p2):
    return binomial(1, p1, p2) / p1


@precise
def zipf(a1, a2):
    mean_log = -mp.zeta(a1, derivative=1) / mp.zeta(a1)
    return (a2 - a1) * mean_log + mp.log(mp.zeta(a2) / mp.zeta(a1))


@precise
def student_from_normal(df):
    """KL(t || normal): the normal's cross-entropy less the entropy of t."""
    half = df / 2
    entropy = (half + 0.5) * (mp.digamma(half + 0.5) - mp.digamma(half))
    entropy += mp.log(mp.sqrt(df) * mp.beta(half, 0.5))
    return (mp.log(2 * mp.pi) + df / (df - 2)) / 2 - entropy


def normal_from_student(df):
    """KL(normal || t), the smaller direction in Bernardo and Rueda's Example 2."""
    with mp.workdps(30):
        df = mp.mpf(df)
        mean = 2 * mp.quad(lambda x: mp.npdf(x) * mp.log1p(x * x / df), [0, 1, 4, 15])
        constant = mp.log(mp.sqrt(df) * mp.beta(df / 2, 0.5))
        return constant + (df + 1) / 2 * mean - mp.log(2 * mp.pi * mp.e) / 2


@precise
def gamma_shape_information(a):
    return mp.psi(1, a)


@precise
def binomial_information(n, p):
    return n / (p * (1 - p))


@precise
def student_location_information(df, scale):
    return (df + 1) / (df + 3) / scale**2


@precise
def poisson_relative_likelihood(x1, x2, mean):
    best = (x1 + x2) / 2
    return (mean / best) ** (x1 + x2) * mp.exp(2 * (best - mean))
