"""Does one job: a chunk of a batch, or a fully recorded run."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import pyarrow as pa

import rodent
from rodent.analysis import tables
from rodent.analysis.run import run_as_parquet
from rodent.engine.simulation import Progress
from rodent.training.isolated import IsolatedPolicy
from rodent_service.models import provenance_of

Row = dict[str, Any]
Read = Callable[[str, Any], list[Row]]
"""Runs a query, with its values, in the project of the job."""


class Result(NamedTuple):
    content: bytes | None = None
    """A chunk's table as an Arrow stream, a run as Parquet, or a study's piece."""
    summary: dict[str, Any] | None = None
    files: Mapping[str, bytes] = {}
    """By name, from the job that ends a study or a fit."""


def model_of(work: Row) -> Row | None:
    """Return the registered version that a batch or a run is run by, if any."""
    controllers = [
        change.get("controller") or {}
        for change in (work["document"], *work["changes"].get("0", ()))
    ]
    return next((given["model"] for given in reversed(controllers) if "model" in given), None)


def _but_for_the_model(changes: Row) -> Row:
    """The library takes a model as an argument, not as a change."""

    def rest_of(change: Row) -> Row:
        controller = {k: v for k, v in (change.get("controller") or {}).items() if k != "model"}
        return {k: v for k, v in (change | {"controller": controller}).items() if v}

    first = list(filter(None, map(rest_of, changes.get("0", ()))))
    return {step: made for step, made in (changes | {"0": first}).items() if made}


def do_job(job: Row, work: Row, progress: Progress) -> Result:
    """`work` has the document, and the steps, changes and start of the job's batch or run."""
    settings = {name: work[name] for name in ("steps", "changes", "start")}
    settings["progress"] = progress
    with warnings.catch_warnings(), ExitStack() as cleanup:
        if found := work.get("model"):
            policy = IsolatedPolicy(found["onnx"], found["info"], provenance_of(found))
            settings |= {
                "model": cleanup.enter_context(closing(policy)),
                "changes": _but_for_the_model(work["changes"]),
            }
        warnings.simplefilter("ignore", rodent.RodentWarning)  # they were shown on submission
        experiment = rodent.experiment(work["document"])
        if not found:  # a change may have set the document's model aside
            experiment.controller.model = None
        if job["run_id"]:
            run = experiment.run(seed=job["seeds"][0], **settings)
            return Result(run_as_parquet(run), run.summary())
        table = tables.to_arrow(experiment.run_batch(job["seeds"], workers=1, **settings).columns)
    content = pa.BufferOutputStream()
    with pa.ipc.new_stream(content, table.schema) as stream:
        stream.write_table(table)
    return Result(content.getvalue().to_pybytes())


def warm_up() -> None:
    """Compile and load all that jobs need, once, before the pool's processes are forked."""
    work = {"document": "complex_habitat", "steps": 1, "changes": {}, "start": "random"}
    for run_id in (None, "any"):
        do_job({"run_id": run_id, "seeds": [1]}, work, lambda done: None)
    rodent.experiment("open_field").run(1, model=lambda observation: 0)
