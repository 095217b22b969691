"""One file a model: its discrepancy, posterior, statistic and test."""
