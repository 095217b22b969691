"""Two binomial probabilities, and the null that they are equal."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from brc import _checks
from brc._checks import Answer, Floats
from brc._quadrature import in_chunks, mean_under, sinh_rule
from brc.models import _gamma, binomial
from brc.results import Result

__all__ = ["discrepancy", "posterior", "proportions_test", "statistic"]

_LARGEST_N = 1e9
_ORDER = 18
_HALVINGS = 16


def discrepancy(
    p1: ArrayLike, p2: ArrayLike, n1: ArrayLike = 1, n2: ArrayLike = 1
) -> Answer:
    r"""The intrinsic discrepancy from two binomials to the nearest with a common p.

    .. math:: \delta = \min\Big\{\min_p \sum_i n_i \mathrm{KL}(p_i \| p), \;
        \min_p \sum_i n_i \mathrm{KL}(p \| p_i)\Big\}.

    The first minimum is at the weighted mean of the probabilities, and the second at
    the weighted mean of their logits.

    Parameters
    ----------
    p1, p2 : array_like
        The two probabilities of success, strictly between 0 and 1.
    n1, n2 : array_like
        The numbers of trials, from 1 to 1e9.

    Returns
    -------
    float or ndarray
        The discrepancy, in nats.

    Examples
    --------
    >>> from brc.models import proportions
    >>> print(f"{proportions.discrepancy(0.3, 0.5, n1=50, n2=50):.3f}")
    2.101
    """
    p1, p2 = _checks.probability("p1", p1), _checks.probability("p2", p2)
    n1 = _checks.count("n1", n1, 1, _LARGEST_N)
    n2 = _checks.count("n2", n2, 1, _LARGEST_N)
    _checks.broadcastable(p1=p1, p2=p2, n1=n1, n2=n2)
    ends = np.minimum(p1, p2), np.maximum(p1, p2)
    w1, w2 = n1 / (n1 + n2), n2 / (n1 + n2)
    mean = np.clip(w1 * p1 + w2 * p2, *ends)
    middle = np.clip(
        special.expit(w1 * special.logit(p1) + w2 * special.logit(p2)), *ends
    )
    kl = binomial._divergence
    forward = n1 * kl(p1, mean) + n2 * kl(p2, mean)
    backward = n1 * kl(middle, p1) + n2 * kl(middle, p2)
    return _checks.answer(np.minimum(forward, backward))


def posterior(r1: int, n1: int, r2: int, n2: int) -> tuple[Any, Any]:
    """The posteriors of the two probabilities: Beta(r + 1/2, n - r + 1/2) for each.

    They are independent, and come from Jeffreys' prior. That is the reference prior for
    either probability alone, but not the reference prior for the discrepancy.

    Parameters
    ----------
    r1, n1, r2, n2 : int
        The numbers of successes and of trials in each group, with n from 1 to 1e9.

    Returns
    -------
    tuple of two frozen scipy.stats distributions

    Examples
    --------
    >>> from brc.models import proportions
    >>> first, second = proportions.posterior(0, 5, 5, 5)
    >>> print(f"{first.mean():.3f} {second.mean():.3f}")
    0.083 0.917
    """
    r1, n1, r2, n2 = _single_counts(r1, n1, r2, n2)
    return binomial.posterior(r1, n1), binomial.posterior(r2, n2)


def statistic(r1: ArrayLike, n1: ArrayLike, r2: ArrayLike, n2: ArrayLike) -> Answer:
    r"""The intrinsic statistic for the equality of two probabilities.

    It is the mean of :func:`discrepancy` under :func:`posterior`, so under Jeffreys'
    prior:

    .. math:: d = \int_0^1 \!\! \int_0^1 \delta(p_1, p_2) \prod_{i=1}^2
        \mathrm{Be}(p_i \mid r_i + \tfrac12, n_i - r_i + \tfrac12) \, dp_1 \, dp_2.

    Parameters
    ----------
    r1, n1, r2, n2 : array_like
        The numbers of successes and of trials in each group, with n from 1 to 1e9.

    Returns
    -------
    float or ndarray
        d in nats, with a relative error below 1e-6.

    Examples
    --------
    >>> from brc.models import proportions
    >>> print(f"{proportions.statistic(0, 5, 5, 5):.3f}")
    4.558
    """
    counts = _checked(r1, n1, r2, n2)
    return _checks.answer(in_chunks(_expected_discrepancy, *counts, nodes=12 * _ORDER))


def proportions_test(r1: int, n1: int, r2: int, n2: int) -> Result:
    """Test whether two groups have the same probability of success.

    The prior is Jeffreys' for each probability, not the reference prior for the
    discrepancy, which has no closed form here.

    Parameters
    ----------
    r1, n1, r2, n2 : int
        The numbers of successes and of trials in each group, with n from 1 to 1e9.

    Returns
    -------
    Result
        With the two-sided p-value of Fisher's exact test,
        :func:`scipy.stats.fisher_exact`. The null leaves the common probability free,
        so there is no single parameter to estimate.

    Examples
    --------
    >>> import brc
    >>> result = brc.proportions_test(51, 8197, 74, 8198)
    >>> print(f"d = {result.statistic:.2f}, p = {result.pvalue:.3f}")
    d = 2.62, p = 0.048
    """
    r1, n1, r2, n2 = _single_counts(r1, n1, r2, n2)
    return Result(
        kind="proportions",
        title="Test of two proportions",
        statistic=statistic(r1, n1, r2, n2),
        pvalue=stats.fisher_exact([[r1, n1 - r1], [r2, n2 - r2]]).pvalue,
        hypothesis="the two success probabilities are equal",
        model="independent trials, with one probability of success in each group",
        prior="Jeffreys' prior, Beta(1/2, 1/2) for each probability; not the reference "
        "prior for the discrepancy",
        method="Fisher's exact test, two-sided",
        n=n1 + n2,
        data=f"{r1:,} of {n1:,} against {r2:,} of {n2:,}",
    )


def _checked(
    r1: ArrayLike, n1: ArrayLike, r2: ArrayLike, n2: ArrayLike
) -> tuple[Floats, Floats, Floats, Floats]:
    n1 = _checks.count("n1", n1, 1, _LARGEST_N)
    n2 = _checks.count("n2", n2, 1, _LARGEST_N)
    r1, n1 = _checks.successes("r1", r1, "n1", n1)
    r2, n2 = _checks.successes("r2", r2, "n2", n2)
    _checks.broadcastable(r1=r1, n1=n1, r2=r2, n2=n2)
    return r1, n1, r2, n2


def _single_counts(*counts: int) -> list[int]:
    named = zip(("r1", "n1", "r2", "n2"), _checked(*counts), strict=True)
    return [int(_checks.single(name, count)) for name, count in named]


class _Logit:
    """The posterior of one group's log odds, for arrays of counts."""

    def __init__(self, r: Floats, n: Floats) -> None:
        self.n, self.a, self.b = n, r + 0.5, n - r + 0.5
        self.peak = np.log(self.a / self.b)
        # The log odds is the difference of the logarithms of two gamma variables.
        below_a, above_a = _gamma.reach(self.a)
        below_b, above_b = _gamma.reach(self.b)
        self.low = self.peak - np.hypot(below_a, above_b)
        self.high = self.peak + np.hypot(above_a, below_b)

    def rule(self, *kinks: Floats) -> tuple[Floats, Floats]:
        """Nodes and unnormalised weights, along a new last axis."""
        edges = np.stack(np.broadcast_arrays(self.low, self.peak, *kinks, self.high))
        edges = np.sort(edges.clip(self.low, self.high), axis=0) - self.peak
        scale = 2 * np.sqrt(1 / self.a + 1 / self.b)
        u, weights = sinh_rule(np.moveaxis(edges / scale, 0, -1), _ORDER)
        u *= scale[..., None]
        # In terms of the rarer outcome, whose probability keeps its digits.
        rare, total = np.minimum(self.a, self.b)[..., None], self.n[..., None] + 1
        v = u * np.copysign(1, -self.peak)[..., None]
        weights *= np.exp(rare * v - total * np.log1p(rare / total * np.expm1(v)))
        return u + self.peak[..., None], weights


def _directions(logit1: Floats, logit2: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Both divergences per trial, where group 1 has at most half of the trials."""
    p2, q2 = special.expit(logit2), special.expit(-logit2)
    gap = logit1 - logit2
    growth = p2 * np.expm1(gap)
    log_q_ratio = np.log1p(growth)  # log(q2 / q1)
    difference = q2 * growth / (1 + growth)  # p1 - p2
    shift = share * difference  # the pooled probability less p2
    forward = (
        share * ((p2 + difference) * gap - log_q_ratio)
        - (p2 + shift) * np.log1p(shift / p2)
        - (q2 - shift) * np.log1p(shift / -q2)
    )
    return forward, share * log_q_ratio - np.log1p(p2 * np.expm1(share * gap))


def _crossing(start: Floats, end: Floats, share: Floats) -> Floats:
    """Where the two directions cross, between two points (logit1, logit2).

    They also cross on the diagonal, which is known and left out. If there is no other
    crossing the answer is `end`.
    """

    def side(point: Floats) -> Any:
        forward, backward = _directions(point[0], point[1], share)
        return (forward < backward) ^ (point[0] < point[1])

    first_side, step = side(start), (end - start) / 2
    for _ in range(_HALVINGS):
        start = start + step * (side(start + step) == first_side)
        step /= 2
    return start + step


def _expected_discrepancy(r1: Floats, n1: Floats, r2: Floats, n2: Floats) -> Floats:
    # Let group 2 be the larger, and call its rarer outcome a success.
    r1, n1, r2, n2 = np.where(n1 <= n2, [r1, n1, r2, n2], [r2, n2, r1, n1])
    r1, r2 = np.where(2 * r2 <= n2, [r1, r2], [n1 - r1, n2 - r2])
    share = n1 / (n1 + n2)
    small, large = _Logit(r1, n1), _Logit(r2, n2)

    # If the smaller group's posterior is the narrower, it hardly smooths the kink.
    ends = np.array([[small.peak, large.low], [small.peak, large.high]])
    logit2, weights2 = large.rule(_crossing(ends[0], ends[1], share)[1])

    small, share = _Logit(r1[..., None], n1[..., None]), share[..., None]
    start, end = (
        np.stack(np.broadcast_arrays(x, logit2)) for x in (small.low, small.high)
    )
    logit1, weights1 = small.rule(logit2, _crossing(start, end, share)[0])
    delta = np.minimum(*_directions(logit1, logit2[..., None], share[..., None]))
    return mean_under(weights2, (n1 + n2)[..., None] * mean_under(weights1, delta))
