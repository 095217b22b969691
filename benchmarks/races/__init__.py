"""Races between a formula of ours and a peer. Each module here lists its `RACES`."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Race:
    name: str
    peer_name: str
    # (rng, size) -> one array for each argument
    draw: Callable[[np.random.Generator, int], tuple[Any, ...]]
    ours: Callable[..., Any]  # takes scalars or arrays
    peer: Callable[..., Any]  # takes scalars
    call_target: float = 2
    array_target: float = 20
    # Where both compute the same number: how closely they must agree.
    agreement: float | None = None


def all_races() -> list[Race]:
    modules = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    return [race for name in modules for race in importlib.import_module(name).RACES]
