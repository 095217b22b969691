"""The Bayesian reference criterion, with power and Bayes factors beside it."""
