"""Works on an uploaded file in a process of its own, so that it can harm only that."""

import json
import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

import pyarrow as pa

from rodent.errors import RodentError, RodentWarning
from rodent.memory import limit_memory
from rodent_service.problems import Problem, as_problem
from rodent_service.quotas import too_much

SECONDS, MEMORY_BYTES = 180, 3_000_000_000
_REMEDY = "Split the recording, or export fewer body parts."

# Each is forked from a process that has loaded the engine, and holds no connection.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "rodent_gateway.tracks.warming"])


def isolated(work: Callable[[], bytes], seconds: float = SECONDS) -> tuple[bytes, list[str]]:
    """Return what `work` returns and what it warned of, or raise its refusal. It blocks."""
    ours, theirs = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_answer, args=[work, seconds, theirs], daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            # As bytes, since nothing that has opened the file is trusted with a pickle.
            said, content = json.loads(ours.recv_bytes()), ours.recv_bytes()
        except (EOFError, OSError):
            process.join()
            if process.exitcode == -signal.SIGALRM:
                raise too_much(f"The file took over {seconds:g} s. {_REMEDY}") from None
            raise RodentError(
                f"Reading the file crashed, with status {process.exitcode}. It is damaged, or "
                "too large. Export it again, as CSV."
            ) from None
    process.join()
    if "refusal" in said:
        raise Problem(*said["refusal"])
    return content, said["warnings"]


def _answer(work: Callable[[], bytes], seconds: float, parent: Connection) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds)  # which ends it even if the gateway has died
    for name in [name for name in os.environ if name.startswith("RODENT_")]:
        del os.environ[name]
    os.nice(5)
    pa.set_cpu_count(1)  # each thread would take a share of the cap
    limit_memory(MEMORY_BYTES)
    said: dict[str, Any] = {}
    content = b""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RodentWarning)
        try:
            content = work()
        except (MemoryError, RodentError, Problem) as error:
            needs = f"The file needs over {MEMORY_BYTES / 1e9:g} GB of memory. {_REMEDY}"
            problem = too_much(needs) if isinstance(error, MemoryError) else as_problem(error)
            said["refusal"] = problem.status, problem.code, problem.detail
    said["warnings"] = [str(one.message) for one in caught if one.category is RodentWarning]
    parent.send_bytes(json.dumps(said).encode())
    parent.send_bytes(content)
