"""What the site draws is what Python gives for the same settings."""

import math
import random

import pytest
from scipy import stats

from tools import explorers, pages

MOVE = """(explorer, positions) => {
  explorer.querySelectorAll("input, select").forEach((control, i) => {
    control.value = positions[i];
    control.dispatchEvent(new Event("input", { bubbles: true }));
  });
}"""
# The picture, legend and sentence of the explorer, and of some other markup.
BOTH_VIEWS = """(explorer, markup) => {
  const other = document.createElement("div");
  other.innerHTML = markup;
  return [explorer, other].map((view) =>
    [".brc-plot", ".brc-legend", "output"].map((s) => view.querySelector(s).innerHTML));
}"""


@pytest.mark.parametrize("path", pages.notebooks(), ids=lambda path: path.stem)
def test_frames_equal_the_live_widget(desktop, path):
    on_site = desktop.open(f"book/{path.stem}.html").locator(".brc-explorer").all()
    rng = random.Random(path.stem)
    for element, explorer in zip(on_site, explorers.of_page(path), strict=True):
        *inputs, picture, _styles = explorer.widget().children
        sizes = [len(control.options) for control in inputs]
        drawn = [[rng.randrange(size) for size in sizes] for _ in range(6)]
        for positions in [[0] * len(sizes), [size - 1 for size in sizes], *drawn]:
            element.evaluate(MOVE, positions)
            for control, position in zip(inputs, positions, strict=True):
                control.index = position
            site, live = element.evaluate(BOTH_VIEWS, picture.value)
            assert site == live, positions


def test_a_marker_lands_on_the_pixel_of_its_value(desktop):
    """At n = 100 and z = 3, on axes from -6 to 6 and from 1e-5 to 1."""
    page = desktop.open("book/05-lindley.html")
    explorer = page.locator("#fig-lindley-predictions .brc-explorer")
    explorer.evaluate(MOVE, [4, 12])
    axes = explorer.locator(".brc-marks").bounding_box()
    markers = explorer.locator(".brc-marks .brc-points path").all()
    for marker, variance in zip(markers, [1, 101], strict=True):
        box = marker.bounding_box()
        decades_down = -math.log10(stats.norm.pdf(3, scale=variance**0.5))
        x = axes["x"] + axes["width"] * (3 + 6) / 12
        y = axes["y"] + axes["height"] * decades_down / 5
        centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert centre == pytest.approx((x, y), abs=1)
