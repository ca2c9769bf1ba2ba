"""How the benchmarks time things. Peers use this too, so it needs nothing installed."""

import contextlib
import os
import statistics
import time


def seconds(action, repeats=5, at_least=0.3):
    """Return the median wall time of one call, over several timed spells after a warm-up."""
    action()
    spells = []
    for _ in range(repeats):
        calls, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < at_least or not calls:
            action()
            calls += 1
        spells.append(elapsed / calls)
    return statistics.median(spells)


@contextlib.contextmanager
def one_core():
    """Hold this process, and those that it starts, to one core where the system allows."""
    if not hasattr(os, "sched_getaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
