"""Runs many seeds, a block at a time, on threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor

from rodent.engine.kernels.state_layout import BLOCK
from rodent.engine.kernels.world_layout import Array
from rodent.engine.simulation import Progress, Simulation
from rodent.engine.totals import Totals
from rodent.engine.trail import Reader
from rodent.engine.traits import Individuals
from rodent.engine.world import world_of
from rodent.schemas import Document
from rodent.schemas.records import Intervention

_BLOCK_WITH_OWN_AIR = 16  # so that the rats' odour fields stay in the cache


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulate_batch(
    document: Document,
    seeds: Sequence[int],
    steps: int,
    interventions: Sequence[Intervention] = (),
    workers: int | None = None,
    progress: Progress | None = None,
    poses: Array | None = None,
    individuals: Individuals | None = None,
    reader_of: Callable[[slice], Reader] | None = None,
) -> Totals:
    """Return the totals of each seed's run, which never depend on how the work was shared.

    `reader_of` gives the reader for the footprints of a slice of the rats. Threads call it.
    """
    workers = min(workers or usable_cores(), len(seeds))
    most = _BLOCK_WITH_OWN_AIR if world_of(document).own_air else BLOCK
    rounds = -(-len(seeds) // (most * workers))
    size = min(-(-len(seeds) // (rounds * workers * 8)) * 8, most)  # whole vectors of eight
    size = size if len(seeds) >= 8 * workers else -(-len(seeds) // workers)
    stopping = threading.Event()

    def report(done: int) -> None:
        if stopping.is_set():
            raise CancelledError
        if progress:
            progress(done)

    def run_block(first: int) -> Totals:
        some = slice(first, first + size)
        starts = None if poses is None else poses[some]
        simulation = Simulation(
            document,
            seeds[some],
            poses=starts,
            logged=False,
            readers=[reader_of(some)] if reader_of else [],
            individuals={name: values[some] for name, values in (individuals or {}).items()},
        )
        simulation.run_to(steps, interventions, report)
        return simulation.totals()

    blocks = range(0, len(seeds), size)
    if workers == 1:
        return Totals.join([run_block(first) for first in blocks])
    with ThreadPoolExecutor(workers, "rodent") as pool:
        try:
            return Totals.join(list(pool.map(run_block, blocks)))
        finally:
            stopping.set()
