"""Least squares that does not depend on the scale or the offset of any column.

A time stamp such as 1.7e9 + t is nearly a multiple of the intercept, and an ordinary
fit loses nine digits to it. Here such offsets are first removed exactly, and each
column's rank is judged against that column's own rounding error.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from brc._checks import Floats

_EPS = float(np.finfo(float).eps)
# Sums of multiples of this are exact while they stay below 2**9.
_GRID = 2.0**-44


class Fit(NamedTuple):
    rank: int
    residuals: Floats  # one column a target
    exact: NDArray[np.bool_]  # whether each target is fitted to within rounding


def normalise(columns: Floats) -> tuple[Floats, Floats]:
    """Columns whose largest entries are from 1/2 to 1, and the exact unit of each."""
    exponents = np.frexp(abs(columns).max(axis=0))[1]
    return np.ldexp(columns, -exponents, order="F"), np.ldexp(1.0, exponents)


def fit(design: Floats, targets: Floats, precision: float) -> Fit:
    """Regress each target on the design, both normalised and known to `precision`."""
    width = design.shape[1]
    columns = np.concatenate([design.T, targets.T]).T
    inherited = 2 * precision * _lengths(columns)
    _remove_offsets(columns, width)
    noise = inherited + (len(columns) + 256) * _EPS * _lengths(columns)
    noise[noise == 0] = 1  # a column of zeros
    columns /= noise  # now anything shorter than 1 is rounding error

    basis, triangle, _ = linalg.qr(columns[:, :width], mode="economic", pivoting=True)
    rank = int(np.count_nonzero(abs(triangle.diagonal()) > 1))
    projections = basis[:, :rank].T @ columns[:, width:]
    residuals = columns[:, width:] - basis[:, :rank] @ projections
    # The design's own rounding reaches the residuals through the coefficients.
    coefficients = linalg.solve_triangular(triangle[:rank, :rank], projections)
    exact = _lengths(residuals) <= 1 + _lengths(coefficients)
    return Fit(rank, residuals * noise[width:], exact)


def _remove_offsets(columns: Floats, width: int) -> None:
    """Subtract from the other columns what the intercept and the dummies explain."""
    sizes = abs(columns[:, :width])
    is_dummy = np.zeros(columns.shape[1], dtype=bool)
    is_dummy[:width] = ((sizes == 0) | (sizes == sizes.max(axis=0))).all(axis=0)
    dummies, others = np.sign(columns[:, is_dummy]), columns[:, ~is_dummy]
    offsets = np.linalg.lstsq(dummies, others)[0]
    columns[:, ~is_dummy] = others - dummies @ (np.round(offsets / _GRID) * _GRID)


def _lengths(columns: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.vecdot(columns.T, columns.T))
    return lengths
