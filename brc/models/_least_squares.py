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
from brc._samples import EPS

# Sums of multiples of this are exact while they stay below 2**9.
_GRID = 2.0**-44


class Fit(NamedTuple):
    rank: int
    residuals: Floats  # one column a target
    exact: NDArray[np.bool_]  # whether each target is fitted to within rounding


class Columns(NamedTuple):
    values: Floats  # the largest entry of each column is from 1/2 to 1 in size
    units: Floats  # the power of two that each was divided by
    precision: Floats  # the relative rounding error of each

    @classmethod
    def of(cls, table: Floats, precision: Floats) -> "Columns":
        values = np.array(table, order="F")
        exponents = np.frexp(abs(values).max(axis=0))[1]
        np.ldexp(values, -exponents, out=values)
        return cls(values, np.ldexp(1.0, exponents), precision)

    def take(self, positions: list[int]) -> "Columns":
        return Columns(*(part[..., positions] for part in self))


def fit(design: Columns, *targets: Columns) -> Fit:
    """Regress each column of the targets on the design."""
    width, parts = len(design.units), (design, *targets)
    columns = np.concatenate([part.values.T for part in parts]).T
    inherited = 2 * np.hstack([part.precision for part in parts]) * _lengths(columns)
    _remove_offsets(columns, width)
    noise = inherited + (len(columns) + 256) * EPS * _lengths(columns)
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
