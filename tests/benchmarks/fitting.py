"""Fits the first half of a real rat's track, and scores the baseline on the second.

The rat is from Sargolini et al. (2006), doi:10.1126/science.1125572, as RatInABox ships it. The
scoring here shares no code with the fit.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

import rodent
from tests.benchmarks.peers import installed

RUNS, HALF_S = 8, 300
_PEER = f"""
import pathlib, sys, numpy, ratinabox
from ratinabox.Agent import Agent
from ratinabox.Environment import Environment
numpy.random.seed(0)
rat = numpy.load(pathlib.Path(ratinabox.__file__).parent / "data" / "sargolini.npz")
agents = [Agent(Environment(), params=dict(dt=0.05)) for _ in range({RUNS})]
for agent in agents * {20 * HALF_S}:
    agent.update()
numpy.savez(sys.argv[1], **rat, agents=[agent.history["pos"] for agent in agents])
"""


def measures(times, points):
    grid = np.arange(times[0], times[-1], 0.05)
    points = gaussian_filter1d([np.interp(grid, times, v) for v in points.T], 2, mode="nearest")
    velocity = np.diff(points[0] + 1j * points[1]) * 20
    speed = abs(velocity)
    turning = np.angle(velocity[1:] * velocity[:-1].conj())[np.minimum(speed[1:], speed[:-1]) > 2]
    swings = speed - speed.mean()
    lags = range(1, len(swings))
    lag = next(lag for lag in lags if swings[lag:] @ swings[:-lag] < swings @ swings / np.e)
    near_walls = np.minimum(points, 100 - points).min(axis=0) < 10
    speeds = speed.mean(), *np.percentile(speed, [50, 95]), (speed < 2).mean()
    return np.array([*speeds, turning.std(), lag, near_walls.mean()])


def measure():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "paths.npz")
        subprocess.run([installed("ratinabox"), "-c", _PEER, file], check=True, cwd=folder)
        with np.load(file) as saved:
            times, points, agents = saved["t"], 100 * saved["pos"], 100 * saved["agents"]
    first = times < times[0] + HALF_S
    wanted = measures(times[~first], points[~first])

    def error(paths):
        return f"{np.mean([abs(measures(*path) / wanted - 1) for path in paths]):.2f}"

    def runs_of(exp):
        rows = (exp.run(10 * HALF_S, seed=seed).to_dataframe() for seed in range(RUNS))
        return [(run["time"].to_numpy(), run[["x", "z"]].to_numpy()) for run in rows]

    exp = rodent.experiment("open_field")
    yield "Its own first half", error([(times[first], points[first])]), ""
    yield "RatInABox's default agent", error((np.arange(len(a)) / 20, a) for a in agents), ""
    yield "The baseline, not fitted", error(runs_of(exp)), ""
    table = pd.DataFrame({"time": times, "x": points[:, 0], "y": points[:, 1]})
    track, began = rodent.read_track(table[first], unit="cm"), time.perf_counter()
    fitted = exp.fit(track)
    spent = time.perf_counter() - began
    yield "The baseline, fitted to the first half", error(runs_of(fitted)), "half of RatInABox's"
    yield "The time that fit took", f"{spent:.1f} s", "under 60 s"
