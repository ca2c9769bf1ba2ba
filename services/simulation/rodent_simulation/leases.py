"""A worker's side of the queue in PostgreSQL: taking a job, keeping it, and ending it."""

import json
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
from psycopg.rows import dict_row

from rodent import ENGINE_VERSION, RodentError
from rodent.engine.simulation import Progress
from rodent_service.logs import log, request_id
from rodent_service.models import FIND_VERSION
from rodent_simulation.fits import do_fit
from rodent_simulation.jobs import Result, Row, do_job, model_of
from rodent_simulation.studies import do_study_job

LEASE_SECONDS, RENEW_SECONDS = 12, 2
MOST_ATTEMPTS = 5
# A database on another host can vanish without closing its connections.
_PATIENCE: dict[str, Any] = {
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}

_WORK = """
    select w.kind, p.plan, w.steps, w.changes, w.start, coalesce(a.document, v.document) as document
    from (
        select experiment_id, version, steps, changes, start, id as batch, kind
        from batches where id = %(batch_id)s
        union all
        select experiment_id, version, steps, changes, start, batch_id, 'run'
        from runs where id = %(run_id)s
    ) w
    join versions v on (v.experiment_id, v.number) = (w.experiment_id, w.version)
    left join plans p on (p.project_id, p.batch_id) = (v.project_id, w.batch)
    left join variants a
        on (a.project_id, a.batch_id, a.name) = (v.project_id, w.batch, %(variant)s)
"""
_STILL_HELD = "select where leased_project() is not null"
_PLANNED = {"study": do_study_job, "fit": do_fit}


class JobQueue:
    """It connects when first used, and again after the database has gone away."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection: psycopg.Connection[Row] | None = None
        self._alone = threading.Lock()  # keeps a lease's renewal out of a read's transaction

    @property
    def database(self) -> psycopg.Connection[Row]:
        if self._connection is None or self._connection.closed:
            self._connection = psycopg.connect(
                self._url, autocommit=True, row_factory=dict_row, **_PATIENCE
            )
        return self._connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def ask(self, query: str, values: Any = None) -> Row | None:
        """Try again once on a new connection. Every query of the queue is safe to repeat."""
        with self._alone:
            with suppress(psycopg.OperationalError):
                return self.database.execute(query, values).fetchone()
            return self.database.execute(query, values).fetchone()

    def has_waiting(self) -> bool:
        return bool((self.ask("select work_is_waiting() as waiting") or {})["waiting"])

    def work_one(self, on_claim: Callable[[], object] = lambda: None) -> bool:
        """Take the next job and end it, one way or another. False if there was none."""
        job = self.ask("select * from claim_job(%s)", [LEASE_SECONDS])
        if job is None:
            return False
        request_id.set(job["request_id"])
        on_claim()
        try:
            if job["attempts"] > MOST_ATTEMPTS:
                raise RodentError(
                    f"A worker died each of the {MOST_ATTEMPTS} times that it tried this."
                )
            with self._kept(job) as check:
                content, summary, files = self._do(job, check)
                ending = [content, json.dumps(summary), list(files), list(files.values())]
                self.ask(
                    "select finish_job(%s, %s, %b, %s, %s, %b)",
                    [job["lease"], ENGINE_VERSION, *ending],
                )
        except CancelledError:
            log.info("A job was cancelled, or given to another worker", extra={"job": job["id"]})
        except psycopg.OperationalError:
            raise  # the lease runs out, and the job is taken again
        except Exception as error:
            log.exception("A job failed", extra={"job": job["id"], "attempt": job["attempts"]})
            self.ask(
                "select abandon_job(%s, %s)", [job["lease"], _final_reason(error, job["attempts"])]
            )
        else:
            log.info("A job is done", extra={"job": job["id"], "runs": len(job["seeds"])})
        return True

    def _do(self, job: Row, check: Progress) -> Result:
        read = partial(self._read, job)
        if not (work := next(iter(read(_WORK, job)), None)):
            raise CancelledError
        if work["kind"] in _PLANNED:
            return _PLANNED[work["kind"]](job, work, read, check)
        if wanted := model_of(work):
            named = [job["project_id"], wanted["name"], wanted["version"]]
            if not (found := read(FIND_VERSION.format(more=", v.onnx"), named)):
                # Never run the baseline in its place.
                raise RodentError("The project no longer has the model that this names.")
            work["model"] = found[0]
        return do_job(job, work, check)

    def _read(self, job: Row, query: str, values: Any) -> list[Row]:
        """A lease that has run out shows no rows, which must not be taken for there being none."""
        with self._alone, self.database.transaction():
            self.database.execute(
                "select set_config('rodent.lease', %s, true)", [str(job["lease"])]
            )
            rows = self.database.execute(query, values, binary=True).fetchall()
            if not (rows or self.database.execute(_STILL_HELD).rowcount):
                raise CancelledError
        return rows

    @contextmanager
    def _kept(self, job: Row) -> Iterator[Progress]:
        """Renew the lease while the block runs. Yields a check that raises once it is lost."""
        finished, lost, done = threading.Event(), threading.Event(), [0]

        def renew() -> None:
            while not finished.wait(RENEW_SECONDS):
                with suppress(psycopg.OperationalError):
                    renewal = self.ask(
                        "select renew_lease(%s, %s) as held", [job["lease"], LEASE_SECONDS]
                    )
                    if not (renewal and renewal["held"]):
                        lost.set()
                    self.ask("select note_progress(%s, %s)", [job["lease"], done[0]])

        def check(steps: int) -> None:
            if lost.is_set():
                raise CancelledError
            done[0] += steps

        (keeper := threading.Thread(target=renew, daemon=True)).start()
        try:
            yield check
        finally:
            finished.set()
            keeper.join()


def _final_reason(error: Exception, attempts: int) -> str | None:
    """Return why the job's batch or run fails, or None if the job should be tried again."""
    if isinstance(error, RodentError):  # the same input would only be refused again
        return str(error)
    if attempts >= MOST_ATTEMPTS:
        return f"A worker failed {attempts} times with {type(error).__name__}: {str(error)[:300]}"
    return None
