"""Two proportions: the discrepancy, and its mean under two Jeffreys posteriors."""

from itertools import pairwise

import mpmath as mp

NODES, WEIGHTS = mp.gauss_quadrature(8, "legendre01")


def point(logit):
    """A probability as its log odds, its value and the log of its complement."""
    odds = mp.exp(logit)
    return logit, odds / (1 + odds), -mp.log(1 + odds)


def kl(true, approx):
    return true[1] * (true[0] - approx[0]) + true[2] - approx[2]


def directions(first, second, n1, n2):
    p = (n1 * first[1] + n2 * second[1]) / (n1 + n2)
    mean = mp.log(p / (1 - p)), p, mp.log(1 - p)
    middle = point((n1 * first[0] + n2 * second[0]) / (n1 + n2))
    return (
        n1 * kl(first, mean) + n2 * kl(second, mean),
        n1 * kl(middle, first) + n2 * kl(middle, second),
    )


@mp.workdps(90)
def discrepancy(p1, p2, n1, n2):
    first, second = (point(mp.log(p) - mp.log1p(-p)) for p in (p1, p2))
    return min(directions(first, second, n1, n2))


@mp.workdps(40)
def fisher_pvalue(r1, n1, r2, n2):
    """The sum over every table with these margins that is no likelier."""
    total = r1 + r2

    def ways(k):
        return mp.binomial(n1, k) * mp.binomial(n2, total - k)

    tables = map(ways, range(max(0, total - n2), min(total, n1) + 1))
    observed = ways(r1) * (1 + mp.mpf("1e-30"))
    return sum(x for x in tables if x <= observed) / mp.binomial(n1 + n2, total)


def bisect(is_before, start, end):
    for _ in range(18):
        middle = (start + end) / 2
        start, end = (middle, end) if is_before(middle) else (start, middle)
    return start


class Posterior:
    """The log odds of one group, in panels between contours of its density."""

    def __init__(self, r, n):
        self.a, self.total = mp.mpf(r) + 0.5, n + 1
        self.peak = mp.log(self.a / (self.total - self.a))
        self.top = self.log_density(point(self.peak))
        width = mp.sqrt(1 / self.a + 1 / (self.total - self.a))
        self.edges = [self.peak] + [
            self.contour(drop, side * 40 * width)
            for drop in (1, 4, 10, 22)
            for side in (-1, 1)
        ]

    def log_density(self, p):
        return self.a * p[0] + self.total * p[2]

    def contour(self, drop, reach):
        def is_inside(logit):
            return self.log_density(point(logit)) > self.top - drop

        return bisect(is_inside, self.peak, self.peak + reach)

    def mean(self, function, both_directions, diagonal):
        """The mean of `function`, with a further edge wherever the directions cross."""

        def side(logit):
            forward, backward = both_directions(point(logit))
            return (forward < backward) ^ (logit < diagonal)

        edges = sorted(self.edges)
        for start, end in pairwise(edges.copy()):
            if (first := side(start)) != side(end):
                edges.append(
                    bisect(lambda x, first=first: side(x) == first, start, end)
                )
            if start < diagonal < end:
                edges.append(diagonal)
        mass = total = 0
        for start, end in pairwise(sorted(edges)):
            for node, weight in zip(NODES, WEIGHTS, strict=True):
                p = point(start + (end - start) * node)
                weight *= (end - start) * mp.exp(self.log_density(p) - self.top)
                mass += weight
                total += weight * function(p)
        return total / mass


@mp.workdps(35)
def statistic(r1, n1, r2, n2):
    if n1 > n2:
        return statistic(r2, n2, r1, n1)
    inner, outer = Posterior(r1, n1), Posterior(r2, n2)

    def given(second):
        def both(first):
            return directions(first, second, n1, n2)

        return inner.mean(lambda first: min(both(first)), both, second[0])

    centre = point(inner.peak)
    return outer.mean(given, lambda p: directions(centre, p, n1, n2), inner.peak)
