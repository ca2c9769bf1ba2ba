"""What an environment is asked to do, and the parts that single and vector ones share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from rodent.engine.driving import Copies
from rodent.engine.kernels.episode_layout import OBSERVATIONS, Starts
from rodent.engine.kernels.world_layout import Array
from rodent.engine.starts import fixed_start, random_starts
from rodent.errors import RodentError
from rodent.files import PathLike
from rodent.schemas import UNASSIGNED, Document
from rodent.training.interface import ACTION_NAMES, HIGHEST_ACTION, LOWEST_ACTION
from rodent.training.log import EpisodeLog, LogSettings
from rodent.training.step import Step

StepFunction = Callable[[Step], Any]
NOT_A_NUMBER = "An action is NaN, so the step was not taken. Check the policy's weights and inputs."


@dataclass(frozen=True)
class Task:
    """Checked settings. Unless `random_start`, episodes begin at the document's start."""

    document: Document
    max_steps: int
    discrete: bool
    random_start: bool
    reward: StepFunction | None
    done: StepFunction | None
    extra_obs: StepFunction | None
    log: PathLike | None
    render_mode: str | None

    @property
    def has_functions(self) -> bool:
        return any(function is not None for function in (self.reward, self.done, self.extra_obs))

    @property
    def region_names(self) -> list[str]:
        return [*(region.id for region in self.document.arena.regions), UNASSIGNED, ""]

    @property
    def starts(self) -> Starts:
        return (random_starts if self.random_start else fixed_start)(self.document)

    def copies(self, count: int, in_step: bool = False, shares: int = 1) -> Copies:
        return Copies(
            self.document,
            count,
            self.max_steps,
            self.starts,
            in_step=in_step,
            facts=self.has_functions,
            digests=self.log is not None,
            shares=shares,
        )

    def open_log(self) -> EpisodeLog | None:
        if self.log is None:
            return None
        settings = LogSettings.of(self.document, self.max_steps, self.discrete, self.random_start)
        return EpisodeLog.create(self.log, settings)

    def action_space(self) -> spaces.Space[Any]:
        if self.discrete:
            return spaces.Discrete(len(ACTION_NAMES))
        return spaces.Box(LOWEST_ACTION, HIGHEST_ACTION)

    def metadata(self) -> dict[str, Any]:
        return {"render_modes": ["rgb_array"], "render_fps": round(1 / self.document.simulation.dt)}


def observation_space(extras: int) -> spaces.Box:
    """Extra observations may be any finite number."""
    high = np.r_[np.ones(OBSERVATIONS), np.full(extras, np.finfo(np.float32).max)]
    return spaces.Box(-high.astype(np.float32), high.astype(np.float32))


def finite_numbers(values: object, name: str) -> Array:
    """Return what one of the researcher's functions gave, as an array, or say what is wrong."""
    try:
        numbers = np.array(values, np.float64)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if not (np.abs(numbers) < 3e38).all():
        raise RodentError(f"{name} must return finite numbers, but it returned {values!r:.80}.")
    return numbers
