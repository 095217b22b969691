"""The test of nested linear models."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import brc
from tests.oracles import noncentral as oracle

N = 12
ONE, T, GROUP = np.ones(N), np.arange(N, dtype=float), np.arange(N) % 3
NOISE, U = np.round(np.random.default_rng(1).normal(size=(2, N)) * 64) / 64
Y = 3 + T / 4 + NOISE
DUMMIES = np.eye(3)[GROUP]
LINE = np.c_[ONE, T]


def answers(result):
    interval = result.credible_interval()
    return [result.statistic, result.pvalue, result.estimate(), *interval]


SLOPE = answers(brc.regression_test(Y, LINE, ONE))


@pytest.mark.parametrize(
    ("full", "kept"),
    [
        (np.c_[ONE, T, U], 2),
        (np.c_[ONE, T, U, T * U], 1),
        (np.c_[T, U], 1),
        (np.c_[T, U], 0),
        (np.c_[DUMMIES, T + 1.7e9], 3),
        (np.c_[ONE, T + 2000, (T + 2000) ** 2], 2),
    ],
)
def test_regression_agrees_with_its_definition(full, kept):
    result = brc.regression_test(Y, full, full[:, :kept])
    f, last = oracle.regression(Y, full, full[:, :kept])
    q, df = full.shape[1] - kept, N - full.shape[1]
    d = float(oracle.linear_statistic(f, q, df, N))
    assert result.statistic == pytest.approx(d, rel=1e-8)
    assert result.pvalue == pytest.approx(stats.f.sf(f, q, df), rel=1e-8)
    if q == 1:
        student = stats.t(df, last, abs(last) / math.sqrt(f))
        assert result.credible_interval() == pytest.approx(student.interval(0.95))
    else:
        assert result.null is None


def test_a_slope_is_scipys():
    line = stats.linregress(T, Y)
    interval = stats.t.interval(0.95, N - 2, line.slope, line.stderr)
    assert SLOPE[1:] == pytest.approx([line.pvalue, line.slope, *interval], rel=1e-10)


def test_the_other_tests_are_special_cases():
    for nothing in None, [], np.empty((N, 0)):
        result = brc.regression_test(Y, ONE, nothing)
        assert answers(result) == pytest.approx(answers(brc.t_test(Y)), rel=1e-12)
    pooled = brc.pooled_t_test(Y[GROUP == 0], Y[GROUP != 0])
    result = brc.regression_test(Y, np.c_[ONE, GROUP == 0], ONE)
    assert answers(result) == pytest.approx(answers(pooled), rel=1e-12)


@pytest.mark.parametrize(
    ("full", "restricted"),
    [
        (DUMMIES, ONE),
        (np.c_[ONE, DUMMIES], ONE),
        (np.c_[DUMMIES, 0 * ONE, DUMMIES[:, 0]], np.c_[ONE, 0.1 * ONE]),
        (DUMMIES @ np.random.default_rng(2).normal(size=(3, 20)), ONE),
        (np.c_[ONE, GROUP, GROUP**2], 3 * ONE),
    ],
)
def test_only_the_span_of_each_design_matters(full, restricted):
    anova = brc.anova_test(*(Y[g == GROUP] for g in range(3)))
    result = brc.regression_test(Y, full, restricted)
    assert result.statistic == pytest.approx(anova.statistic, rel=1e-11)
    assert result.method == anova.method


def test_the_null_can_tie_two_coefficients():
    tied = brc.regression_test(Y, np.c_[ONE, T, U], np.c_[ONE, 0.1 * T + 0.1 * U])
    dropped = brc.regression_test(Y, np.c_[ONE, T + U, U], np.c_[ONE, T + U])
    assert tied.statistic == pytest.approx(dropped.statistic, rel=1e-11)


@pytest.mark.parametrize(
    ("of_y", "of_t"), [(600, 0), (-600, 0), (0, 600), (0, -600), (600, 600)]
)
def test_units_do_not_matter(of_y, of_t):
    result = brc.regression_test(Y * 2.0**of_y, np.c_[ONE, T * 2.0**of_t], ONE)
    restored = np.ldexp(answers(result), [0, 0, *[of_t - of_y] * 3])
    np.testing.assert_allclose(restored, SLOPE, rtol=1e-12)


@pytest.mark.parametrize(("of_y", "of_t"), [(1e12, 0), (0, 1.7e12), (1e9, 1e9)])
def test_large_offsets_cost_no_digits(of_y, of_t):
    result = brc.regression_test(Y + of_y, np.c_[ONE, T + of_t], ONE)
    assert answers(result) == pytest.approx(SLOPE, rel=1e-11)


def test_float32_in_one_column_does_not_blur_another():
    stamps = pd.DataFrame({"one": np.float32(ONE), "time": T + 1.7e9 + 0.5})
    result = brc.regression_test(np.float32(Y), stamps, stamps["one"])
    assert answers(result) == pytest.approx(SLOPE, rel=1e-11)
    counts = np.float32(np.c_[ONE, T + 1.6e7])
    assert answers(brc.regression_test(Y, counts, ONE)) == pytest.approx(SLOPE, 1e-11)


@pytest.mark.parametrize("table", [np.asarray, pd.DataFrame])
def test_rounding_in_float32_is_not_a_new_column(table):
    full = table(np.float32(np.c_[ONE, T / 7, 1.8 * T / 7 + 32]))
    result = brc.regression_test(Y, full, ONE)
    assert result.statistic == pytest.approx(SLOPE[0], rel=1e-5)


def test_data_frames_of_mixed_types_name_the_coefficient():
    data = pd.DataFrame({"one": 1, "treated": GROUP == 0, "dose": np.int8(10 * T)})
    plain = brc.regression_test(Y, data.to_numpy(float), data.to_numpy(float)[:, :2])
    for full in data, data.convert_dtypes():
        result = brc.regression_test(pd.Series(Y), full, full[["treated", "one"]])
        assert answers(result) == pytest.approx(answers(plain), rel=1e-12)
        assert result.hypothesis == "the coefficient of dose is 0"


def test_a_columns_name_stays_text():
    full = pd.DataFrame({"<script>": T})
    assert "<script>" not in brc.regression_test(Y, full, None)._repr_html_()


def test_incomplete_rows_raise_or_drop_from_both_models():
    y = [*Y, None, 5]
    full = pd.DataFrame({"one": 1, "t": pd.array([*range(N), 3, None])})
    with pytest.raises(ValueError, match="nan_policy"):
        brc.regression_test(y, full, full["one"])
    result = brc.regression_test(y, full, full["one"], nan_policy="omit")
    assert answers(result) == pytest.approx(SLOPE, rel=1e-13)
    assert (result.n, result.dropped) == (N, 2)


def test_inputs_are_never_written_to():
    arrays = Y.copy(), np.asfortranarray(LINE), ONE.copy()
    brc.regression_test(*arrays)
    assert all(map(np.array_equal, arrays, (Y, LINE, ONE)))


def test_intervals_cover_at_their_level():
    rng, runs, level = np.random.default_rng(2002), 500, 0.75
    results = [
        brc.regression_test(y, LINE[:4], ONE[:4])
        for y in rng.normal(1 + 2 * T[:4], 3, (runs, 4))
    ]
    low, high = np.transpose([result.credible_interval(level) for result in results])
    coverage = np.mean((low <= 2) & (high >= 2))
    assert abs(coverage - level) < 3 * math.sqrt(level * (1 - level) / runs)


@pytest.mark.parametrize(
    ("y", "full", "restricted", "message"),
    [
        (Y, LINE, np.c_[ONE, U], "nested in full, got a column at position 1"),
        (Y, np.c_[LINE, U], np.c_[ONE, T + 1e-6 * NOISE], "must be nested"),
        (Y, np.c_[LINE, U], np.c_[ONE, 1e9 + NOISE], "must be nested"),
        (Y, ONE, LINE, "must be nested"),
        (Y, np.c_[LINE, 0.1 * T], LINE, "full must add something"),
        (Y[:2], LINE[:2], ONE[:2], "more observations than"),
        (0.1 * T + 0.7, LINE, ONE, "perfect fit"),
        (0 * Y, LINE, ONE, "perfect fit"),
        (Y, LINE.T, ONE, "same length, got 12 in y and 2 in full"),
        (LINE, LINE, ONE, "y must be one sample"),
        (Y, np.c_[ONE, T + math.inf], ONE, "full must be finite"),
        (pd.Series(Y)[::-1], pd.DataFrame(LINE), ONE, "same index"),
    ],
)
def test_invalid_data_are_named(y, full, restricted, message):
    with pytest.raises(ValueError, match=message):
        brc.regression_test(y, full, restricted)


def test_a_column_of_text_is_refused():
    with pytest.raises(TypeError, match="full must hold numbers, got the text 'a'"):
        brc.regression_test(Y, pd.DataFrame({"one": 1, "site": list("abc" * 4)}), ONE)
