from brc.models import proportions
from tests.oracles import proportions as oracle
from tests.sweeps import Sweep, log_uniform


def draw_sizes(rng):
    n1 = int(log_uniform(rng, 1, rng.choice([100, 1e9])))
    similar = min(max(1, int(n1 * log_uniform(rng, 0.2, 5))), 10**9)
    return n1, int(rng.choice([similar, log_uniform(rng, 1, 1e9)]))


def draw_successes(rng, n):
    rare = int(log_uniform(rng, 1, rng.choice([min(n, 10), n]) + 2)) - 1
    return int(rng.choice([rare, n - rare, rng.integers(n + 1)]))


def draw_counts(rng):
    """Unrelated groups, or groups near either place where the directions cross."""
    n1, n2 = draw_sizes(rng)
    r2 = draw_successes(rng, n2)
    equal, mirrored = rng.binomial(n1, [r2 / n2, 1 - r2 / n2])
    return int(rng.choice([draw_successes(rng, n1), equal, mirrored])), n1, r2, n2


def draw_probabilities(rng):
    p1, p2 = (log_uniform(rng, 1e-9, 0.5) for _ in range(2))
    p2 = rng.choice([p2, p1 * (1 + log_uniform(rng, 1e-6, 1))])
    p1, p2 = (float(rng.choice([p, 1 - p])) for p in (p1, p2))
    return p1, p2, *draw_sizes(rng)


SWEEPS = [
    Sweep(
        "proportions.discrepancy",
        proportions.discrepancy,
        oracle.discrepancy,
        draw_probabilities,
        corners=(
            (1e-9, 1 - 1e-9, 1, 10**9),
            (1e-300, 0.5, 10**9, 10**9),
            (1 - 1.2e-7, 1 - 1.2001e-7, 35, 238_296_543),
            (0.3, 0.3 + 1e-15, 10**9, 1),
        ),
        points=50,
    ),
    Sweep(
        "proportions.statistic",
        proportions.statistic,
        oracle.statistic,
        draw_counts,
        corners=(
            (0, 1, 10**9, 10**9),
            (5 * 10**8, 10**9, 5 * 10**8, 10**9),
            (30, 400, 1, 700),
        ),
        bound=1e-6,
        points=3,
    ),
]
