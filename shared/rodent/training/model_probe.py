"""Runs a model on trial inputs, with its memory capped. `model_check` starts this as a process.

It takes the model on standard input and its input's description as the argument, and prints JSON.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

SPARE_BYTES = 150_000_000
"""What the model may use, beyond four times its own size."""
TRIALS = 64


def open_session(content: bytes) -> Any:
    """Load a model to run on one thread, which keeps its arithmetic repeatable."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


def trial_observations(count: int) -> np.ndarray[Any, Any]:
    """Return rows that cover the range of observations, its ends and its middle included."""
    rows = np.random.default_rng(0).uniform(-1, 1, (TRIALS, count))
    rows[:3] = [[0], [1], [-1]]
    # Speed, the rays, touching, the exposures and progress are never negative.
    unsigned = [4, *range(6, 18), 20, 21, 22, 25, 26, 27, 30]
    rows[:, unsigned] = np.abs(rows[:, unsigned])
    return rows.astype(np.float32)


def _cap_memory(more: int) -> None:
    if sys.platform == "linux":
        import resource

        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + more, used + more))


def _probe(content: bytes, observation: dict[str, Any]) -> list[dict[str, Any]]:
    rows = trial_observations(observation["shape"][-1]).astype(observation["dtype"])
    _cap_memory(SPARE_BYTES + 4 * len(content))
    session = open_session(content)
    answers = [
        session.run(None, {observation["name"]: row.reshape(observation["shape"])}) for row in rows
    ]
    described = []
    for output, values in zip(session.get_outputs(), zip(*answers, strict=True), strict=True):
        steady = all(isinstance(v, np.ndarray) and v.shape == values[0].shape for v in values)
        numeric = steady and values[0].dtype.kind in "iuf" and values[0].size
        stacked = np.array(values if numeric else [0], np.float64)
        described.append(
            {
                "name": output.name,
                "dtype": str(getattr(values[0], "dtype", "sequence")),
                "shape": list(values[0].shape) if steady else None,
                "finite": bool(np.isfinite(stacked).all()),
                "lowest": stacked.min(),
                "highest": stacked.max(),
            }
        )
    return described


if __name__ == "__main__":
    try:
        verdict: dict[str, Any] = {
            "outputs": _probe(sys.stdin.buffer.read(), json.loads(sys.argv[1]))
        }
    except Exception as error:  # onnxruntime's errors share no other base
        starved = isinstance(error, MemoryError) or "alloc" in str(error).lower()
        verdict = {
            "error": f"it needs over {SPARE_BYTES / 1e6:g} MB of memory" if starved else str(error)
        }
    print(json.dumps(verdict))
