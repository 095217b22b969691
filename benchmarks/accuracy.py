"""The worst error of each formula against mpmath, on freshly drawn arguments."""

import argparse

import numpy as np

from tests.sweeps import all_sweeps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of a formula's name")
    parser.add_argument("--times", type=int, default=20, help="multiple of the tests")
    options = parser.parse_args()
    rng = np.random.default_rng()
    failures = []
    print("| formula | points | worst error | bound |\n|---|---|---|---|")
    for sweep in all_sweeps():
        if options.only not in sweep.name:
            continue
        drawn = [sweep.draw(rng) for _ in range(sweep.points * options.times)]
        points = [*sweep.corners, *drawn]
        errors = np.array([sweep.error(arguments) for arguments in points])
        row = f"`{sweep.name}` | {len(points)} | {errors.max():.0e} | {sweep.bound:.0e}"
        print(f"| {row} |", flush=True)
        if not errors.max() <= sweep.bound:
            failures.append(f"{sweep.name} fails at {points[errors.argmax()]}")
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
