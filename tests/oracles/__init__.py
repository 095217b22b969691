"""Expected values: each definition in mpmath, sharing no code with the package."""
