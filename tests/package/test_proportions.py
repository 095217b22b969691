"""Two proportions: the statistic, and the test with Fisher's p-value."""

import numpy as np
import pytest
from scipy import special, stats

import brc
from brc.models import binomial, proportions
from tests.oracles import proportions as oracle


def tables(size):
    rng = np.random.default_rng(1)
    n1, n2 = rng.integers(1, 60, (2, size))
    n2[::2] = n1[::2]  # equal groups give tables that are equally likely
    return rng.integers(0, n1 + 1), n1, rng.integers(0, n2 + 1), n2


@pytest.mark.parametrize(
    "counts", [(3, 10, 9, 12), (0, 4, 0, 50), (51, 8197, 74, 8198)]
)
def test_statistic_is_the_posterior_mean_of_the_discrepancy(counts):
    rng = np.random.default_rng(2)
    p1, p2 = (beta.rvs(100_000, rng) for beta in proportions.posterior(*counts))
    delta = proportions.discrepancy(p1, p2, *counts[1::2])
    d = brc.proportions_test(*counts).statistic
    assert abs(d - delta.mean()) < 4 * stats.sem(delta)


def test_discrepancy_is_the_least_over_the_common_probability():
    def kl(a, b):
        return special.rel_entr(a, b) + special.rel_entr(1 - a, 1 - b)

    p = np.linspace(0, 1, 100_001)
    for p1, p2 in (0.1, 0.3), (0.3, 0.6):  # one for each direction
        both = [7 * kl(p1, p) + 20 * kl(p2, p), 7 * kl(p, p1) + 20 * kl(p, p2)]
        assert proportions.discrepancy(p1, p2, 7, 20) == pytest.approx(np.min(both))
    assert not proportions.discrepancy(p[1:-1], p[1:-1], 7, 20).any()


def test_groups_and_outcomes_are_interchangeable():
    r1, n1, r2, n2 = tables(100)
    d = proportions.statistic(r1, n1, r2, n2)
    np.testing.assert_allclose(proportions.statistic(r2, n2, r1, n1), d, 1e-6)
    np.testing.assert_allclose(proportions.statistic(n1 - r1, n1, n2 - r2, n2), d, 1e-6)


def test_statistic_grows_with_the_evidence():
    assert (np.diff(proportions.statistic(np.arange(13, 41), 40, 18, 60)) > 0).all()
    assert (np.diff(proportions.statistic(np.arange(12), 40, 18, 60)) < 0).all()


def test_a_huge_second_group_is_a_known_probability():
    r = np.arange(21)
    d = proportions.statistic(r, 20, 3e8, 1e9)
    np.testing.assert_allclose(d, binomial.statistic(r, 20, 0.3), 1e-6)


def test_pvalue_is_scipys():
    for r1, n1, r2, n2 in [
        *np.transpose(tables(150)),
        (300_000, 10**6, 301_000, 10**6),
    ]:
        expected = stats.fisher_exact([[r1, n1 - r1], [r2, n2 - r2]]).pvalue
        pvalue = brc.proportions_test(r1, n1, r2, n2).pvalue
        assert pvalue == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "counts",
    [
        (3, 10**9, 12, 10**9),
        (3, 10, 6 * 10**8, 10**9),
        (10**9 - 40, 10**9, 10**8, 10**8),
        (0, 480, 480, 480),
        (100, 100, 0, 10**4),
        (0, 2000, 2000, 2000),
        (0, 1, 0, 1),
    ],
)
def test_pvalue_keeps_its_digits_at_the_extremes(counts):
    expected = pytest.approx(float(oracle.fisher_pvalue(*counts)), rel=1e-10, abs=0)
    assert brc.proportions_test(*counts).pvalue == expected


def test_the_type_of_the_counts_does_not_matter():
    counts = [100, 127, 90, 120]
    for dtype in np.int8, np.uint8, np.float32:
        typed = np.array(counts, dtype)
        assert brc.proportions_test(*typed) == brc.proportions_test(*counts)
    with pytest.raises(ValueError, match="r1 must be a single number"):
        brc.proportions_test([1, 2], 5, 1, 5)


def test_summary_says_that_the_prior_is_jeffreys():
    assert "Jeffreys' prior" in str(brc.proportions_test(3, 10, 9, 12))


def test_repeated_tables_keep_their_places():
    r1, r2 = np.array([[7], [0], [7]]), np.array([2, 9, 2, 0])
    singly = [[proportions.statistic(a, 10, b, 12) for b in r2] for a in r1[:, 0]]
    assert proportions.statistic(r1, 10, r2, 12) == pytest.approx(np.array(singly))
    assert proportions.statistic([], 10, [], 12).shape == (0,)
