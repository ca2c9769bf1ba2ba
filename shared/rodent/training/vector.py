"""The Gymnasium vector environment: many rats, and one kernel call a step."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rodent.engine.batch import usable_cores
from rodent.engine.kernels.episode_layout import OBSERVATIONS
from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, shorten
from rodent.schemas import limits
from rodent.schemas.base import Seed, checked
from rodent.training.base import NOT_A_NUMBER, NOT_UNDER_WAY, BaseEnv, extra_parts, refuse_options
from rodent.training.interface import DISCRETE_ACTIONS
from rodent.training.step import Steps
from rodent.training.task import StepFunction, Task

COPIES_A_THREAD = 1024
"""With fewer, handing the work to another thread costs more than it saves."""


class RodentVectorEnv(BaseEnv, VectorEnv[Array, Array, Array]):
    """Copy i equals a single environment with seed + i. An ended copy restarts on the next step."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, task: Task, copies: int, workers: int | None) -> None:
        shares = workers or min(usable_cores(), max(copies // COPIES_A_THREAD, 1))
        super().__init__(task, task.copies(copies, shares=shares))
        # The kernel trusts its arrays' sizes, so they never come from the public attribute.
        self.num_envs = self._count = copies
        self._own_stepper, *self._other_steppers = self._copies.steppers
        self._pool = ThreadPoolExecutor(shares, "rodent")  # it starts no thread until it is used
        self._regions, self._asked = np.array(task.region_names), task.has_functions
        self._lengths, self._under_way = self._episodes.current["length"], False
        self._at_rest = np.zeros(copies, np.int64) if task.discrete else np.zeros((copies, 2))
        self._turned: list[bool] = []

        spaces = self._finish_making(self._restart(True))
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(one, copies) for one in spaces)
        self._seed(task.document.simulation.seed)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode in every copy, with seeds `seed + i` or one seed for each."""
        if self.closed:
            raise RodentError("This environment is closed. Make a new one.")
        refuse_options(options)
        self._seed(seed)
        if isinstance(seed, int):
            super().reset(seed=seed)
        under_way, self._under_way = self._under_way, False
        self._interrupt(under_way)
        observations = self._restart(True)
        self._under_way = True
        return observations, {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if not self._under_way:
            raise RodentError(f"{NOT_UNDER_WAY}.")
        episodes, count, writer = self._episodes, self._count, self._writer
        taken = self._take(actions)
        resting = episodes.restart.nonzero()[0] if self._asked else None
        # Until the step is whole no episode counts as under way, so none is logged half-written.
        self._under_way = False
        if not self._drive(1, observations := np.empty((count, OBSERVATIONS), np.float32)):
            self._under_way = True
            raise RodentError(NOT_A_NUMBER)

        rewards, terminated = np.zeros(count), np.zeros(count, bool)
        if resting is not None:
            step = self._judge(taken.copy(), resting, rewards, terminated)
            observations = self._extend(observations, step)
        if self._copies.can_end:
            terminated |= episodes.over
        truncated = self._lengths >= episodes.length
        np.logical_or(terminated, truncated, out=episodes.restart)
        if writer:
            if self.task.reward:
                writer.rewards += rewards
            writer.add_step(terminated)
        self._under_way = True
        return observations, rewards, terminated, truncated, {}

    def restart_ended(self, observations: Array) -> Array:
        """Restart the copies that just ended now, not on the next step; update the observations."""
        ended = self._episodes.restart.copy()
        return np.where(ended[:, None], self._restart(ended), observations)

    def render(self) -> Any:
        return tuple(map(self._frame, range(self._count))) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """Episodes that are under way are not logged."""
        self._under_way = False
        self._pool.shutdown()
        self._close_log()

    def _seed(self, seed: Any) -> None:
        seeds = self._episodes.current["next_seed"]
        if np.iterable(seed) and not isinstance(seed, str):
            if len(given := list(seed)) != len(seeds):
                raise RodentError(f"Give one seed, or {len(seeds)} of them, not {len(given)}.")
            seeds[:] = [
                old if new is None else checked(Seed, new, "seed")
                for old, new in zip(seeds.tolist(), given, strict=True)
            ]
        elif seed is not None:
            following = np.arange(len(seeds), dtype=np.uint64) + checked(Seed, seed, "seed")
            seeds[:] = following & np.uint64(limits.SEED)

    def _take(self, actions: object) -> Array:
        """Check the actions, put them where the kernel reads them, and return them."""
        count, moves = self._count, self._episodes.actions
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError):
            given = np.array(None)
        if self.task.discrete:
            if given.shape == (count,) and given.dtype.kind in "iu":
                given = given.astype(np.int64, copy=False)
                if given.view(np.uint64).max() < len(DISCRETE_ACTIONS):  # negatives are huge
                    DISCRETE_ACTIONS.take(given, axis=0, out=moves, mode="clip")
                    return given
            wanted = f"{count} whole numbers from 0 to 4"
            raise RodentError(f"Actions must be {wanted}, not {shorten(given.tolist())}.")
        if given.shape != (count, 2) or given.dtype.kind not in "fiu":
            found = f"{given.dtype} shaped {given.shape}"
            raise RodentError(f"Actions must be numbers shaped ({count}, 2), not {found}.")
        # The kernel clips too, but a wider number could overflow on its way there.
        moves[...] = given if given.dtype == moves.dtype else given.clip(-1.0, 1.0)
        return moves

    def _drive(self, steps: int, observations: Array) -> bool:
        flat = observations.ravel()
        if not self._other_steppers:
            return self._own_stepper(steps, flat)
        working = [self._pool.submit(stepper, steps, flat) for stepper in self._other_steppers]
        try:
            return self._own_stepper(steps, flat)
        finally:
            for work in working:
                work.result()

    def _restart(self, copies: Array | bool) -> Array:
        """Restart some copies. Only their rows of the observations mean anything."""
        self._episodes.restart[:] = copies
        self._drive(0, observations := np.zeros((self._count, OBSERVATIONS), np.float32))
        step = Steps(self._episodes.facts.copy(), self._at_rest, self._regions)
        return self._extend(observations, step)

    def _judge(self, taken: Array, resting: Array, rewards: Array, terminated: Array) -> Steps:
        """Fill in the rewards and endings. The `resting` copies spent the step restarting."""
        task = self.task
        taken[resting] = 0
        step = Steps(self._episodes.facts.copy(), taken, self._regions)
        if task.reward:
            rewards[:] = self._ask(task.reward, step, "reward")
            rewards[resting] = 0
            if np.count_nonzero(np.isfinite(rewards)) < len(rewards):
                raise RodentError("reward must return finite numbers, but one is NaN or infinite.")
        if task.done:
            terminated[:] = self._ask(task.done, step, "done")
            terminated[resting] = False
        return step

    def _ask(self, function: StepFunction, step: Steps, name: str) -> Array:
        answer = np.asarray(_on_arrays(function, step, name))
        if answer.shape not in ((), (self._count,)) or answer.dtype.kind not in "biuf":
            raise RodentError(
                f"{name} must return a number for each of the {self._count} copies, but it "
                f"returned {answer.dtype} shaped {answer.shape}."
            )
        return answer

    def _extend(self, observations: Array, step: Steps) -> Array:
        if not (function := self.task.extra_obs):
            return observations
        parts, count = extra_parts(_on_arrays(function, step, "extra_obs")), self._count
        if self._extras is None and any(part.shape == (count, count) for part in parts):
            # A square hides which of its axes is the copies', so ask about one copy alone.
            with suppress(ValueError, IndexError):
                parts_of_one = extra_parts(function(step.of_first_copy()))
                self._turned = [part.shape == (count, 1) for part in parts_of_one]
        turned = iter(self._turned)
        columns = [_by_copy(part, count, next(turned, False)) for part in parts]
        return self._extended(observations, columns)


def _on_arrays(function: StepFunction, step: Steps, name: str) -> Any:
    try:
        return function(step)
    except (TypeError, ValueError) as error:
        if "truth value" not in str(error) and "Python scalars" not in str(error):
            raise
        raise RodentError(
            f"In a vector environment, {name} is given arrays over the copies. Use np.where, &, | "
            "and np.logical_not in place of if, and, or and not, and leave out float()."
        ) from error


def _by_copy(values: Array, count: int, turned: bool) -> Array:
    """Return extra observations as a row for each copy."""
    if values.ndim == 0:
        return np.full((count, 1), values)
    if values.ndim <= 2 and len(values) == count and not (turned and values.shape[-1] == count):
        return values.reshape(count, -1)
    if values.ndim == 2 and values.shape[1] == count:
        return values.T
    raise RodentError(
        f"extra_obs must return a list of arrays over the copies, not one shaped {values.shape}."
    )
