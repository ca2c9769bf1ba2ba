"""Runs and batches of the baseline rat."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import rodent
from tests.benchmarks.arenas import FOUR_ROOMS, four_rooms, with_triggers
from tests.benchmarks.peers import steps_per_second
from tests.benchmarks.timing import one_core, seconds

SEEDS = range(1, 1025)


def single_rate(exp, then=lambda run: run):
    seeds = itertools.count(1)
    return exp.simulation.steps / seconds(lambda: then(exp.run(seed=next(seeds))))


def batch_rate(exp, workers=1):
    batch = seconds(lambda: exp.run_batch(SEEDS, workers=workers).to_dataframe(), repeats=3)
    return len(SEEDS) * exp.simulation.steps / batch


def cost_of(rate, plain, changed):
    return rate(plain) / rate(changed) - 1


def peak_megabytes(exp, steps):
    tracemalloc.start()
    exp.run_batch(SEEDS, steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def command_line(**environment):
    command = [Path(sys.executable).with_name("rodent"), "run", "open_field"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def measure():
    exp = rodent.experiment(FOUR_ROOMS)
    with one_core():
        peer = steps_per_second("ratinabox")

        def beside_peer(rate):
            return f"{rate / 1e6:.2f} M steps/s, {rate / peer:,.0f}x"

        yield "RatInABox, four rooms", f"{peer:,.0f} steps/s", ""
        single, batch = single_rate(exp), batch_rate(exp)
        yield "One run, fully recorded", beside_peer(single), "500x; aim 1,000x"
        yield (
            "The same, and its DataFrame",
            beside_peer(single_rate(exp, rodent.Run.to_dataframe)),
            "",
        )
        yield "1,024 seeds, summaries", beside_peer(batch), "4,000x; aim 10,000x"
        for name in ("mcsf", "complex_habitat"):
            yield f"1,024 seeds of `{name}`", beside_peer(batch_rate(rodent.experiment(name))), ""
        for scale in (1, 4):
            crowded = rodent.experiment(four_rooms(walls=400, scale=scale))
            costs = (
                f"{single / single_rate(crowded):.1f}x alone, {batch / batch_rate(crowded):.1f}x"
            )
            yield f"A step among 400 walls, in {scale} x {scale} m", f"{costs} batched", "under 4x"
        for odour in (False, True):
            plain, watched = (rodent.experiment(with_triggers(count, odour)) for count in (0, 10))
            alone, batched = (cost_of(rate, plain, watched) for rate in (single_rate, batch_rate))
            yield (
                f"Ten triggers on doors, light and sound{', with an odour' * odour}",
                f"{alone:+.0%} alone, {batched:+.0%} batched",
                "under 25 %",
            )
        stepped = exp.start(record=False)
        yield "`Simulation.step()`, one at a time", f"{seconds(stepped.step) * 1e6:.1f} µs", ""
    yield "Two cores against one", f"{batch_rate(exp, workers=2) / batch:.2f}x", "1.8x"
    peaks = [f"{peak_megabytes(exp, steps):.1f} MB" for steps in (1_000, 30_000)]
    yield "Batch memory at 1,000 and 30,000 steps", " and ".join(peaks), "level"
    yield "`rodent run open_field`", f"{seconds(command_line):.2f} s", "under 2 s"
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        command_line(NUMBA_CACHE_DIR=empty)
        yield (
            "The same, with the first compile",
            f"{time.perf_counter() - start:.0f} s",
            "under 45 s",
        )
