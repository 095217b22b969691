import json
import re

import numpy as np
import pytest
from matplotlib.figure import Figure

from brc import viz
from brc.viz import _svg

UNIT = viz.Axis("x", 0, 1)
MARKUP = '</script><img src=x onerror="alert(1)"> & $5$'


def explorer(draw, **controls):
    return viz.Explorer(draw, controls, x=UNIT, y=UNIT, alt="A plot.")


def points_of(mark, x=UNIT, y=UNIT):
    """The drawn points, as fractions of the axes."""
    data = re.search(r' d="([^"]*)"', _svg.layer(mark, x, y))[1]
    steps = np.array(re.findall(r"-?\d+", data), dtype=float).reshape(-1, 2)
    return steps.cumsum(axis=0) / _svg.GRID * [1, -1] + [0, 1]


def test_a_curve_is_drawn_through_its_points():
    drawn = points_of(viz.curve([0, 0.25, 1], [0.5, 1, 0]))
    np.testing.assert_allclose(drawn, [[0, 0.5], [0.25, 1], [1, 0]])


def test_a_logarithmic_axis_spaces_decades_evenly():
    axis = viz.Axis("n", 1, 1e4, log=True)
    drawn = points_of(viz.curve([1, 10, 1e4], [0, 1, 0]), x=axis)
    np.testing.assert_allclose(drawn[:, 0], [0, 0.25, 1])
    assert (0.5, "100") in [(round(at, 9), text) for at, text in axis.tick_marks()]


def test_simplifying_moves_a_curve_by_less_than_a_pixel():
    x = np.linspace(0, 1, 5000)
    y = 0.5 + 0.4 * np.sin(9 * x)
    drawn = points_of(viz.curve(x, y))
    assert len(drawn) < 300
    np.testing.assert_allclose(np.interp(x, *drawn.T), y, atol=2e-3)


def test_a_bar_has_its_four_corners():
    drawn = points_of(viz.bars(0.5, 0.25, width=0.2))
    np.testing.assert_allclose(drawn, [[0.4, 0], [0.4, 0.25], [0.6, 0.25], [0.6, 0]])


def test_a_gap_breaks_a_curve():
    mark = viz.curve([0, 0.2, 0.5, 0.8, 1], [0, 1, np.nan, 1, 0])
    assert re.search(r' d="([^"]*)"', _svg.layer(mark, UNIT, UNIT))[1].count("m") == 2


def test_every_kind_of_mark_prints():
    marks = [
        viz.curve([0, 1], [0, np.inf], "curve"),
        viz.marker(0.5, 0.5, "marker", 1),
        viz.threshold(x=[0.2, 0.4], label="threshold"),
        viz.band([0, 1], -np.inf, np.inf, "band", 2),
        viz.region([0, 1, 1], [0, 0, 1], "region", 3),
        viz.bars([0.2, 0.6], [0.5, 0.1], "bars", 4),
    ]
    shown = explorer(lambda a: viz.Frame("All.", *marks), a=viz.Slider("a", [1, 2]))
    figure = shown.figure()
    assert isinstance(figure, Figure)
    legend = {text.get_text() for text in figure.legends[0].get_texts()}
    assert legend == {mark.label for mark in marks}


def test_an_authors_text_stays_text():
    def draw(a, b):
        return viz.Frame(MARKUP, viz.curve([0, 1], [0, 1], MARKUP))

    axis = viz.Axis(MARKUP, 0, 1, ticks={0.5: MARKUP})
    controls = {
        "a": viz.Slider(MARKUP, [MARKUP, "other"]),
        "b": viz.Choice(MARKUP, {MARKUP: 1, "other": 2}),
    }
    shown = viz.Explorer(draw, controls, x=axis, y=axis, alt=MARKUP)
    html = shown.html()
    assert "<img src=x" not in html + shown.widget().children[-2].value
    data = json.loads(re.search(r'json">(.*?)</script>', html)[1])
    assert data["frames"][0][0] == MARKUP
    assert "<img" not in "".join(data["marks"][0])


def test_a_live_control_passes_its_value():
    shown = explorer(
        lambda a, b: viz.Frame(f"{a} and {b}"),
        a=viz.Slider("a", [1, 2, 3], start=2),
        b=viz.Choice("b", {"low": 0.1, "high": 9}),
    )
    slider, menu, picture, _ = shown.widget().children
    assert "2 and 0.1" in picture.value
    slider.index, menu.index = 2, 1
    assert "3 and 9" in picture.value


def test_too_many_frames_are_refused_before_any_is_drawn():
    drawn = []
    many = viz.Slider("a", range(100))
    with pytest.raises(ValueError, match="10000 combinations"):
        explorer(lambda a, b: drawn.append(a), a=many, b=many).html()
    assert drawn == []


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: viz.Slider("n", [1]), "two or more"),
        (lambda: viz.Slider("n", [1, 1]), "all different"),
        (lambda: viz.Slider("n", [1, 2], start=3), "no value 3"),
        (lambda: viz.Axis("n", 0, 1, log=True), "0 < low"),
        (lambda: viz.threshold(x=1, y=1), "either x or y"),
        (lambda: viz.curve([0, 1], [0, 1, 2]), "shape"),
        (lambda: viz.Table(["a"], [[1, 2]]), "every row"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
