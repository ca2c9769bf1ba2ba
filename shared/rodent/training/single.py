"""The Gymnasium environment of one rat."""

import math
import operator
from typing import Any

import gymnasium
import numpy as np

from rodent.engine.kernels.episode_layout import OBSERVATIONS
from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, shorten
from rodent.schemas.base import Seed, checked
from rodent.training.interface import DISCRETE_ACTIONS, OBSERVATION_NAMES
from rodent.training.log_files import INTERRUPTED, TERMINATED, TRUNCATED, LogWriter
from rodent.training.rendering import Renderer
from rodent.training.step import Step
from rodent.training.task import NOT_A_NUMBER, Task, finite_numbers, observation_space

_MOVES = dict(enumerate(map(tuple, DISCRETE_ACTIONS.tolist())))
_FLOAT32 = np.dtype(np.float32)


class RodentEnv(gymnasium.Env[Array, Any]):
    """One rat, steered from outside. `docs/training.md` tabulates its observations and actions.

    The reward is 0, and an episode is only ever truncated, unless functions say otherwise.
    """

    metadata = {"render_modes": ["rgb_array"]}
    observation_names = OBSERVATION_NAMES

    def __init__(self, task: Task) -> None:
        self.task, self.max_steps, self.dt = task, task.max_steps, task.document.simulation.dt
        self.metadata, self.render_mode = task.metadata(), task.render_mode
        self._copies = task.copies(1, in_step=True)
        self._episodes, self._drive = self._copies.episodes, self._copies.steppers[0]
        # Memory views are read and written several times faster than arrays.
        self._action: Any = memoryview(self._episodes.actions.reshape(-1))
        self._facts = memoryview(self._episodes.facts.reshape(-1))
        self._regions, self._renderer = task.region_names, Renderer(task)
        self._discrete, self._asked = task.discrete, task.has_functions
        self._steps_left, self._reward = 0, 0.0
        self._extras: int | None = None
        self._extras = len(self._restart(task.document.simulation.seed)) - OBSERVATIONS
        self._episodes.current["next_seed"] = task.document.simulation.seed
        self.observation_space, self.action_space = (
            observation_space(self._extras),
            task.action_space(),
        )
        self.log = task.open_log()
        self._writer: LogWriter | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode. Without a seed, its own follows from the last one's."""
        if options:
            raise RodentError("reset takes no options. Give `start` when making the environment.")
        if seed is not None:
            super().reset(seed=(seed := checked(Seed, seed, "seed")))
        self._writer = self._writer or (self.log and self.log.writer(1))
        if 0 < self._steps_left < self.max_steps:
            self._end(INTERRUPTED)
        observation = self._restart(seed)
        self._steps_left, self._reward = self.max_steps, 0.0
        return observation, {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self._steps_left:
            raise RodentError("No episode is under way. Call reset() first, and after each ending.")
        try:
            if self._discrete:
                self._action[0], self._action[1] = _MOVES[action := operator.index(action)]
            else:
                self._action[0], self._action[1] = (
                    action.tolist() if type(action) is np.ndarray else action
                )
        except (KeyError, TypeError, ValueError, OverflowError):
            wanted = (
                "a whole number from 0 to 4" if self._discrete else "two numbers, [turn, speed]"
            )
            raise RodentError(f"An action must be {wanted}, not {shorten(action)}.") from None
        observation = np.empty(OBSERVATIONS, _FLOAT32)
        if not self._drive(1, observation):
            raise RodentError(NOT_A_NUMBER)
        self._steps_left -= 1
        if self._writer:
            self._writer.pending += self._action

        reward, terminated, truncated = 0.0, False, not self._steps_left
        if self._asked:
            task, taken = self.task, action if self._discrete else self._action.tolist()
            step = Step(self._facts.tolist(), taken, self._regions)
            if task.reward:
                reward = _as_reward(task.reward(step))
                self._reward += reward
            if task.done:
                terminated = bool(task.done(step))
            if task.extra_obs:
                observation = self._extend(observation, task.extra_obs(step))
        if terminated or truncated:
            self._end(TERMINATED if terminated else TRUNCATED)
        return observation, reward, terminated, truncated, {}

    def render(self) -> Any:
        return self._renderer.frame(self._copies.state, 0)

    def close(self) -> None:
        """An episode that is under way is not logged."""
        self._steps_left = 0
        if self._writer:
            self._writer.close()
            self._writer = None

    def _restart(self, seed: int | None) -> Array:
        if seed is not None:
            self._episodes.current["next_seed"] = seed
        observation = np.empty(OBSERVATIONS, _FLOAT32)
        self._episodes.restart[0] = True
        self._drive(0, observation)
        if not self.task.extra_obs:
            return observation
        step = Step(self._facts.tolist(), 0 if self._discrete else [0.0, 0.0], self._regions)
        return self._extend(observation, self.task.extra_obs(step))

    def _extend(self, observation: Array, given: object) -> Array:
        extras = finite_numbers(given, "extra_obs").ravel()
        if self._extras not in (None, len(extras)):
            raise RodentError(
                f"extra_obs returned {len(extras)} values, after {self._extras} at first."
            )
        return np.concatenate([observation, extras], dtype=_FLOAT32)

    def _end(self, outcome: int) -> None:
        self._steps_left = 0
        if self._writer:
            self._writer.add(self._episodes.current, 0, self._reward, outcome)


def _as_reward(given: Any) -> float:
    try:
        if math.isfinite(reward := float(given)):
            return reward
    except (TypeError, ValueError):
        pass
    raise RodentError(f"reward must return one finite number, but it returned {shorten(given)}.")
