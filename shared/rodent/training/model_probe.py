"""The process that `check_model` starts. It reads a model, and prints its verdict."""

import hashlib
import sys
from typing import Any

import numpy as np

from rodent.errors import RodentError, needs
from rodent.memory import limit_memory
from rodent.schemas.base import Steps
from rodent.training.interface import ACTION_NAMES
from rodent.training.model_check import (
    DT_KEY,
    EPISODE_LENGTH_KEY,
    REFUSED,
    ActionKind,
    Dt,
    ModelError,
    ModelInfo,
    Tensor,
    open_session,
    trial_observations,
)

SPARE_BYTES = 150_000_000
"""What the model may use, beyond six times its own size."""


def inspect_model(content: bytes, capped: bool = False) -> ModelInfo:
    """Check a model's parts and try it out. `capped` limits this process's memory for good."""
    with needs("rodent-lab[train]"):
        from rodent.training.model_rules import observation_input, read_model, read_note

    rows = trial_observations()
    if capped:
        cap_memory(len(content))
    try:
        model = read_model(content)
        given = observation_input(model)
        session = open_session(content)
        feeds = ({given.name: row.astype(given.dtype).reshape(given.shape)} for row in rows)
        answers = zip(*(session.run(None, feed) for feed in feeds), strict=True)
    except RodentError:
        raise
    except Exception as error:  # onnxruntime's errors share no other base
        if isinstance(error, MemoryError) or "alloc" in str(error).lower():
            raise ModelError(
                f"The model needs over {SPARE_BYTES / 1e6:g} MB of memory to work in. "
                "Use a smaller one."
            ) from None
        raise ModelError(
            f"The model could not be run on a trial observation: {str(error)[:300]}. "
            "Check it with onnxruntime, or export it again with rodent.export_onnx."
        ) from None
    names = (output.name for output in session.get_outputs())
    output, action = _action_output(dict(zip(names, answers, strict=True)))
    return ModelInfo(
        sha256=hashlib.sha256(content).hexdigest(),
        size_bytes=len(content),
        input=given,
        output=output,
        action=action,
        episode_length=read_note(model, EPISODE_LENGTH_KEY, Steps),
        dt=read_note(model, DT_KEY, Dt),
    )


def cap_memory(model_bytes: int) -> None:
    limit_memory(SPARE_BYTES + 6 * model_bytes)


def _action_output(outputs: dict[str, tuple[Any, ...]]) -> tuple[Tensor, ActionKind]:
    """Take the output named `action`, or else the first that is shaped like an action."""
    candidates = [name for name in outputs if name in ("action", "actions")] or list(outputs)
    for name in candidates:
        if not (kind := _action_kind(answers := outputs[name])):
            continue
        if not np.isfinite(answers).all():
            raise ModelError(
                "The model's action was NaN or infinite for a trial observation. Check its "
                "weights, and any division or logarithm in it."
            )
        if kind == "index" and not 0 <= np.min(answers) <= np.max(answers) < len(ACTION_NAMES):
            raise ModelError("The model chose an action outside 0 to 4. Give it five actions.")
        return Tensor(name=name, dtype=answers[0].dtype.name, shape=list(answers[0].shape)), kind
    found = ", ".join(_describe(outputs[name]) for name in candidates[:5])
    raise ModelError(
        f"No output of the model is an action; it gives {found}. Give it [turn, speed], five "
        "scores, or one whole number from 0 to 4."
    )


def _is_steady(answers: tuple[Any, ...]) -> bool:
    return all(isinstance(one, np.ndarray) and one.shape == answers[0].shape for one in answers)


def _action_kind(answers: tuple[Any, ...]) -> ActionKind | None:
    if not _is_steady(answers):
        return None
    kind, shape = answers[0].dtype.kind, answers[0].squeeze().shape
    if kind == "f" and shape in ((2,), (len(ACTION_NAMES),)):
        return "continuous" if shape == (2,) else "scores"
    return "index" if kind in "iu" and not shape else None


def _describe(answers: tuple[Any, ...]) -> str:
    return f"{answers[0].dtype} {list(answers[0].shape)}" if _is_steady(answers) else "no one shape"


if __name__ == "__main__":
    try:
        print(inspect_model(sys.stdin.buffer.read(), capped=True).model_dump_json())
    except RodentError as refusal:
        print(refusal)
        sys.exit(REFUSED)
