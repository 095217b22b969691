"""Bayes factors and posteriors, as ratios of marginal likelihoods."""

import mpmath as mp

from tests.oracles._peaks import gauss, integrate_peak

precise = mp.workdps(50)


@mp.workdps(350)
def log_bf10_normal(z, n, gamma2=1):
    spread = mp.sqrt(1 + n * mp.mpf(gamma2))
    return mp.log(mp.npdf(z, 0, spread) / mp.npdf(z))


@mp.workdps(350)
def point_null(z, n, gamma2=1, prior=0.5):
    prior = mp.mpf(prior)
    return prior / (prior + (1 - prior) * mp.exp(log_bf10_normal(z, n, gamma2)))


@mp.workdps(350)
def iso_posterior(prior, n, gamma2=1, posterior=0.05):
    """The log odds are linear in z², so two values of z fix the root."""
    at_0, at_1 = (point_null(z, n, gamma2, prior) for z in (0, 1))
    odds = [mp.log(p / (1 - p)) for p in (at_0, at_1, mp.mpf(posterior))]
    return mp.sqrt((odds[2] - odds[0]) / (odds[1] - odds[0]))


@precise
def log_bf10_binomial(r, n, p0=0.5, a=1, b=1):
    p0, a, b = mp.mpf(p0), mp.mpf(a), mp.mpf(b)
    marginal = mp.beta(a + r, b + n - r) / mp.beta(a, b)
    return mp.log(marginal / (p0**r * (1 - p0) ** (n - r)))


def _rescaling(b, tau, prior):
    """What the normal density is multiplied by, inside and outside the interval."""
    x = mp.mpf(b) / tau / mp.sqrt(2)
    return prior / mp.erf(x), (1 - mp.mpf(prior)) / mp.erfc(x)


@precise
def interval_prior(theta, b, tau, prior=0.5):
    inside, outside = _rescaling(b, tau, prior)
    return (inside if abs(theta) <= b else outside) * mp.npdf(theta, 0, tau)


@mp.workdps(90)
def interval_null(mean, n, b, tau, prior=0.5):
    mean, b, tau = mp.mpf(mean), mp.mpf(b), mp.mpf(tau)

    def log_joint(theta):
        return -n * (mean - theta) ** 2 / 2 - (theta / tau) ** 2 / 2

    inside, outside = _rescaling(b, tau, prior)
    far = b + abs(mean) + 20 * min(tau, 1 / mp.sqrt(n))
    null = inside * integrate_peak(log_joint, -b, b)
    tails = integrate_peak(log_joint, -far, -b) + integrate_peak(log_joint, b, far)
    return null / (null + outside * tails)


@precise
def log_bf10_t(t, n, n2=None, scale=0.5**0.5, alternative="two-sided"):
    """The Cauchy prior is N(0, g), with g inverse-gamma(1/2, scale² / 2).

    Given g, t / sqrt(1 + size g) is Student's t. A one-sided prior multiplies the
    factor by twice the posterior probability of its side, a t probability too.
    """
    t, scale, n = mp.mpf(t), mp.mpf(scale), mp.mpf(n)
    size, df = (n, n - 1) if n2 is None else (n * n2 / (n + n2), n + n2 - 2)
    side = {"two-sided": 0, "greater": 1, "less": -1}[alternative]

    def log_integrand(log_g):
        g = mp.exp(log_g)
        spread = 1 + size * g
        log_ratio = mp.log((df + t * t) / (df + t * t / spread)) * (df + 1) / 2
        log_prior = mp.log(scale**2 / (2 * mp.pi * g * spread)) / 2 - scale**2 / (2 * g)
        if not side:
            return log_ratio + log_prior
        x = side * t * mp.sqrt((df + 1) * size * g / (df * spread + t * t))
        return log_ratio + log_prior + mp.log(2 * _student_cdf(x, df + 1))

    first = 2 * mp.log(scale) - 5
    last = mp.log(scale**2 + (1 + t * t) / size) + 32
    points = mp.linspace(first, last, int((last - first) / 4) + 2)
    top = max(log_integrand(x) for x in points)
    return top + mp.log(gauss(lambda x: mp.exp(log_integrand(x) - top), points))


def _student_cdf(x, df):
    if x > 0:
        return 1 - _student_cdf(-x, df)
    if x > -9:
        centre = mp.betainc(0.5, df / 2, 0, x * x / (df + x * x), regularized=True)
        return (1 - centre) / 2
    # Far out: the continued fraction of the incomplete beta function (DLMF 8.17.22).
    a, b, y = df / 2, mp.mpf(0.5), df / (df + x * x)
    fraction = 1
    for m in range(25, -1, -1):
        fraction = (
            1 - (a + m) * (a + b + m) * y / (a + 2 * m) / (a + 2 * m + 1) / fraction
        )
        if m:
            fraction = 1 + m * (b - m) * y / (a + 2 * m - 1) / (a + 2 * m) / fraction
    return y**a * (1 - y) ** b / (2 * a * mp.beta(a, b) * fraction)
