"""Bayes factors, and posterior probabilities of point and interval nulls.

A Bayes factor is always given as ``log_bf10``: the natural logarithm of the factor in
favour of the alternative, so that it cannot overflow. Every function broadcasts as a
ufunc does, and returns a float for scalars.
"""

from brc.bayes._interval import frosini_tau, interval_null, interval_prior
from brc.bayes._jzs import log_bf10_t
from brc.bayes._point import (
    iso_posterior,
    log_bf10_binomial,
    log_bf10_normal,
    point_null,
    posterior_probability,
)

__all__ = [
    "frosini_tau",
    "interval_null",
    "interval_prior",
    "iso_posterior",
    "log_bf10_binomial",
    "log_bf10_normal",
    "log_bf10_t",
    "point_null",
    "posterior_probability",
]
