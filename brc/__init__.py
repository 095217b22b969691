"""The Bayesian reference criterion, with power and Bayes factors beside it."""

from brc import bayes, datasets
from brc.models.binomial import binomial_test
from brc.models.exponential import exponential_test
from brc.models.normal import z_test
from brc.models.poisson import poisson_test
from brc.models.uniform import uniform_test
from brc.results import Result

__all__ = [
    "Result",
    "bayes",
    "binomial_test",
    "datasets",
    "exponential_test",
    "poisson_test",
    "uniform_test",
    "z_test",
]
