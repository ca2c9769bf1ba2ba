"""An accepted batch finishes, each result exactly once, whatever is killed on the way."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import psutil
import pytest
import redis
from pandas.testing import assert_frame_equal

import rodent
from rodent_service.queue import celery_app
from rodent_service.settings import QueueSettings
from rodent_simulation import leases
from rodent_simulation.jobs import Result, do_job
from tests.support.deployment import Deployment, eventually
from tests.support.team import SMALL_DESIGN

SEEDS, STEPS, PRESET = range(1, 12_001), 6000, "four_room_arena"
PATIENCE = 120


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("faults"), concurrency=2) as running:
        yield running


@pytest.fixture(scope="module")
def local():
    return rodent.experiment(PRESET).run_batch(SEEDS, STEPS).to_dataframe()


@pytest.fixture
def hosted(lab):
    return new_experiment(lab)


def new_experiment(lab):
    return lab.login().create_project("Faults", template=PRESET).experiments()[0]


def rows(lab, query, *values):
    with lab.sql() as database:
        return database.execute(query, values).fetchall()


def jobs_of(lab, batch, state):
    query = "select id, attempts from jobs where batch_id = %s and state = %s"
    return rows(lab, query, batch.id, state)


def runs_done(batch):
    assert batch.state in ("queued", "running", "done"), batch.details["error"]
    return batch.details["runs_done"]


@contextmanager
def stalled_worker(lab):
    os.killpg(group := lab.pid("worker"), signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGCONT)


@pytest.fixture
def queue(lab):
    """The test is the only worker."""
    url = lab.stack.secrets["worker"]["database_url"]
    with stalled_worker(lab), closing(leases.JobQueue(url)) as own:
        yield own


def drain(queue):
    while queue.work_one():
        pass


def assert_whole(batch, local):
    assert_frame_equal(batch.wait(PATIENCE).to_dataframe(), local, check_exact=True)
    assert batch.details["runs_done"] == len(local)


def kill_the_pool(lab):
    for child in psutil.Process(lab.pid("worker")).children():
        child.kill()


def flush_redis(lab):
    with redis.from_url(lab.stack.secrets["worker"]["broker_url"]) as broker:
        broker.flushall()


def signalling(name, number=signal.SIGKILL):
    def fault(lab):
        os.kill(old := lab.pid(name), number)
        eventually(lambda: lab.pid(name) != old)

    return fault


FAULTS = {
    "killed pool": kill_the_pool,
    "killed worker": signalling("worker"),
    "flushed Redis": flush_redis,
    "killed Redis": signalling("redis"),
    "restarted PostgreSQL": signalling("postgres", signal.SIGINT),
    "killed PostgreSQL": signalling("postgres"),
    "killed gateway": signalling("gateway"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_batch_equals_the_local_one_after_a_fault(lab, hosted, local, fault):
    batch = hosted.submit_batch(SEEDS, STEPS)
    eventually(lambda: runs_done(batch))
    with stalled_worker(lab):  # however fast the machine, the fault lands in mid-batch
        assert runs_done(batch) < len(SEEDS)
        struck_at = time.monotonic()
        FAULTS[fault](lab)
    hosted.submit_batch([1], 10).wait(PATIENCE)
    resumed_at = time.monotonic()
    assert_whole(batch, local)
    print(f"{fault}: {resumed_at - struck_at:.1f} s to new work", end=", ")
    print(f"{time.monotonic() - struck_at:.1f} s to the table")


def test_a_study_equals_the_local_one_though_workers_die_in_both_its_stages(lab, queue):
    hosted = lab.login().create_project("Study", template="open_field").experiments()[0]
    design = SMALL_DESIGN | {"readouts": ["distance_cm"]}
    design["power"] = design["power"] | {"pool": 1300}
    study = hosted.submit_study(design)
    pieces, ended = len(jobs_of(lab, study, "queued")), []
    while dead := queue.ask("select * from claim_job(0)"):  # a lease that has run out
        assert queue.work_one()
        ended.append(dead["piece"])
        late = "select finish_job(%s, %s, 'late', null, '{result.json}', '{late}')"
        queue.ask(late, [dead["lease"], rodent.ENGINE_VERSION])
    assert (pieces, len(ended), ended[-1]) == (6, 7, None)
    assert study.wait(5).to_dict() == rodent.study(design | {"experiment": hosted}).run().to_dict()


def test_a_fit_shows_its_progress_and_can_be_cancelled(lab, hosted, queue, caplog):
    caplog.set_level("INFO", "rodent.service")
    fit = hosted.submit_fit(hosted.run(600))
    with ThreadPoolExecutor() as threads:
        working = threads.submit(drain, queue)
        eventually(lambda: fit.state == "running" and 0 < fit.details["progress"] < 1, PATIENCE)
        fit.cancel()
        working.result(PATIENCE)
    assert fit.state == "cancelled"
    assert "A job was cancelled" in caplog.text


def test_a_fit_whose_run_has_been_deleted_says_so(lab, hosted, queue):
    fit = hosted.submit_fit(run := hosted.run(600))
    rows(lab, "delete from runs where id = %s returning id", run.id)
    drain(queue)
    with pytest.raises(rodent.RodentError, match=f"Run {run.id} has been deleted"):
        fit.wait(5)


def test_a_message_taken_as_redis_dies_leaves_room_for_the_next(lab, monkeypatch):
    def refuse(*arguments, **options):
        raise redis.ConnectionError

    secrets = lab.stack.secrets["worker"]
    settings = QueueSettings(broker_url=secrets["broker_url"], database_url=secrets["database_url"])
    with celery_app(settings).connection_for_read() as broker:
        channel, queue = broker.default_channel, broker.SimpleQueue("aside")
        channel.basic_qos(prefetch_count=1)
        queue.put("work")
        message = queue.get_nowait()
        assert not channel.qos.can_consume()
        with monkeypatch.context() as outage, suppress(redis.ConnectionError):
            outage.setattr(redis.connection.AbstractConnection, "send_packed_command", refuse)
            message.ack()
        assert channel.qos.can_consume()


def test_the_first_request_after_the_database_is_back_succeeds(lab):
    http = lab.http(lab.new_user()[1])
    with ThreadPoolExecutor(8) as threads:  # so that the gateway has many connections to lose
        assert all(threads.map(lambda _: http.get("/me").is_success, range(40)))
    FAULTS["restarted PostgreSQL"](lab)
    eventually(lab.stack.postgres().is_ready)
    assert http.post("/projects", json={"name": "After"}).status_code == 201


def test_a_stalled_worker_that_comes_back_adds_nothing(lab, hosted, local):
    batch = hosted.submit_batch(SEEDS, STEPS)
    url = lab.stack.secrets["worker"]["database_url"]
    expire = "update jobs set lease_until = now() where batch_id = %s and state = 'running'"

    def take_over():
        with stalled_worker(lab), closing(leases.JobQueue(url)) as other:
            if lost := rows(lab, f"{expire} returning id", batch.id):
                eventually(lambda: drain(other) or batch.state == "done")
                return lost, rows(lab, "select * from batches where id = %s", batch.id)
        return None

    lost, stored = eventually(take_over)
    for job in lost:  # the worker logs a job when it has ended it, one way or the other
        eventually(lambda job=job: str(job["id"]) in lab.log("worker"))
    assert rows(lab, "select * from batches where id = %s", batch.id) == stored
    assert_whole(batch, local)


def test_a_chunk_that_fails_once_is_tried_again(hosted, queue, local, monkeypatch):
    def fail_once(*arguments):
        monkeypatch.undo()
        raise MemoryError

    monkeypatch.setattr(leases, "do_job", fail_once)
    batch = hosted.submit_batch(SEEDS[:10], STEPS)
    drain(queue)
    assert_whole(batch, local[:10])


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (lambda *_: 1 / 0, "failed 5 times with ZeroDivisionError"),
        (lambda *_: Result(b"", {"speed": float("nan")}), "5 times with InvalidText"),
    ],
    ids=["running", "storing"],
)
def test_a_chunk_that_keeps_failing_fails_its_batch(hosted, queue, monkeypatch, outcome, reason):
    monkeypatch.setattr(leases, "do_job", outcome)
    batch = hosted.submit_batch(SEEDS, STEPS)
    drain(queue)
    with pytest.raises(rodent.RodentError, match=reason):
        batch.wait(5)
    assert not queue.has_waiting()


def test_a_chunk_that_keeps_killing_its_worker_fails_its_batch(lab, hosted, queue):
    batch = hosted.submit_batch(SEEDS, STEPS)
    for _ in range(leases.MOST_ATTEMPTS):  # all that a dead worker leaves is a lease that runs out
        assert queue.ask("select * from claim_job(0)")["position"] == 0
    drain(queue)
    with pytest.raises(rodent.RodentError, match="A worker died each of the 5 times"):
        batch.wait(5)


def test_cancelling_stops_a_running_job(lab, hosted, queue, caplog, monkeypatch):
    def outlast_a_renewal(*arguments):
        return [do_job(*arguments) for _ in range(50)][-1]

    monkeypatch.setattr(leases, "do_job", outlast_a_renewal)
    caplog.set_level("INFO", "rodent.service")
    batch = hosted.submit_batch(range(100), 10_000_000)
    with ThreadPoolExecutor() as threads:
        working = threads.submit(drain, queue)
        eventually(lambda: jobs_of(lab, batch, "running"))
        batch.cancel()
        working.result(PATIENCE)
    assert (batch.state, batch.details["runs_done"]) == ("cancelled", 0)
    assert sum(job["attempts"] for job in jobs_of(lab, batch, "cancelled")) == 1
    assert "A job was cancelled" in caplog.text


def test_a_small_batch_goes_next_behind_another_teams_huge_ones(lab, hosted, queue):
    huge = [hosted.submit_batch(range(100_000), STEPS) for _ in range(3)]
    assert queue.work_one()
    small = new_experiment(lab).submit_batch([1], STEPS)
    assert queue.work_one()
    assert small.state == "done"
    for batch in huge:
        batch.cancel()


def test_another_engine_version_does_not_mix_results(hosted, queue, monkeypatch):
    batch = hosted.submit_batch(SEEDS, STEPS)
    assert queue.work_one()
    before = runs_done(batch)
    monkeypatch.setattr(leases, "ENGINE_VERSION", rodent.ENGINE_VERSION + 1)
    drain(queue)
    with pytest.raises(rodent.RodentError, match=r"engine version.*Submit it again"):
        batch.wait(5)
    assert batch.details["runs_done"] == before


def test_another_engine_version_does_not_rebuild_a_run_but_a_kept_one_opens(lab, hosted):
    batch = hosted.submit_batch([1, 2], 100)
    kept = batch.wait(PATIENCE).run(1).summary()
    rows(lab, "update batches set engine_version = -1 where id = %s returning id", batch.id)
    with pytest.raises(rodent.RodentError, match="engine version -1"):
        batch.run(2)
    assert batch.run(1).summary() == kept


def test_a_worker_refuses_a_role_that_bypasses_row_level_security(lab):
    settings = {
        "RODENT_DATABASE_URL": lab.stack.secrets["admin"]["admin_database_url"],
        "RODENT_BROKER_URL": lab.stack.secrets["worker"]["broker_url"],
    }
    command = [sys.executable, "-m", "rodent_infra", "serve", "worker"]
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 1
    assert "bypass row-level security" in done.stderr
