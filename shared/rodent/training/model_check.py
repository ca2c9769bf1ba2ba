"""The one check that an ONNX model passes before anything runs it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import onnxruntime
from pydantic import Field

from rodent.errors import RodentError
from rodent.schemas import limits
from rodent.schemas.base import Model, Number, Steps
from rodent.training.interface import OBSERVATION_NAMES

PROBE_SECONDS, TRIALS = 10, 64
REFUSED = 3
"""The exit status of a probe that has printed why."""
EPISODE_LENGTH_KEY, DT_KEY = "rodent.episode_length", "rodent.dt"
Dt = Annotated[Number, Field(gt=0, le=1)]
ActionKind = Literal["continuous", "scores", "index"]


class ModelError(RodentError):
    """A model that cannot be used, and how to mend it."""


class Tensor(Model):
    name: str
    dtype: str
    shape: list[int]


class ModelInfo(Model):
    """What the check found out."""

    sha256: str
    size_bytes: int
    input: Tensor
    output: Tensor
    """The output that holds the action."""
    action: ActionKind
    episode_length: Steps | None
    dt: Dt | None


def check_model(content: bytes) -> ModelInfo:
    """Return how to run a model, or raise `ModelError`.

    Even parsing a file can take gigabytes, so another process does all of it, under caps.
    """
    if len(content) > limits.MODEL_BYTES:
        raise ModelError(
            f"The model is over the limit of {limits.MODEL_BYTES / 1e6:g} MB. Use a smaller one."
        )
    command = [sys.executable, "-X", "utf8", "-m", "rodent.training.model_probe"]
    paths = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
    environment = os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as nowhere:
        try:
            done = subprocess.run(
                command,
                input=content,
                capture_output=True,
                cwd=nowhere,
                env=environment,
                timeout=PROBE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ModelError(
                f"The model took over {PROBE_SECONDS} s to load and to answer {TRIALS} trial "
                "observations. Use a smaller one."
            ) from None
    if done.returncode == REFUSED:
        raise ModelError(done.stdout.decode().strip())
    if done.returncode:
        raise ModelError(
            f"The model's trial crashed, with status {done.returncode}. Check it with "
            "onnxruntime, or export it again with rodent.export_onnx."
        )
    return ModelInfo.model_validate_json(done.stdout)


def open_session(content: bytes) -> Any:
    """Load a checked model to run on one thread, which keeps its arithmetic repeatable."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")  # as it was checked
    return onnxruntime.InferenceSession(
        content, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )


def trial_observations() -> np.ndarray[Any, Any]:
    """Return rows that cover the range of observations, its ends and its middle included."""
    rows = np.random.default_rng(0).uniform(-1, 1, (TRIALS, len(OBSERVATION_NAMES)))
    rows[:3] = [[0], [1], [-1]]
    signed = [
        name in ("x", "z", "last_turn") or name.endswith(("_sin", "_cos"))
        for name in OBSERVATION_NAMES
    ]
    return np.where(signed, rows, np.abs(rows)).astype(np.float32)
