"""The Bayesian reference criterion, with power and Bayes factors beside it."""

from brc import datasets

__all__ = ["datasets"]
