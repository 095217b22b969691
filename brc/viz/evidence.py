"""The plot of a result: d against the null value."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from brc import _display
from brc._checks import Floats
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
    nulls = _null_values(parameter, low - margin, high + margin)
    d = parameter.statistic(nulls)
    ink = plt.rcParams["text.color"]

    ax.plot(nulls, d, color="C0")
    ax.axvspan(low, high, color="C0", alpha=0.15, lw=0, label="95% credible interval")
    for threshold, name, style in (MILD, "mild", ":"), (STRONG, "strong", "--"):
        ax.axhline(threshold, color=ink, linestyle=style, linewidth=0.8)
        ax.annotate(
            f"{name} ({threshold:g})",
            (1, threshold),
            xycoords=ax.get_yaxis_transform(),
            xytext=(-3, 2),
            textcoords="offset points",
            ha="right",
            va="bottom",
            fontsize="small",
        )
    label = f"estimate {_display.resolved(estimate, low, high)}"
    ax.plot(estimate, np.interp(estimate, nulls, d), "o", color="C0", label=label)

    label = f"null {_display.given(parameter.null)}"
    if statistic == np.inf:
        label += ", impossible"
    else:
        label += f", d = {_display.significant(statistic)}"
    top = 1.6 * STRONG
    if not null_is_near:
        side, marker = (0, "<") if parameter.null < low else (1, ">")
        at_edge = {"transform": ax.transAxes, "clip_on": False}
        ax.plot(side, 0.9, marker, color="C1", label=f"{label} (off scale)", **at_edge)
    elif statistic == np.inf:
        ax.axvline(parameter.null, color="C1", linestyle="-.", label=label)
    else:
        ax.plot(parameter.null, statistic, "D", color="C1", label=label)
        top = max(top, 1.15 * statistic)

    ax.set_ylim(0, top)
    ax.set_xlabel(f"null value of the {parameter.name}", parse_math=False)
    ax.set_ylabel("intrinsic statistic d (nats)")
    ax.legend(loc="best", fontsize="small")
    return ax


def _null_values(parameter: Parameter, lowest: float, highest: float) -> Floats:
    """The bulk of the posterior, and the way to a null value that is within bounds."""
    bulk = parameter.quantile(np.linspace(-_SCORE, _SCORE, _POINTS))
    bulk = np.clip(bulk, lowest, highest)
    if not lowest <= parameter.null <= highest:
        return bulk
    ends = min(bulk[0], parameter.null), max(bulk[-1], parameter.null)
    return np.union1d(bulk, np.linspace(*ends, _POINTS))
