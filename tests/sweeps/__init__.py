"""Accuracy sweeps: a formula, its mpmath definition, and a way to draw its arguments.

Each module here lists its `SWEEPS`. The tests run a few seeded points of each, and
`make accuracy` runs many fresh ones.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Sweep:
    name: str
    ours: Callable
    oracle: Callable
    draw: Callable  # rng -> arguments, over the whole documented range
    corners: tuple = ()  # arguments at the edges of that range, always tried
    bound: float = 1e-8
    floor: float = 1e-300  # errors are relative to max(|true value|, floor)
    points: int = 5  # drawn points in the tests; fewer for a slow oracle

    def error(self, arguments):
        expected, got = float(self.oracle(*arguments)), self.ours(*arguments)
        if got == expected:
            return 0.0
        return abs(got - expected) / max(abs(expected), self.floor)


def log_uniform(rng, low, high):
    return float(low * (high / low) ** rng.random())


def all_sweeps():
    modules = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    return [sweep for name in modules for sweep in importlib.import_module(name).SWEEPS]
