"""Does one job: a chunk of a batch, or a fully recorded run."""

import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

import rodent
from rodent.analysis import tables
from rodent.engine.simulation import Progress

Row = dict[str, Any]


class Result(NamedTuple):
    content: bytes
    """A chunk's table as an Arrow stream, or a run as Parquet."""
    summary: dict[str, Any] | None = None


def do_job(job: Row, work: Row, progress: Progress) -> Result:
    """`work` has the document, and the steps, changes and start of the job's batch or run."""
    settings = {name: work[name] for name in ("steps", "changes", "start")}
    settings["progress"] = progress
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rodent.RodentWarning)  # they were shown on submission
        experiment = rodent.experiment(work["document"])
        if job["run_id"]:
            return _as_recording(experiment.run(seed=job["seeds"][0], **settings))
        table = tables.to_arrow(experiment.run_batch(job["seeds"], workers=1, **settings).columns)
    content = pa.BufferOutputStream()
    with pa.ipc.new_stream(content, table.schema) as stream:
        stream.write_table(table)
    return Result(content.getvalue().to_pybytes())


def _as_recording(run: rodent.Run) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        return Result(run.export(Path(folder) / "run.parquet").read_bytes(), run.summary())


def warm_up() -> None:
    """Compile and load all that jobs need, once, before the pool's processes are forked."""
    work = {"document": "complex_habitat", "steps": 1, "changes": {}, "start": "random"}
    for run_id in (None, "any"):
        do_job({"run_id": run_id, "seeds": [1]}, work, lambda done: None)
