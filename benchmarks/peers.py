"""Each formula against its peer, as ratios measured in one run on fresh inputs."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.races import Race, all_races

CALLS, ARRAY, ROUNDS = 40, 10_000, 5


def timed(function: Callable[..., Any], rows: list[Any]) -> tuple[float, list[Any]]:
    start = time.process_time()
    answers = [function(*row) for row in rows]
    return (time.process_time() - start) / len(rows), answers


def one_round(race: Race, rng: np.random.Generator) -> tuple[float, float, float]:
    """Seconds an answer: for our single calls, the peer's, and our array."""
    rows = list(zip(*(x.tolist() for x in race.draw(rng, CALLS)), strict=True))
    call, ours = timed(race.ours, rows)
    peer, theirs = timed(race.peer, rows)
    if race.agreement is not None:
        np.testing.assert_allclose(ours, theirs, race.agreement, race.agreement)
    array, _ = timed(race.ours, [race.draw(rng, ARRAY)])
    return call, peer, array / ARRAY


def ratio(value: float, target: float) -> str:
    return f"{value:.1f}x ({target:g}x{'' if value >= target else ', short'})"


def main(only: str = "") -> None:
    rng = np.random.default_rng()
    print("| ours | peer | our call | one call (target) | in an array (target) |")
    print("|---|---|---|---|---|")
    for race in all_races():
        if only in race.name:
            call, peer, array = np.array(
                [one_round(race, rng) for _ in range(ROUNDS)]
            ).T
            print(
                f"| `{race.name}` | {race.peer_name} | {np.median(call) * 1e6:.0f} µs "
                f"| {ratio(np.median(peer / call), race.call_target)} "
                f"| {ratio(np.median(peer / array), race.array_target)} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
