"""Values that were computed independently of the package, and two that must raise."""

import json
from pathlib import Path

import pytest
from scipy import stats

import brc
from brc import models

CASES = json.loads(Path(__file__).with_name("reference_values.json").read_text())
NAMES = {**vars(models), "brc": brc, "stats": stats}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["call"])
def test_reference_value(case):
    if case.get("raises"):
        with pytest.raises(ValueError, match="must"):
            eval(case["call"], dict(NAMES))
    else:
        expected = pytest.approx(case["value"], rel=case["rtol"], abs=0)
        assert eval(case["call"], dict(NAMES)) == expected
