import numpy as np
import pytest

from tests.sweeps import all_sweeps


@pytest.mark.parametrize("sweep", all_sweeps(), ids=lambda sweep: sweep.name)
def test_formula_agrees_with_its_definition(sweep):
    rng = np.random.default_rng(2002)
    drawn = [sweep.draw(rng) for _ in range(sweep.points)]
    for arguments in [*sweep.corners, *drawn]:
        assert sweep.error(arguments) <= sweep.bound, arguments
