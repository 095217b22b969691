"""One look for figures and explorers. Every colour has a pattern, for grey print."""

import os
from typing import NamedTuple

import matplotlib as mpl
from cycler import cycler


class Style(NamedTuple):
    colour: str
    dashes: tuple[float, ...]  # in line widths
    marker: str
    hatch: str


STYLES = (
    Style("#0072b2", (), "o", ""),
    Style("#d55e00", (4, 1.6), "s", "///"),
    Style("#00875f", (5, 1.5, 1, 1.5), "^", "\\\\\\"),
    Style("#a8508c", (1, 1.4), "D", "|||"),
    Style("#9a7400", (8, 2), "v", "---"),
    Style("#6b6b6b", (2, 2), "o", ""),
)
GREY = len(STYLES) - 1

# The book's build sets this variable: its pages will have no kernel behind them.
STATIC_VARIABLE = "BRC_STATIC"


def is_static() -> bool:
    return bool(os.environ.get(STATIC_VARIABLE))


def use_style() -> None:
    """Give every later matplotlib figure the book's look."""
    mpl.rcParams.update(
        {
            "figure.figsize": (6.4, 3.6),
            "figure.dpi": 200 if is_static() else 110,
            "figure.constrained_layout.use": True,
            "font.size": 11,
            "axes.titlesize": 11,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(
                color=[style.colour for style in STYLES],
                linestyle=[(0, s.dashes) if s.dashes else "-" for s in STYLES],
            ),
            "lines.linewidth": 2,
            "legend.frameon": False,
            "legend.fontsize": 10,
            "legend.handlelength": 2.6,
        }
    )
