"""The multivariate normal and linear models, from their noncentral likelihoods."""

from functools import cache
from itertools import count

import mpmath as mp

# The logarithms of the terms below reach 1e48, and their differences are what counts.
DIGITS = 70


def series(log_coefficient, x, peak):
    """The sum over j >= 0 of exp(log_coefficient(j)) x^j, whose terms peak near `peak`.

    A hypergeometric series can need 1e40 terms. They vary on a scale of sqrt(peak), so
    that a coarser lattice has the same sum.
    """
    stride = 2 ** max(0, (int(peak).bit_length() - 1) // 2 - 1)
    start, log_x, total = int(peak) // stride * stride, mp.log(x), 0
    for indices in count(start, stride), range(start - stride, -1, -stride):
        for j in indices:
            term = mp.exp(log_coefficient(j) + j * log_x)
            total += term
            if term < total * 1e-15:
                break
    return total * stride


def hyp1f1(a, b):
    """x -> 1F1(a; b; x), even for sizes at which mpmath's own does not converge."""
    a, b = mp.mpf(a), mp.mpf(b)
    first = mp.loggamma(b) - mp.loggamma(a)

    @cache
    def log_coefficient(j):
        return first + mp.loggamma(a + j) - mp.loggamma(b + j) - mp.loggamma(j + 1)

    def value(x):
        # For a < b the first terms can count, and no lattice may skip them.
        if x == 0 or (a < b and x < 1.2 * b + 500):
            return mp.hyp1f1(a, b, x, maxterms=10**6)
        discriminant = (x - b - 1) ** 2 + 4 * (a * x - b)
        peak = (x - b - 1 + mp.sqrt(max(discriminant, 0))) / 2
        return series(log_coefficient, x, max(peak, 0))

    return value


@mp.workdps(130)
def multinormal_statistic(z2, k):
    """Eq. 43 of Bernardo and Rueda."""
    x, b = mp.mpf(z2) / 2, k / 2
    return hyp1f1(1.5, b)(x) / hyp1f1(0.5, b)(x) / 2


@mp.workdps(DIGITS)
def multinormal_critical(d, k):
    """Bisection in log z²: in many dimensions d bends too sharply for a secant."""
    low, high = mp.mpf(d) - 0.5, 2 * mp.mpf(d) + 2 * k
    while high - low > 1e-12 * high:
        middle = mp.sqrt(low * high)
        below = multinormal_statistic(middle, k) < d
        low, high = (middle, high) if below else (low, middle)
    return high


@mp.workdps(DIGITS)
def multinormal_posterior(delta, z2, k):
    """Eq. 42, less the factors of the chi-squared density that are free of delta."""
    x, b, delta = mp.mpf(z2) / 2, mp.mpf(k) / 2, mp.mpf(delta)

    def log_coefficient(j):
        return mp.loggamma(b) - mp.loggamma(b + j) - mp.loggamma(j + 1)

    peak = max((mp.sqrt((b - 1) ** 2 + 4 * x * delta) - b - 1) / 2, 0)
    hyp0f1 = series(log_coefficient, x * delta, peak) if x else 1
    return mp.exp(-delta) * hyp0f1 / mp.sqrt(mp.pi * delta) / hyp1f1(0.5, b)(x)


@mp.workdps(DIGITS)
def multinormal_discrepancy(mean, mean0, cov, n):
    departure = mp.matrix(mean) - mp.matrix(mean0)
    return n * (departure.T * mp.lu_solve(mp.matrix(cov), departure))[0] / 2


@mp.workdps(350)
def linear_discrepancy(lam, n):
    """n KL(N(sqrt(lam), 1) || N(0, v)), at the v = 1 + lam that makes it least."""
    variance = 1 + mp.mpf(lam)
    return n * (mp.log(variance) + (1 + mp.mpf(lam)) / variance - 1) / 2


def linear_weight(f, q, df, n):
    """The unnormalised posterior density of rho = sqrt(n λ).

    It is the prior times the factors of the noncentral F density that involve λ.
    """
    f = mp.mpf(f)
    kummer, r2 = hyp1f1((q + df) / 2, q / 2), q * f / (q * f + df)

    def weight(rho):
        half = rho**2 / 2
        return mp.exp(-half) * kummer(r2 * half) / mp.sqrt(1 + half / n)

    return weight


def linear_integrals(f, q, df, n):
    """The integrals of that density, and of it times the discrepancy.

    Both are even in rho and analytic, so the trapezoid rule in asinh(rho) is exact to
    many digits once its step is well below the posterior's width.
    """
    weight, rho2 = linear_weight(f, q, df, n), max(q * (mp.mpf(f) - 1), 0)
    step = min(mp.mpf(0.1), mp.sqrt(1 / (1 + rho2) + mp.mpf(0.5) / df) / 2)
    start, mass, moment = int(mp.asinh(mp.sqrt(rho2)) / step), 0, 0
    for indices in count(start), range(start - 1, -1, -1):
        for i in indices:
            rho = mp.sinh((i + 0.5) * step)
            term = weight(rho) * mp.sqrt(1 + rho**2) * step
            mass += term
            moment += term * n / 2 * mp.log1p(rho**2 / n)
            if term < mass * 1e-13:
                break
    return mass, moment


@mp.workdps(DIGITS)
def linear_statistic(f, q, df, n):
    mass, moment = linear_integrals(f, q, df, n)
    return moment / mass


@mp.workdps(DIGITS)
def linear_posterior(delta, f, q, df, n):
    lam = mp.expm1(2 * mp.mpf(delta) / n)
    rho = mp.sqrt(n * lam)
    mass, _ = linear_integrals(f, q, df, n)
    return linear_weight(f, q, df, n)(rho) / mass * (1 + lam) / rho


@mp.workdps(DIGITS)
def regression(y, full, restricted):
    """F and the last coefficient, from the normal equations of full-rank designs."""
    y = mp.matrix(y.tolist())

    def solve(design):
        if not design.size:
            return mp.norm(y) ** 2, None
        x = mp.matrix(design.tolist())
        coefficients = mp.lu_solve(x.T * x, x.T * y)
        return mp.norm(y - x * coefficients) ** 2, coefficients[x.cols - 1]

    (left, last), (left_by_null, _) = solve(full), solve(restricted)
    q, df = full.shape[1] - restricted.shape[1], len(y) - full.shape[1]
    return float((left_by_null - left) / q / (left / df)), float(last)
