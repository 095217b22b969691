"""The examples in docs/ work as written."""

import re

import numpy as np
import pytest
from scipy import stats

import brc
from brc import viz
from tools import explorers
from tools.pages import ROOT


def example(name):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return re.search(r"```python\n(.*?)```", text, re.S)[1]


def test_the_new_model_agrees_with_the_general_method():
    names = {}
    exec(example("adding-a-model.md"), names)
    x = np.random.default_rng(1).normal(scale=2, size=12)
    ours = names["spread_test"](x, null=1)
    general = brc.model_test(lambda s: stats.norm(0, s), x, null=1, bounds=(0, np.inf))
    assert ours.statistic == pytest.approx(general.statistic, rel=1e-4)
    assert ours.credible_interval() == pytest.approx(general.credible_interval(), 1e-3)


def test_the_explorer_draws_its_frames():
    explorer = explorers.run_cell(example("writing-a-chapter.md"), {})
    assert isinstance(explorer, viz.Explorer)
    assert "The power against an effect of 0.5 is 0.94." in explorer.html()
