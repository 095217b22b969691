"""Integrals of one-humped functions, for the oracles of power and Bayes factors."""

from itertools import pairwise

import mpmath as mp


def integrate_peak(log_f, low, high, breaks=()):
    """The integral of exp(log_f) from `low` to `high`, where log_f has one maximum."""
    peak = _argmax(log_f, mp.mpf(low), mp.mpf(high))
    top = log_f(peak)
    points = {peak}
    for end in (mp.mpf(low), mp.mpf(high)):
        # Come in from the end by thirds, until the function is flat.
        outer = end
        for _ in range(120):
            inner = peak + (outer - peak) / 3
            fall = top - log_f(inner)
            if fall < 60:
                points.add(outer)
            if fall < 1e-3:
                break
            outer = inner
    points |= {x for x in breaks if min(points) < x < max(points)}
    area = gauss(lambda x: mp.exp(log_f(x) - top), sorted(points))
    return mp.exp(top) * area


def gauss(f, points):
    """Gauss-Legendre quadrature of a function of size about 1, to 16 digits."""
    digits = mp.mp.dps

    def precise(x, start, width):
        with mp.workdps(digits):
            return f(start + width * x)

    total = 0
    for start, end in pairwise(points):
        width = end - start
        with mp.workdps(17):
            mean = mp.quad(
                lambda x, start=start, width=width: precise(x, start, width),
                [0, 1],
                method="gauss-legendre",
            )
        total += width * mean
    return total


def _argmax(f, low, high):
    """Golden-section search, until f is flat over what is left."""
    shrink = (mp.sqrt(5) - 1) / 2
    a, b = high - shrink * (high - low), low + shrink * (high - low)
    at_a, at_b = f(a), f(b)
    level = 0
    for _ in range(200):
        level = level + 1 if abs(at_a - at_b) < 1e-4 else 0
        if level == 6:
            break
        if at_a > at_b:
            high, b, at_b = b, a, at_a
            a = high - shrink * (high - low)
            at_a = f(a)
        else:
            low, a, at_a = a, b, at_b
            b = low + shrink * (high - low)
            at_b = f(b)
    return a
