"""The t tests, ANOVA and regression: five tests that share one statistic.

Each reduces its data to an F statistic, and :func:`brc.models.linear.statistic` does
the rest.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from brc import _checks, _display, _samples
from brc._checks import Answer, Floats
from brc._samples import Moments, NanPolicy
from brc.models import _least_squares, linear
from brc.results import MeanSummary, Result, SymmetricParameter

__all__ = ["anova_test", "paired_t_test", "pooled_t_test", "regression_test", "t_test"]


def t_test(x: ArrayLike, *, null: float = 0, nan_policy: NanPolicy = "raise") -> Result:
    """Test the mean of a normal sample whose standard deviation is unknown.

    Parameters
    ----------
    x : array_like
        The sample: at least two values, not all equal.
    null : float
        The mean to test.
    nan_policy : {"raise", "omit"}
        Whether missing values are an error, or are dropped and counted.

    Returns
    -------
    Result
        With the two-sided p-value of :func:`scipy.stats.ttest_1samp`. The estimate is
        the sample mean, and the credible interval is Student's.

    Examples
    --------
    >>> import brc
    >>> result = brc.t_test([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4])
    >>> print(f"d = {result.statistic:.2f}, p = {result.pvalue:.4f}")
    d = 4.70, p = 0.0028
    >>> print("{:.2f} to {:.2f}".format(*result.credible_interval()))
    0.70 to 2.46
    """
    values, dropped = _samples.sample("x", x, nan_policy, minimum=2)
    sample = _samples.moments(values)
    _samples.require_spread("x", sample.spread, _rounding([values]))
    return _one_sample_result(
        "mean",
        sample,
        _checked_null(null),
        kind="t",
        title="One-sample t test",
        model="independent normal observations with unknown standard deviation",
        dropped=dropped,
    )


def paired_t_test(
    x: ArrayLike, y: ArrayLike, *, null: float = 0, nan_policy: NanPolicy = "raise"
) -> Result:
    """Test the mean of the differences x - y between paired observations.

    Parameters
    ----------
    x, y : array_like
        At least two pairs. Two pandas columns must have the same index.
    null : float
        The mean of x - y to test.
    nan_policy : {"raise", "omit"}
        Whether a pair with a missing value is an error, or is dropped and counted.

    Returns
    -------
    Result
        With the two-sided p-value of :func:`scipy.stats.ttest_rel`. The estimate is the
        mean difference, and the credible interval is Student's.

    Examples
    --------
    >>> import brc
    >>> after, before = [12.1, 14.0, 9.6, 11.9, 13.3], [11.0, 12.2, 9.8, 10.1, 12.0]
    >>> result = brc.paired_t_test(after, before)
    >>> print(f"d = {result.statistic:.2f}, estimate {result.estimate():.2f}")
    d = 2.59, estimate 1.16
    """
    pairs, dropped = _samples.matched({"x": x, "y": y}, {}, nan_policy, minimum=2)
    sample = _samples.moments(pairs[0] - pairs[1])
    rounding = _samples.precision(x, y) * sum(map(_samples.size, pairs))
    _samples.require_spread("the differences x - y", sample.spread, rounding)
    return _one_sample_result(
        "mean difference",
        sample,
        _checked_null(null),
        kind="paired_t",
        title="Paired t test",
        model="independent normal differences x - y with unknown standard deviation",
        data=f"{sample.n:,} pairs",
        dropped=dropped,
    )


def pooled_t_test(
    x: ArrayLike, y: ArrayLike, *, null: float = 0, nan_policy: NanPolicy = "raise"
) -> Result:
    """Test the difference between the means of two groups with a common variance.

    Parameters
    ----------
    x, y : array_like
        Two independent samples, with at least three values between them.
    null : float
        The mean of x less the mean of y, under the null.
    nan_policy : {"raise", "omit"}
        Whether missing values are an error, or are dropped and counted.

    Returns
    -------
    Result
        With the two-sided p-value of :func:`scipy.stats.ttest_ind`, which pools the
        variances by default. The credible interval is Student's.

    Examples
    --------
    >>> import brc
    >>> result = brc.pooled_t_test([5.1, 4.9, 6.2, 5.8], [4.1, 4.5, 3.9, 5.0, 4.4])
    >>> print(f"d = {result.statistic:.2f}, p = {result.pvalue:.3f}")
    d = 3.47, p = 0.013
    """
    samples, spread, dropped = _summarise_groups({"x": x, "y": y}, nan_policy)
    null = _checked_null(null)
    return _t_result(
        "difference of means",
        null,
        _difference(samples[0], samples[1], spread, null),
        kind="pooled_t",
        title="Two-sample t test with a pooled variance",
        model=_GROUPS_MODEL,
        data=f"groups of {samples[0].n:,} and {samples[1].n:,}",
        dropped=dropped,
    )


def anova_test(*groups: ArrayLike, nan_policy: NanPolicy = "raise") -> Result:
    """Test whether several groups with a common variance have the same mean.

    Parameters
    ----------
    *groups : array_like
        Two or more independent samples, each as an argument of its own.
    nan_policy : {"raise", "omit"}
        Whether missing values are an error, or are dropped and counted.

    Returns
    -------
    Result
        With the p-value of :func:`scipy.stats.f_oneway`. For two groups it offers the
        estimate and interval of the first mean less the second.

    Examples
    --------
    >>> import brc
    >>> result = brc.anova_test([5.1, 4.9, 6.2], [4.1, 4.5, 3.9], [5.8, 5.0, 6.4])
    >>> print(f"d = {result.statistic:.2f}, p = {result.pvalue:.3f}")
    d = 3.28, p = 0.041
    """
    if len(groups) < 2:
        raise ValueError(
            f"groups must be two or more samples, got {len(groups)}. "
            "Pass a list of samples as anova_test(*samples)."
        )
    named = {f"group {number}": group for number, group in enumerate(groups, start=1)}
    samples, spread, dropped = _summarise_groups(named, nan_policy)
    sizes = np.array([sample.n for sample in samples])
    n, q = int(sizes.sum()), len(samples) - 1
    means = np.array([sample.mean_minus(samples[0].centre) for sample in samples])
    scores = means / spread
    between = sizes @ (scores - sizes @ scores / n) ** 2
    parameter = None
    if q == 1:
        summary = _difference(samples[0], samples[1], spread, 0.0)
        parameter = _parameter("difference of means", 0.0, summary, n)
    return _f_result(
        between / q,
        q,
        n - len(samples),
        n,
        kind="anova",
        title="One-way analysis of variance",
        hypothesis=f"the {len(samples):,} group means are equal",
        model=_GROUPS_MODEL,
        data=f"n = {n:,} in {len(samples):,} groups",
        dropped=dropped,
        parameter=parameter,
    )


def regression_test(
    y: ArrayLike,
    full: ArrayLike,
    restricted: ArrayLike | None,
    *,
    nan_policy: NanPolicy = "raise",
) -> Result:
    """Test whether a restricted linear model can stand in for a full one.

    Both designs are used as given: for an intercept, include a column of ones. Their
    columns may have any scale or offset, and those that repeat others are not counted.

    Parameters
    ----------
    y : array_like
        The response.
    full : array_like
        The design matrix of the model, with one row an observation.
    restricted : array_like or None
        The design matrix of the null. Each of its columns must be a linear combination
        of those of `full`. With no columns, or None, the null is that y has mean 0.
    nan_policy : {"raise", "omit"}
        Whether rows with missing values are an error, or are dropped and counted.

    Returns
    -------
    Result
        With the p-value of the F test. If `restricted` is `full` without one of its
        columns, it offers the estimate and Student's interval of that coefficient.

    Examples
    --------
    Is there a slope?

    >>> import brc
    >>> import numpy as np
    >>> y = [2.3, 2.9, 4.4, 4.2, 5.9, 6.1]
    >>> full = np.column_stack([np.ones(6), np.arange(6)])
    >>> result = brc.regression_test(y, full, restricted=full[:, :1])
    >>> print(f"d = {result.statistic:.2f}, slope {result.estimate():.3f}")
    d = 6.64, slope 0.794
    """
    if restricted is None or (isinstance(restricted, list | tuple) and not restricted):
        restricted = np.empty((len(_samples.column("y", y)), 0))
    designs = {"full": full, "restricted": restricted}
    arrays, dropped = _samples.matched({"y": y}, designs, nan_policy, minimum=2)
    response, y_unit = _least_squares.normalise(arrays[0][:, None])
    large, units = _least_squares.normalise(arrays[1])
    small, _ = _least_squares.normalise(arrays[2])
    precision = _samples.precision(y, full, restricted)
    removed = _removed_columns(large, small)

    model = _least_squares.fit(large, np.hstack([response, small]), precision)
    null = _least_squares.fit(
        small, np.hstack([response, large[:, removed]]), precision
    )
    n = len(response)
    q, df = model.rank - null.rank, n - model.rank
    _require_testable(model, q, df)
    residuals, null_residuals = model.residuals[:, 0], null.residuals[:, 0]
    variance = residuals @ residuals / df
    gained = null_residuals - residuals

    hypothesis = (
        f"the restricted model, with {q:,} fewer parameter{'s' * (q > 1)}, holds"
    )
    parameter = None
    if removed:
        # A coefficient is the slope on what the other columns leave of its own.
        own, unit = null.residuals[:, 1], float(y_unit[0]) / float(units[removed[0]])
        slope, error = (
            float(own @ null_residuals / (own @ own)),
            math.sqrt(variance / (own @ own)),
        )
        name = f"coefficient of {_column_name(full, removed[0])}"
        _checks.magnitude(f"the standard error of the {name}", error * unit)
        summary = MeanSummary(slope * unit, error * unit, slope / error, df, n)
        hypothesis, parameter = f"the {name} is 0", _parameter(name, 0.0, summary, n)
    return _f_result(
        float(gained @ gained / q / variance),
        q,
        df,
        n,
        kind="regression",
        title="Test of nested linear models",
        hypothesis=hypothesis,
        model=f"linear in {model.rank:,} parameter{'s' * (model.rank > 1)}, with "
        "independent normal errors of one unknown standard deviation",
        dropped=dropped,
        parameter=parameter,
    )


_GROUPS_MODEL = "independent normal observations with one unknown standard deviation"


def _checked_null(null: float) -> float:
    return _checks.single("null", _checks.finite("null", null, _samples.LARGEST))


def _rounding(samples: list[Floats]) -> float:
    return _samples.precision() * max(map(_samples.size, samples))


def _summarise_groups(
    named: dict[str, ArrayLike], nan_policy: NanPolicy
) -> tuple[list[Moments], float, int]:
    """Each group's moments, the pooled standard deviation, and the number dropped."""
    groups, dropped = _samples.groups(named, nan_policy)
    samples = [_samples.moments(group) for group in groups]
    df = sum(sample.n - 1 for sample in samples)
    name = "x or y" if "x" in named else "some group"
    if df == 0:
        raise ValueError(f"{name} must have at least 2 observations, got 1 in each")
    spread = math.hypot(
        *(sample.spread * math.sqrt(sample.n / df) for sample in samples)
    )
    _samples.require_spread(name, spread, _rounding(groups))
    return samples, spread, dropped


def _difference(x: Moments, y: Moments, spread: float, null: float) -> MeanSummary:
    error = spread * math.sqrt(1 / x.n + 1 / y.n)
    parts = [x.centre, -y.centre, x.remainder, -y.remainder]
    score = math.fsum([*parts, -null]) / error
    return MeanSummary(math.fsum(parts), error, score, x.n + y.n - 2, x.n, y.n)


def _removed_columns(full: Floats, restricted: Floats) -> list[int]:
    """The one column of `full` that `restricted` lacks, if it has all of the others."""
    kept = {column.tobytes() for column in restricted.T + 0.0}  # -0.0 is 0.0
    removed = [
        j for j, column in enumerate(full.T + 0.0) if column.tobytes() not in kept
    ]
    return removed if len(removed) == 1 else []


def _column_name(design: object, position: int) -> str:
    labels = getattr(design, "columns", None)
    label = position if labels is None else labels[position]
    return label if isinstance(label, str) else f"full[:, {position}]"


def _require_testable(model: _least_squares.Fit, q: int, df: int) -> None:
    if not model.exact[1:].all():
        raise ValueError(
            "restricted must be nested in full, got a column at position "
            f"{model.exact[1:].argmin()} that no combination of full's columns gives"
        )
    if q < 1:
        raise ValueError(
            "full must add something to restricted, got designs that span the same "
            f"space of {model.rank} dimensions"
        )
    if df < 1:
        raise ValueError(
            f"y must have more observations than full has independent columns, "
            f"got {model.rank} of each"
        )
    if model.exact[0]:
        raise ValueError(
            "y must vary about the full model, got a perfect fit: it gives no estimate "
            "of the standard deviation"
        )


def _one_sample_result(name: str, sample: Moments, null: float, **words: Any) -> Result:
    df = sample.n - 1
    error = sample.spread / math.sqrt(df)
    score = sample.mean_minus(null) / error
    summary = MeanSummary(sample.mean, error, score, df, sample.n)
    return _t_result(name, null, summary, **words)


def _t_result(name: str, null: float, summary: MeanSummary, **words: Any) -> Result:
    t, df, n = summary.score, int(summary.df), summary.n + (summary.n2 or 0)
    if t * t > linear.LARGEST_F:
        raise ValueError(
            f"null must be within {math.sqrt(linear.LARGEST_F):g} standard errors of "
            f"the {name} {summary.mean:g}, got {null:g}"
        )
    return _f_result(
        t * t,
        1,
        df,
        n,
        hypothesis=f"the {name} is {_display.given(null)}",
        method=f"two-sided; t = {_display.significant(t)} on {df:,} df",
        parameter=_parameter(name, null, summary, n),
        summary=summary,
        **words,
    )


def _f_result(
    f: float, q: int, df: int, n: int, method: str = "", **words: Any
) -> Result:
    return Result(
        statistic=linear.statistic(f, q, df, n),
        pvalue=special.fdtrc(q, df, f),
        method=method or f"F = {_display.significant(f)} on {q:,} and {df:,} df",
        prior="reference prior for the discrepancy",
        n=n,
        **words,
    )


def _parameter(
    name: str, null: float, summary: MeanSummary, n: int
) -> SymmetricParameter:
    student = stats.t(summary.df, summary.mean, summary.standard_error)
    return SymmetricParameter(name, null, partial(_at_nulls, summary, n), student)


def _at_nulls(summary: MeanSummary, n: int, nulls: Floats) -> Answer:
    t = (summary.mean - nulls) / summary.standard_error
    return linear.statistic(np.minimum(t * t, linear.LARGEST_F), 1, summary.df, n)
