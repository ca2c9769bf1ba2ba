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
from rodent.training.base import NOT_A_NUMBER, NOT_UNDER_WAY, BaseEnv, extra_parts, refuse_options
from rodent.training.interface import DISCRETE_ACTIONS
from rodent.training.step import Step
from rodent.training.task import Task

_MOVES = dict(enumerate(map(tuple, DISCRETE_ACTIONS.tolist())))
_FLOAT32 = np.dtype(np.float32)


class RodentEnv(BaseEnv, gymnasium.Env[Array, Any]):
    """One rat, steered from outside. `docs/training.md` tabulates its observations and actions.

    The reward is 0, and an episode is only ever truncated, unless functions or triggers say
    otherwise.
    """

    metadata = {"render_modes": ["rgb_array"]}

    def __init__(self, task: Task) -> None:
        super().__init__(task, task.copies(1, in_step=True))
        self._drive, self._regions = self._copies.steppers[0], task.region_names
        # Memory views are read and written several times faster than arrays.
        self._action: Any = self._episodes.actions.reshape(-1).data
        self._facts = self._episodes.facts.reshape(-1).data
        self._over = self._episodes.over.data if self._copies.can_end else None
        self._discrete, self._asked = task.discrete, task.has_functions
        self._steps_left, self._reward = 0, 0.0
        self.observation_space, self.action_space = self._finish_making(self._restart())
        self._episodes.current["next_seed"] = task.document.simulation.seed

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode. Without a seed, its own follows from the last one's."""
        refuse_options(options)
        if seed is not None:
            super().reset(seed=(seed := checked(Seed, seed, "seed")))
            self._episodes.current["next_seed"] = seed
        under_way, self._steps_left = self._steps_left > 0, 0
        if self._writer:
            self._writer.rewards[0] = self._reward
        self._interrupt(under_way)
        observation = self._restart()
        self._steps_left, self._reward = self.task.max_steps, 0.0
        return observation, {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not (steps_left := self._steps_left):
            raise RodentError(f"{NOT_UNDER_WAY} or ended the episode.")
        move, writer = self._action, self._writer
        try:
            if self._discrete:
                move[0], move[1] = _MOVES[action := operator.index(action)]
            else:
                move[0], move[1] = action.tolist() if type(action) is np.ndarray else action
        except (KeyError, TypeError, ValueError, OverflowError):
            wanted = "a whole number from 0 to 4" if self._discrete else "[turn, speed], as numbers"
            raise RodentError(f"An action must be {wanted}, not {shorten(action)}.") from None
        # Until the step is whole no episode counts as under way, so none is logged half-written.
        self._steps_left = 0
        if not self._drive(1, observation := np.empty(OBSERVATIONS, _FLOAT32)):
            self._steps_left = steps_left
            raise RodentError(NOT_A_NUMBER)
        if writer:
            try:
                writer.add_actions(move)
            except OSError as error:
                writer.fail(error)

        reward, terminated, truncated = 0.0, False, steps_left == 1
        if self._asked:
            task, taken = self.task, action if self._discrete else move.tolist()
            step = Step(self._facts.tolist(), taken, self._regions)
            if task.reward:
                reward = _as_reward(task.reward(step))
                self._reward += reward
            if task.done:
                terminated = bool(task.done(step))
            if task.extra_obs:
                observation = self._extend(observation, task.extra_obs(step))
        if self._over and self._over[0]:
            terminated = True
        if not (terminated or truncated):
            self._steps_left = steps_left - 1
        elif writer:
            writer.rewards[0], writer.terminated[0] = self._reward, terminated
            self._episodes.restart[0] = True
            writer.add_ended()
        return observation, reward, terminated, truncated, {}

    def render(self) -> Any:
        return self._frame(0) if self.render_mode else None

    def close(self) -> None:
        """An episode that is under way is not logged."""
        self._steps_left = 0
        self._close_log()

    def _restart(self) -> Array:
        self._episodes.restart[0] = True
        self._drive(0, observation := np.empty(OBSERVATIONS, _FLOAT32))
        if not self.task.extra_obs:
            return observation
        step = Step(self._facts.tolist(), 0 if self._discrete else [0.0, 0.0], self._regions)
        return self._extend(observation, self.task.extra_obs(step))

    def _extend(self, observation: Array, given: object) -> Array:
        return self._extended(observation, [part.ravel() for part in extra_parts(given)])


def _as_reward(given: Any) -> float:
    try:
        if math.isfinite(reward := float(given)):
            return reward
    except (TypeError, ValueError):
        pass
    raise RodentError(f"reward must return one finite number, but it returned {shorten(given)}.")
