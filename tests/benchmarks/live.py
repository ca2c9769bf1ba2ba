"""Many live runs at once, and going on from late in a saved run, through the gateway."""

import asyncio
import itertools
import json
import random
import statistics
import tempfile
import time

import numpy as np
import psutil
from websockets.asyncio.client import connect

from tests.support.deployment import Deployment

RUNS, SECONDS = 50, 20
COMMANDS = (
    {"type": "change", "change": {"doors": {"north": False}}},
    {"type": "pause"},
    {"type": "resume"},
    {"type": "change", "change": {"stimuli": {"lamp": {"position": [90, 40]}}}},
    {"type": "change", "change": {"doors": {"north": True}}},
    {"type": "speed", "speed": 1},
)


async def viewer(address, token, experiment_id, seed, all_started):
    """Watch a run, give about a command a second, and return their latencies and its pace."""
    chance, latencies, replies = random.Random(seed), [], asyncio.Queue()
    headers = {"Authorization": f"Bearer {token}"}
    async with connect(address, additional_headers=headers, proxy=None) as socket:

        async def watch():
            async for text in socket:
                if (notice := json.loads(text))["reply_to"]:
                    replies.put_nowait(notice)

        async def ask(command):
            began = time.perf_counter()
            await socket.send(json.dumps(command | {"id": str(len(latencies))}))
            reply = await asyncio.wait_for(replies.get(), 60)
            assert reply["type"] == "frame", reply
            latencies.append(time.perf_counter() - began)
            return reply

        watching = asyncio.create_task(watch())
        await ask({"type": "start", "experiment_id": experiment_id, "seed": seed, "paused": True})
        await all_started.wait()
        await asyncio.sleep(chance.random())
        await ask({"type": "resume"})
        began = time.perf_counter()
        for command in itertools.cycle(COMMANDS):
            if command["type"] != "resume":
                await asyncio.sleep(chance.uniform(0.5, 1.5))
            frame = await ask(command)
            if (elapsed := time.perf_counter() - began) > SECONDS:
                break
    await watching
    return latencies[1:], frame["time"] / elapsed


async def crowd(deployment, token, experiment_id):
    address, started = f"ws{deployment.url.removeprefix('http')}/api/v1/live", asyncio.Barrier(RUNS)
    return await asyncio.gather(
        *(viewer(address, token, experiment_id, seed, started) for seed in range(RUNS))
    )


def continuing(project, run):
    began = time.perf_counter()
    with project.continue_live(run.id, 30_000):
        return time.perf_counter() - began


def measure():
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        token = deployment.new_user()[1]
        project = deployment.login(token).create_project("Benchmark")
        exp = project.create_experiment("Rooms", template="four_room_arena")
        services = [psutil.Process(deployment.pid(name)) for name in ("live", "gateway")]
        for service in services:
            service.cpu_percent()
        latencies, paces = zip(*asyncio.run(crowd(deployment, token, exp.id)), strict=True)
        load = " and ".join(f"{service.cpu_percent():.0f}%" for service in services)
        median, worst = 1000 * np.percentile(np.concatenate(latencies), [50, 99])
        yield (
            f"Commands to {RUNS} live runs, 99th percentile",
            f"{worst:.0f} ms (median {median:.0f} ms)",
            "under 100 ms",
        )
        yield "The slowest of them, against real time", f"{min(paces):.2f}x", ""
        yield "Their share of a core, in the live service and the gateway", load, ""
        run = exp.submit_run(40_000).wait()
        taken = statistics.median(continuing(project, run) for _ in range(5))
        yield "Continuing live from step 30,000", f"{taken:.2f} s", "under 1 s"
