"""The Celery worker. Its one task takes jobs from PostgreSQL until there are none."""

import threading
import time
from typing import Any

import psycopg
from celery import Celery, signals

from rodent.engine.batch import usable_cores
from rodent.errors import RodentError
from rodent.schemas.messages import Message
from rodent_service.database import BYPASSES_POLICIES, TOO_MIGHTY
from rodent_service.logs import log, log_as_json
from rodent_service.queue import WORK, celery_app, wake_a_worker
from rodent_service.settings import WorkerSettings
from rodent_simulation.compiling import compile_triggers_aside
from rodent_simulation.jobs import warm_up
from rodent_simulation.leases import JobQueue

SHIFT_SECONDS = 3
"""A task hands over to a new one this often, so that a worker that is told to stop can."""
SWEEP_SECONDS = 2


def create_app(settings: WorkerSettings) -> Celery:
    app, queue = celery_app(settings), JobQueue(settings.database_url.get_secret_value())

    def call_for_help() -> None:
        """Each worker that finds work wakes one more, until all are busy."""
        if queue.has_waiting():
            wake_a_worker(app)

    def work(schema_version: int) -> None:
        Message(schema_version=schema_version)
        shift_ends = time.monotonic() + SHIFT_SECONDS
        try:
            working = queue.work_one(on_claim=call_for_help)
            while working and time.monotonic() < shift_ends:
                working = queue.work_one()
        except psycopg.OperationalError as error:
            log.warning("The database is not answering: %s", error)
        else:
            if working:
                wake_a_worker(app)

    app.task(name=WORK)(work)
    return app


def sweep(app: Celery, settings: WorkerSettings) -> None:
    """Look for work whose message was lost, or whose worker died."""
    queue = JobQueue(settings.database_url.get_secret_value())
    while True:
        try:
            if queue.has_waiting():
                wake_a_worker(app)
            if settings.ready_file:
                settings.ready_file.touch()
        except (psycopg.Error, OSError) as error:
            log.warning("Cannot look for work: %s", error)
        time.sleep(SWEEP_SECONDS)


def serve() -> None:
    settings = WorkerSettings.load()
    log_as_json("worker")
    try:
        with psycopg.connect(settings.database_url.get_secret_value()) as database:
            if database.execute(BYPASSES_POLICIES).rowcount:
                raise RodentError(TOO_MIGHTY)
    except psycopg.OperationalError as error:
        raise RodentError(f"Cannot use the database: {error}") from None
    warm_up()
    compile_triggers_aside()
    app = create_app(settings)

    def start_sweeping(**_: Any) -> None:
        threading.Thread(target=sweep, args=(app, settings), daemon=True).start()

    signals.worker_ready.connect(start_sweeping, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing ours
    concurrency = settings.concurrency or usable_cores()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={concurrency}", *alone])
