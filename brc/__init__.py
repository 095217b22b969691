"""The Bayesian reference criterion, with power and Bayes factors beside it."""

from brc import bayes, datasets, power
from brc.compare import Comparison, compare
from brc.models.binomial import binomial_test
from brc.models.exponential import exponential_test
from brc.models.normal import z_test
from brc.models.poisson import poisson_test
from brc.models.uniform import uniform_test
from brc.results import Result

__all__ = [
    "Comparison",
    "Result",
    "bayes",
    "binomial_test",
    "compare",
    "datasets",
    "exponential_test",
    "poisson_test",
    "power",
    "uniform_test",
    "z_test",
]
