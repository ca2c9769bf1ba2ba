"""Checks the settings of a training environment, and makes it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rodent.api.starting import read_start
from rodent.errors import RodentError, needs, shorten
from rodent.files import PathLike
from rodent.schemas import Document, limits
from rodent.schemas.base import WHOLE, Workers, checked
from rodent.training.interface import ActionMode

with needs("rodent-lab[train]"):
    from gymnasium.envs.registration import EnvSpec

    from rodent.training.single import RodentEnv
    from rodent.training.task import Task
    from rodent.training.vector import RodentVectorEnv

Copies = Annotated[int, Field(strict=True, ge=1, le=limits.COPIES), WHOLE]


def make_environment(
    document: Document,
    max_steps: int,
    *,
    actions: str,
    start: object,
    functions: dict[str, Any],
    log: PathLike | None,
    render_mode: str | None,
    copies: int | None,
    workers: int | None,
) -> RodentEnv | RodentVectorEnv:
    for name, function in functions.items():
        if function is not None and not callable(function):
            raise RodentError(f"{name} must be a function of the step, not {shorten(function)}.")
    document, at_random = read_start(document, start)
    task = Task(
        document=document,
        max_steps=max_steps,
        discrete=checked(ActionMode, actions, "actions") == "discrete",
        random_start=at_random,
        log=log,
        render_mode=checked(Literal["rgb_array"] | None, render_mode, "render_mode"),
        **functions,
    )
    if copies is not None:
        return RodentVectorEnv(
            task, checked(Copies, copies, "copies"), checked(Workers | None, workers, "workers")
        )
    env = RodentEnv(task)
    # A spec lets Gymnasium's tools make the environment again; they must not write to its log.
    settings = {
        "max_steps": max_steps,
        "actions": actions,
        "start": start,
        "render_mode": render_mode,
    }
    again = {"source": document.to_dict(), **settings, **functions}
    env.spec = EnvSpec("rodent/Experiment-v0", "rodent.api.gym_entry:make", kwargs=again)
    return env
