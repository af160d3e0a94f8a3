"""Time and memory at the usual size, and at ten times that."""

import tracemalloc
from time import perf_counter
from unittest.mock import patch

from overpen import cs, sr3


def pools(scale):
    return sr3.fire.odds(damage="9M", dice=10 * scale, dodge=10 * scale, body=10 * scale, armor=4)


def full_auto(scale):
    return sr3.fire.odds(damage="7M", dice=10 * scale, rounds=15, modifier=5, armor=5, body=10 * scale)


def repeats(scale):
    return cs.hack.odds("stun", repeat=20 * scale, pool=9, ice=5)


def cells(scale):
    return sr3.fire.compare(
        {"dice": "1..20", "modifier": "-2..9", "armor": "0..9", "body": range(8, 8 + scale)},
        damage="9M",
        dodge=5,
    )


JOBS = {
    "three pools of 10, then 100": pools,
    "full auto, pools of 10, then 100": full_auto,
    "20 repeats, then 200": repeats,
    "2,400 cells, then 24,000": cells,
}


def cost(job, scale):
    """Seconds, and peak bytes from a second run, since tracing is slow."""
    start = perf_counter()
    exact = job(scale).exact
    seconds = perf_counter() - start
    tracemalloc.start()
    with patch("overpen.core.dice.budget.monotonic", float):  # Tracing must not use up the time allowed.
        exact &= job(scale).exact
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    if not exact:
        raise SystemExit(f"{job.__name__} fell back to an estimate.")
    return seconds, peak


def growth():
    yield "Job", "Usual, ms", "Tenfold, ms", "Time grew", "Tenfold, MB", "Memory grew"
    for name, job in JOBS.items():
        (seconds, peak), (more_seconds, more_peak) = cost(job, 1), cost(job, 10)
        yield (
            name,
            1000 * seconds,
            1000 * more_seconds,
            more_seconds / seconds,
            more_peak / 1e6,
            more_peak / peak,
        )
