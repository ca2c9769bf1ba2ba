"""Queued batches and runs, and what they give."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rodent.analysis import batch_files, tables
from rodent.analysis.run import Run, run_from_parquet
from rodent.client.connection import Connection, Json
from rodent.errors import RodentError, shorten
from rodent.files import PathLike
from rodent.schemas.base import Seed, Step, checked

if TYPE_CHECKING:
    import pandas as pd


class Job:
    _kind: str

    def __init__(self, connection: Connection, found: Json) -> None:
        self._connection, self.id, self.details = connection, found["id"], found
        self._path = f"/{self._kind}/{self.id}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.id}, {self.details['state']}>"

    @property
    def state(self) -> str:
        """Asks the deployment: queued, running, done, failed or cancelled."""
        self.details = self._connection.call("GET", self._path)
        return str(self.details["state"])

    def cancel(self) -> None:
        self.details = self._connection.call("POST", f"{self._path}/cancel")

    def delete(self) -> None:
        """For leads. Its results go with it."""
        self._connection.call("DELETE", self._path)

    def _wait(
        self, timeout: float | None, show: Callable[[Json], object] = lambda details: None
    ) -> None:
        began = time.monotonic()
        while self.state in ("queued", "running"):
            show(self.details)
            waited = time.monotonic() - began
            if timeout is not None and waited > timeout:
                raise RodentError(
                    f"It is still {self.details['state']} after {timeout:g} s, and goes on. "
                    "Wait again."
                )
            time.sleep(min(0.02 + 0.02 * waited, 1))
        if self.details["state"] != "done":
            raise RodentError(
                "It has been cancelled."
                if self.details["state"] == "cancelled"
                else f"It failed: {self.details['error']}"
            )

    def _watch(self, timeout: float | None, title: str, share: Callable[[Json], float]) -> None:
        """Wait, and show a terminal or a notebook the share that is done."""
        from rich.console import Console
        from rich.progress import Progress

        screen = Console(stderr=True)
        with Progress(
            console=screen, transient=True, disable=not (screen.is_terminal or screen.is_jupyter)
        ) as bar:
            task = bar.add_task(title, total=1)
            self._wait(timeout, lambda details: bar.update(task, completed=share(details)))

    def _download(self, part: str) -> bytes:
        return self._connection.request(
            "GET", f"{self._path}/{part}", params={"format": "parquet"}
        ).content


class RunJob(Job):
    _kind = "runs"

    def wait(self, timeout: float | None = None) -> HostedRun:
        """Return the run once it is done."""
        self._wait(timeout)
        return HostedRun(run_from_parquet(self._download("recording")), self._connection, self.id)


class BatchJob(Job):
    _kind = "batches"

    def wait(self, timeout: float | None = None) -> HostedBatch:
        """Return the results once it is done. A terminal or a notebook shows its progress."""
        self._watch(timeout, "Runs", lambda now: now["runs_done"] / now["runs_total"])
        return HostedBatch(self, self._download("results"))

    def run(self, seed: int, variant: str | None = None) -> HostedRun:
        """Return one of its finished runs, fully recorded."""
        path = f"{self._path}/runs/{checked(Seed, seed, 'seed')}"
        return RunJob(
            self._connection, self._connection.call("GET", path, params={"variant": variant})
        ).wait()


class HostedBatch:
    """The same table as `Experiment.run_batch` gives, after a `variant` column if there are any."""

    def __init__(self, job: BatchJob, content: bytes) -> None:
        import pyarrow as pa
        from pyarrow import parquet

        table = parquet.ParquetFile(pa.BufferReader(content)).read()
        self.id, self.run, self._runs = job.id, job.run, len(table)
        self.provenance = json.loads(table.schema.metadata[batch_files.FORMAT.encode()])
        self.columns = tables.from_arrow(table)

    def __len__(self) -> int:
        return self._runs

    def __repr__(self) -> str:
        return f"<HostedBatch: {self.provenance['document']['name']}, {len(self):,} simulated runs>"

    def to_dataframe(self) -> pd.DataFrame:
        return tables.to_dataframe(self.columns)

    @property
    def definitions(self) -> dict[str, str]:
        """What each read-out means. `readouts()` also has those that a variant changed."""
        return dict(self.provenance["definitions"])

    def readouts(self, *, bin_s: float | None = None) -> pd.DataFrame:
        """Return a row for each run and read-out, with its definition: whole, or in time bins."""
        import pandas as pd

        from rodent.analysis.readouts import readout_table, readouts_in_columns

        documents, runs, parts = batch_files.documents_of(self.provenance), self.to_dataframe(), []
        declaring = {name: one for name, one in documents.items() if one.readouts}
        for variant, document in (declaring or documents).items():
            clock = document.simulation
            if document.readouts and bin_s not in (None, clock.bin_s):
                kept = f"time bins of {clock.bin_s:g} s" if clock.bin_s else "no time bins"
                raise RodentError(
                    f"This batch was run with {kept}, and has no paths to divide anew. Set "
                    f"simulation.bin_s to {shorten(bin_s)}, save, and submit it again."
                )
            clock.bin_s = bin_s
            rows = runs if variant is None else runs[runs["variant"] == variant]
            columns = {str(name): column.to_numpy() for name, column in rows.items()}
            summary = readouts_in_columns(document, columns, self.provenance["steps"] * clock.dt)
            each = {
                name: columns[name] for name in ("variant", "seed", "simulated") if name in rows
            }
            parts.append(readout_table(document, summary, each))
        return pd.concat(parts, ignore_index=True)

    def export(self, path: PathLike) -> Path:
        return batch_files.write_batch(path, self.columns, self.provenance)


class HostedRun(Run):
    """A run that a project stores, or can. `id` is None until it does."""

    def __init__(
        self,
        run: Run,
        connection: Connection,
        run_id: str | None = None,
        upload: Callable[[Any], Json] | None = None,
    ) -> None:
        vars(self).update(vars(run))
        self.id, self._url, self._upload = run_id, connection.url, upload

    def save(self) -> Self:
        """Store it in the project, marked as uploaded, unless it is there already."""
        if self.id is None and self._upload:
            self.id = self._upload(self)["id"]
        return self

    def review_link(self, step: int = 0) -> str:
        """Return a link to it, at a step, that works for the project's members."""
        if self.id is None:
            raise RodentError("This run is not stored yet. Call save() first.")
        if (at := checked(Step, step, "step")) > self.provenance["steps"]:
            raise RodentError(
                f"The run has {self.provenance['steps']:,} steps. Link to one of them."
            )
        return f"{self._url}/runs/{self.id}?step={at}"
