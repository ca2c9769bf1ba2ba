"""`make drill`: teams work at once, on loopback, while each process is killed in turn."""

import os
import signal
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import httpx
import psutil
import redis

from tests.drill.teams import Team
from tests.support.deployment import Deployment, eventually

TEAMS, ROUNDS, CALM_SECONDS = 20, 3, 2
VICTIMS = ("gateway", "validation", "registry", "live", "weather", "worker", "redis", "postgres")


class Levels(NamedTuple):
    megabytes: int
    processes: int
    connections: int
    unfinished_jobs: int
    redis_keys: int


def levels_at_rest(lab):
    def count(query):
        with lab.sql() as database:
            return database.execute(f"select count(*) from {query}").fetchone()["count"]

    unfinished = "jobs where state in ('queued', 'running')"
    eventually(lambda: not count(unfinished))
    time.sleep(CALM_SECONDS)
    sizes = []
    for process in lab.processes():
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_full_info().pss)
    with redis.from_url(lab.stack.secrets["worker"]["broker_url"]) as broker:
        keys = broker.dbsize()
    connections = count("pg_stat_activity where backend_type = 'client backend'")
    return Levels(round(sum(sizes) / 1e6), len(sizes), connections, count(unfinished), keys)


def is_ready(lab):
    with suppress(httpx.HTTPError):
        return httpx.get(f"{lab.url}/readyz", trust_env=False).is_success


def one_round(lab, teams):
    stopping, slowest = threading.Event(), {}

    def keep_working(team, neighbour):
        while not stopping.is_set():
            team.work(neighbour)
            time.sleep(0.5)

    with ThreadPoolExecutor(len(teams)) as pool:
        neighbours = [*teams[1:], teams[0]]
        working = [pool.submit(keep_working, *pair) for pair in zip(teams, neighbours, strict=True)]
        try:
            for name in VICTIMS:
                slowest[name] = kill(lab, name, teams, working)
        finally:
            stopping.set()
    for one in working:
        one.result()
    return slowest


def kill(lab, name, teams, working):
    """Return how long it takes until the process is back and every team has finished new work."""

    def all_have_worked():
        for failed in filter(lambda one: one.done(), working):
            failed.result()
        return all(len(team.batches) > turn + 1 for team, turn in zip(teams, turns, strict=True))

    time.sleep(CALM_SECONDS)
    os.kill(old := lab.pid(name), signal.SIGKILL)
    struck_at, turns = time.monotonic(), [len(team.batches) for team in teams]
    eventually(lambda: lab.pid(name) != old and is_ready(lab))
    eventually(all_have_worked, 180)
    return time.monotonic() - struck_at


with tempfile.TemporaryDirectory() as folder, Deployment(folder) as lab:
    teams, levels = [Team(lab, number) for number in range(TEAMS)], []
    for _ in range(ROUNDS):
        waits = ", ".join(f"{name} {wait:.0f} s" for name, wait in one_round(lab, teams).items())
        levels.append(levels_at_rest(lab))
        print(f"Back at work after: {waits}\n{levels[-1]}", flush=True)
    for team in teams:
        team.check()
    first, last = levels[0], levels[-1]
    assert last.megabytes < 1.15 * first.megabytes, "Memory grew."
    assert last.connections <= first.connections + 5, "Connections grew."
    assert last.redis_keys <= first.redis_keys + 5, "Redis's keys grew."
    turns, probes = sum(len(t.batches) for t in teams), sum(t.probes for t in teams)
    print(
        f"{TEAMS} teams made {turns:,} each of saves, batches, runs and live commands through "
        f"{ROUNDS * len(VICTIMS)} kills. None was lost or doubled, and all {probes:,} reads of "
        "another team's work were refused."
    )
