"""The plot of a result: d against the null value."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from brc import _display
from brc.results import MILD, STRONG, Parameter

__all__ = ["plot_evidence"]

_POINTS = 121
# The curve covers the posterior out to this normal score, where d is about 7.
_SCORE = 3.6
# A null value further than this many interval widths away would squash the curve.
_FURTHEST_NULL = 3


def plot_evidence(parameter: Parameter, statistic: float, ax: Axes | None) -> Axes:
    """Draw d for `parameter`, whose tested null value has d equal to `statistic`."""
    if ax is None:
        _, ax = plt.subplots(layout="constrained")
    estimate, (low, high) = parameter.estimate(), parameter.interval(0.95)
    margin = _FURTHEST_NULL * (high - low)
    null_is_near = low - margin <= parameter.null <= high + margin
    nulls = parameter.quantile(np.linspace(-_SCORE, _SCORE, _POINTS))
    nulls = np.clip(nulls, low - margin, high + margin)
    if null_is_near and statistic < np.inf:
        ends = min(nulls[0], parameter.null), max(nulls[-1], parameter.null)
        nulls = np.union1d(nulls, np.linspace(*ends, _POINTS))
    d = parameter.statistic(nulls)

    ax.plot(nulls, d, "-", color="C0")
    ax.axvspan(low, high, color="C0", alpha=0.15, lw=0, label="95% credible interval")
    label = f"estimate {_display.resolved(estimate, low, high)}"
    ax.plot(estimate, np.interp(estimate, nulls, d), "o", color="C0", label=label)

    label = f"null {_display.given(parameter.null)}"
    if statistic == np.inf:
        label += ", impossible"
    else:
        label += f", d = {_display.significant(statistic)}"
    top = 1.7 * STRONG
    if not null_is_near:
        side, marker = (0, "<") if parameter.null < low else (1, ">")
        label += " (off scale)"
        (arrow,) = ax.plot(side, 0.97, marker, transform=ax.transAxes, clip_on=False)
        arrow.set(color="C1", label=label)
    elif statistic == np.inf:
        ax.axvline(parameter.null, color="C1", linestyle="-.", label=label)
    else:
        ax.plot(parameter.null, statistic, "D", color="C1", label=label)
        top = max(top, 1.15 * statistic)

    _draw_thresholds(ax, estimate)
    ax.set_ylim(0, top)
    ax.locator_params(axis="x", nbins=5)
    ax.set_xlabel(f"null value of the {parameter.name}", parse_math=False)
    ax.set_ylabel("intrinsic statistic d (nats)")
    ax.legend(loc="best", fontsize="small")
    return ax


def _draw_thresholds(ax: Axes, estimate: float) -> None:
    """Label the lines above the estimate, where the curve is out of the way."""
    left, right = ax.get_xlim()
    position = (estimate - left) / (right - left)
    align = "left" if position < 0.3 else "right" if position > 0.7 else "center"
    for threshold, name, style in (MILD, "mild", ":"), (STRONG, "strong", "--"):
        ax.axhline(threshold, color=plt.rcParams["text.color"], ls=style, lw=0.8)
        ax.annotate(
            f"{name} ({threshold:g})",
            (estimate, threshold),
            xytext=(0, 2),
            textcoords="offset points",
            ha=align,
            va="bottom",
            fontsize="small",
        )
