"""Identities of the linear and multivariate normal models, and the latter's test."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import brc
from brc.models import linear, multinormal, normal
from tests.oracles import noncentral as oracle

COV = np.array([[4.0, 1.0, -0.5], [1.0, 2.0, 0.25], [-0.5, 0.25, 1.0]])
ROWS = np.random.default_rng(1).multivariate_normal([1, 0, 0], COV, 12)


def test_one_dimension_is_the_normal_model():
    z = np.geomspace(1e-3, 1e4)
    np.testing.assert_allclose(
        multinormal.statistic(z**2, 1), normal.statistic(z), 1e-9
    )


def test_eq_43_where_scipy_can_evaluate_it_and_where_it_overflows():
    z2, k = np.ix_([0, 3, 50, 1000], [2, 10, 100])
    kummer = [special.hyp1f1(a, k / 2, z2 / 2) for a in (1.5, 0.5)]
    np.testing.assert_allclose(
        multinormal.statistic(z2, k), kummer[0] / kummer[1] / 2, 1e-9
    )
    for z2 in 1420, 1500, 1e8:
        expected = float(oracle.multinormal_statistic(z2, 2))
        assert multinormal.statistic(z2, 2) == pytest.approx(expected, rel=1e-9)
        assert multinormal.linear_approximation(z2, 2) == pytest.approx(expected, 1e-6)


@pytest.mark.parametrize("q", [1, 2, 7, 10**4])
def test_statistics_grow_with_the_evidence(q):
    f = np.geomspace(1e-3, 1e12, 150)
    assert (np.diff(multinormal.statistic(q * f, q)) > 0).all()
    for df in 5, 10**6:
        assert (np.diff(linear.statistic(f, q, df, q + df + 1)) > 0).all()


def test_unknown_variance_tends_to_known():
    f, q = np.ix_([0, 1, 9], [1, 2, 50])
    np.testing.assert_allclose(
        linear.statistic(f, q, 1e12, 1e12 + q), multinormal.statistic(q * f, q), 1e-8
    )


def test_critical_value_inverts_the_statistic():
    d, k = np.ix_([0.5, 2.5, 5, 1e6], [1, 2, 100, 10**4])
    back = multinormal.statistic(multinormal.critical(d, k), k)
    np.testing.assert_allclose(back / d, 1, 1e-10)


@pytest.mark.parametrize(
    ("model", "data"),
    [(multinormal, (5.658, 2)), (multinormal, (90, 100)), (linear, (4.8, 2, 27, 30))],
)
def test_posterior_has_mass_one_and_mean_d(model, data):
    root = (np.arange(1500) + 0.5) / 100  # of delta, which removes the pole at 0
    mass = model.posterior(root**2, *data) * 2 * root / 100
    assert mass.sum() == pytest.approx(1, rel=1e-9)
    assert mass @ root**2 == pytest.approx(model.statistic(*data), rel=1e-9)


def test_linear_statistic_from_scipys_noncentral_f():
    f, q, df, n = 3.1, 3, 11, 16

    def weight(root):  # of lambda
        return stats.ncf.pdf(f, q, df, n * root**2) / np.sqrt(1 + root**2 / 2)

    def moment(root):
        return weight(root) * linear.discrepancy(root**2, n)

    top, bottom = (integrate.fixed_quad(g, 0, 5, n=80)[0] for g in (moment, weight))
    assert linear.statistic(f, q, df, n) == pytest.approx(top / bottom, rel=1e-9)


def test_discrepancies_are_divergences():
    # The nearest null model has the variance 1 + lambda.
    nearest = brc.kl_divergence(stats.norm(0.5), stats.norm(0, math.sqrt(1.25)))
    assert linear.discrepancy(0.25, 20) == pytest.approx(20 * nearest, rel=1e-8)
    halves = np.vecdot(ROWS, np.linalg.solve(COV, ROWS.T).T) / 2
    np.testing.assert_allclose(multinormal.discrepancy(ROWS, 0, COV, 7), 7 * halves)
    np.testing.assert_allclose(multinormal.discrepancy(0, ROWS, COV), halves)


def test_multinormal_test_agrees_with_its_definition():
    result = brc.multinormal_test(ROWS, null=[0, 0.5, 0], cov=COV)
    departure = ROWS.mean(axis=0) - [0, 0.5, 0]
    z2 = 12 * departure @ np.linalg.solve(COV, departure)
    d = float(oracle.multinormal_statistic(z2, 3))
    assert result.statistic == pytest.approx(d, rel=1e-9)
    assert result.pvalue == pytest.approx(stats.chi2.sf(z2, 3), rel=1e-12)
    assert result.hypothesis == "the mean is (0, 0.5, 0)"


@pytest.mark.parametrize(
    "change",
    [
        np.random.default_rng(2).normal(size=(3, 3)),
        np.diag([2.0**500, 1, 2.0**-500]),
    ],
)
def test_the_coordinates_do_not_matter(change):
    changed = brc.multinormal_test(ROWS @ change, null=0, cov=change.T @ COV @ change)
    plain = brc.multinormal_test(ROWS, null=0, cov=COV)
    assert changed.statistic == pytest.approx(plain.statistic, rel=1e-10)


def test_one_column_is_the_z_test_and_one_list_is_one_row():
    single = brc.multinormal_test(ROWS[:, 0], null=1, cov=4)
    z = brc.z_test(ROWS[:, 0], null=1, sigma=2)
    assert (single.statistic, single.pvalue) == pytest.approx((z.statistic, z.pvalue))
    assert single.credible_interval() == z.credible_interval()
    row = brc.multinormal_test(ROWS[0], null=0, cov=COV)
    assert row == brc.multinormal_test(ROWS[:1], null=0, cov=COV)


def test_labelled_tables_must_line_up():
    x = pd.DataFrame(ROWS, columns=list("abc"))
    cov = pd.DataFrame(COV, index=x.columns, columns=x.columns)
    null = pd.Series([1, 0, 0], index=x.columns)
    plain = brc.multinormal_test(ROWS, null=[1, 0, 0], cov=COV)
    labelled = brc.multinormal_test(x.convert_dtypes(), null=null, cov=cov)
    assert labelled.statistic == pytest.approx(plain.statistic, rel=1e-13)
    for wrong in {"null": null[::-1]}, {"cov": cov.iloc[::-1, ::-1]}:
        with pytest.raises(ValueError, match="same labels"):
            brc.multinormal_test(x, **{"null": null, "cov": cov, **wrong})


@pytest.mark.parametrize(
    "row", [[1, None, 2], [np.ma.masked, 1, 2], np.ma.array([1, 2, 3], mask=[0, 1, 0])]
)
def test_a_row_with_a_missing_value_raises_or_is_dropped_whole(row):
    rows = [*ROWS.tolist(), row]
    with pytest.raises(ValueError, match="missing values in 1 of its 13"):
        brc.multinormal_test(rows, null=0, cov=COV)
    result = brc.multinormal_test(rows, null=0, cov=COV, nan_policy="omit")
    assert result.statistic == brc.multinormal_test(ROWS, null=0, cov=COV).statistic
    assert (result.n, result.dropped) == (12, 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cov": [[1, 0.5], [0.4, 1]]}, "cov must be symmetric"),
        ({"cov": [[1, 1.5], [1.5, 1]]}, "cov must be positive definite"),
        ({"cov": [[1, 1e300], [1e300, 1e-300]]}, "cov must be positive definite"),
        ({"cov": [[0.1, 0.3], [0.3, 0.9]]}, "cov must be positive definite"),
        ({"cov": [[1, 0], [0, -1]]}, "cov must be positive definite"),
        ({"cov": [1, 1]}, "cov must be a square matrix"),
        ({"cov": [[1, 0], [0, math.nan]]}, "cov must be a finite number"),
        ({"null": [0, 0, 0]}, "null must have 2 coordinates"),
        ({"null": [[0, 0]]}, "null must be one list"),
        ({"x": [[1, 2, 3]]}, "x must have one row an observation and 2 columns"),
        ({"x": [[1, 2], [3]]}, "x must have rows of equal length"),
        ({"x": np.empty((0, 2))}, "at least 1 observation"),
        ({"x": [1e200, 0]}, "standard deviations"),
    ],
)
def test_invalid_data_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        brc.multinormal_test(**{"x": [1, 2], "null": 0, "cov": np.eye(2), **changes})


def test_a_typical_sample_in_many_dimensions_is_inconclusive():
    result = brc.multinormal_test(np.ones(1000), null=0, cov=np.eye(1000))
    assert result.statistic > 5
    assert result.evidence == "inconclusive"
