"""A real deployment on loopback: batches, waiting times and reads."""

import asyncio
import contextlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

import rodent
from rodent.studies.starter import starter_study
from rodent_infra.local.stack import listens
from tests.benchmarks.arenas import FOUR_ROOMS
from tests.benchmarks.timing import seconds
from tests.support.deployment import HOST, Deployment, eventually, free_port

SEEDS, STEPS, STORED_RUNS = range(1, 10_001), 6000, 100_000
CONNECTIONS, SPELL_SECONDS, ROUNDS = 8, 1.5, 5


def once(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def in_turns(*measures, rounds=ROUNDS):
    """Return the median of each. They take turns, so that a busy moment costs them alike."""
    taken = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [statistics.median(values) for values in zip(*taken[1:], strict=True)]


def reads_per_second(port, path, token):
    """It speaks HTTP itself: a client library would take more of the cores than the server."""
    request = f"GET {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n\r\n"

    async def read_until(end):
        reader, writer = await asyncio.open_connection(HOST, port)
        reads = 0
        with contextlib.closing(writer):
            while time.perf_counter() < end:
                writer.write(request.encode())
                head = await reader.readuntil(b"\r\n\r\n")
                assert head.startswith(b"HTTP/1.1 200"), head
                await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
                reads += 1
        return reads

    async def read_together():
        start = time.perf_counter()
        readers = (read_until(start + SPELL_SECONDS) for _ in range(CONNECTIONS))
        return sum(await asyncio.gather(*readers)) / (time.perf_counter() - start)

    return asyncio.run(read_together())


@contextlib.contextmanager
def bare_route(lab):
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "tests.benchmarks.bare_route:app"]
    command += ["--port", str(port), "--log-level", "warning"]
    environment = os.environ | {"DATABASE_URL": lab.stack.secrets["gateway"]["database_url"]}
    with subprocess.Popen(command, env=environment) as server:
        try:
            eventually(lambda: listens(port))
            yield port
        finally:
            server.terminate()


def store_copies(lab, run):
    columns = "project_id, experiment_id, version, origin, steps, changes, start, state, summary"
    with lab.sql() as database:
        database.execute("set session_replication_role = replica")  # no triggers
        database.execute(
            f"""insert into runs (seed, created_by, {columns})
            select n, created_by, {columns} from runs, generate_series(1, %s) n where id = %s""",
            [STORED_RUNS, run.id],
        )
        database.execute("vacuum analyze runs")
        database.execute("checkpoint")


def measure_reads(lab, token, project, hosted):
    run = hosted.submit_run(100).wait()
    for _ in range(50):  # a full first page, before as after
        hosted.submit_run(1).wait()
    with bare_route(lab) as bare:
        routes = [
            (bare, f"/{lab.login(token).user['id']}/runs/{run.id}"),
            (lab.port, f"/api/v1/runs/{run.id}"),
            (lab.port, f"/api/v1/projects/{project.id}/runs?limit=20"),
        ]
        measures = [lambda route=route: reads_per_second(*route, token) for route in routes]
        yardstick, read, page = in_turns(*measures)
        yield "A bare FastAPI route with one guarded SELECT", f"{yardstick:,.0f} a second", ""
        share = f"{read:,.0f} a second, {read / yardstick:.0%}"
        yield "An authenticated read of a run", share, "50 % of the bare route"
        store_copies(lab, run)
        _, read_later, page_later = in_turns(*measures)
    for name, later, before in (("The same", read_later, read), ("A page of 20", page_later, page)):
        share = f"{later:,.0f} a second, {later / before:.0%} of before"
        yield f"{name}, with {STORED_RUNS:,} stored runs", share, "no slower"


def measure_studies(project):
    design = starter_study("open_field") | {"readouts": []}
    hosted = project.create_experiment("Field", template="open_field")
    run = hosted.run().save()
    with tempfile.TemporaryDirectory() as folder:
        track = rodent.read_track(run.export(f"{folder}/run.parquet"))
        for workload, local, queued in (
            (
                "The study above, with its report and files",
                lambda: rodent.study(design).run().save(folder),
                lambda: hosted.submit_study(design).wait(),
            ),
            (
                "A fit to a ten-minute run",
                lambda: hosted.fit(track),
                lambda: hosted.submit_fit(run).wait(),
            ),
        ):
            here, there = in_turns(partial(once, local), partial(once, queued), rounds=3)
            yield workload, f"{there:.1f} s, {here / there:.0%} of the local rate", "under 60 s"


def measure():
    exp = rodent.experiment(FOUR_ROOMS)
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as lab:
        project = lab.login(token := lab.new_user()[1]).create_project("Timing")
        hosted = project.create_experiment("Four rooms", document=exp)
        here, there = in_turns(
            lambda: once(lambda: exp.run_batch(SEEDS, STEPS).to_dataframe()),
            lambda: once(lambda: hosted.submit_batch(SEEDS, STEPS).wait().to_dataframe()),
        )
        yield (
            "10,000 runs of 6,000 steps, from submission to table",
            f"{there:.2f} s, {here / there:.0%} of the local rate",
            "70 %; aim 90 %",
        )

        def one_run():
            hosted.submit_run(STEPS).wait()

        yield "A one-run job, downloaded, when idle", f"{seconds(one_run):.2f} s", "within 1 s"
        rival = lab.login().create_project("Rival").create_experiment("Huge", document=exp)
        huge = rival.submit_batch(range(300_000), 10 * STEPS)
        eventually(lambda: huge.state == "running")
        slowest = max(once(one_run) for _ in range(10))
        assert huge.state == "running"
        huge.cancel()
        yield "The slowest of 10 behind another team's huge batch", f"{slowest:.2f} s", "within 5 s"
        yield from measure_studies(project)
        yield from measure_reads(lab, token, project, hosted)
