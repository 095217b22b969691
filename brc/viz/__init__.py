"""The book's plot style, its tables, and explorers. Needs the ``viz`` extra."""

from brc.viz.axis import Axis
from brc.viz.controls import Choice, Slider
from brc.viz.explorer import Explorer
from brc.viz.marks import Frame, band, bars, curve, marker, region, threshold
from brc.viz.style import GREY, use_style
from brc.viz.table import Table

__all__ = [
    "GREY",
    "Axis",
    "Choice",
    "Explorer",
    "Frame",
    "Slider",
    "Table",
    "band",
    "bars",
    "curve",
    "marker",
    "region",
    "threshold",
    "use_style",
]
