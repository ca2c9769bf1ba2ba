"""The power curve of a three-group, 10-minute open-field study."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import rodent
from rodent.studies.starter import starter_study
from tests.benchmarks.timing import seconds


def measure():
    design = starter_study("open_field") | {"readouts": []}
    study = rodent.study(design)
    plan = study.plan
    workload = (
        f"Power curves of {len(plan.groups)} groups and {len(plan.readouts)} read-outs, from "
        f"{plan.power.pool_size:,} animals a group for 10 minutes"
    )
    whole = seconds(study.run, repeats=3)
    yield workload, f"{whole:.1f} s", "under 60 s"
    exp, seeds = rodent.experiment("open_field"), range(plan.total_steps // plan.steps)
    bare = seconds(lambda: exp.run_batch(seeds), repeats=3)
    yield "The same, against a bare batch of as many runs", f"{whole / bare:.2f}x its time", ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.json").write_text(json.dumps(design))
        line = [sys.executable, "-c", "import rodent.cli; rodent.cli.main()"]
        line += ["study", "study.json", "--out", "results"]
        spent = seconds(
            lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True), 1
        )
    yield "`rodent study`, with its report and files", f"{spent:.1f} s", "under 60 s"
