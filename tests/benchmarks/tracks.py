"""Reading and measuring tracks."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import rodent
from rodent.geometry.shapes import region_corners
from rodent.schemas import Document
from tests.benchmarks import peers
from tests.benchmarks.timing import one_core, seconds

FPS, FRAMES, SAMPLES, PEER_SAMPLES = 30, 2 * 3600 * 30, 1_000_000, 20_000


def write_deeplabcut(path, parts):
    """Two hours, with every digit that DeepLabCut writes and one point in twenty unlikely."""
    random = np.random.default_rng(0)
    values = random.uniform((0, 0, 0.58), (1000, 1000, 1), (FRAMES, parts, 3)).astype(np.float32)
    names = ["center", *(f"part{number}" for number in range(1, parts))]
    columns = pd.MultiIndex.from_product(
        [["net"], names, ["x", "y", "likelihood"]], names=["scorer", "bodyparts", "coords"]
    )
    pd.DataFrame(values.reshape(FRAMES, -1), columns=columns, dtype=float).to_csv(path)


def reading(parts):
    with tempfile.TemporaryDirectory() as folder:
        write_deeplabcut(path := Path(folder, "two_hours.csv"), parts)
        readers = (
            lambda: pd.read_csv(path, header=[0, 1, 2], index_col=0),
            lambda: rodent.read_track(path, fps=FPS, cm_per_pixel=0.1),
        )
        turns = [[seconds(read, repeats=1) for read in readers] for _ in range(5)]
        bare, ours = np.median(turns, axis=0)
        workload = (
            f"Two hours of DeepLabCut CSV, {parts} body parts, {path.stat().st_size / 1e6:.0f} MB"
        )
    return workload, f"{ours:.2f} s, {ours / bare:.2f}x `pandas.read_csv`", "under 2x"


def analysis(preset):
    """The path is a simulated one, but is given as a real animal's, so walls are checked too."""
    exp = rodent.experiment(preset)
    outlines = {region.id: region_corners(region) for region in Document(**exp.to_dict()).regions}
    peer = peers.steps_per_second("movement", PEER_SAMPLES, json.dumps(outlines))
    yield f"movement, the {len(outlines)} regions of `{preset}`", f"{peer:,.0f} samples/s", ""
    track = rodent.read_track(exp.run(SAMPLES).to_dataframe()[["time", "x", "z"]], unit="cm")
    rate = SAMPLES / seconds(lambda: exp.analyse(track, summary_only=True))
    measured = f"{rate / 1e6:.1f} M samples/s, {rate / peer:,.0f}x"
    yield f"A million samples in `{preset}`, with its read-outs", measured, "200x"


def measure():
    with one_core():
        yield from map(reading, (4, 14))
        for preset in ("mcsf", "elevated_plus_maze", "open_field"):
            yield from analysis(preset)
