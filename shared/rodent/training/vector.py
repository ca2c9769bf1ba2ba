"""The Gymnasium vector environment: many rats, and one kernel call a step."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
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
from rodent.training.interface import DISCRETE_ACTIONS, OBSERVATION_NAMES
from rodent.training.log_files import INTERRUPTED, TERMINATED, TRUNCATED, LogWriter
from rodent.training.rendering import Renderer
from rodent.training.step import Steps
from rodent.training.task import NOT_A_NUMBER, StepFunction, Task, finite_numbers, observation_space

MOST_PENDING_BYTES = 200_000
COPIES_A_THREAD = 1024
"""With fewer, handing the work to another thread costs more than it saves."""


class RodentVectorEnv(VectorEnv[Array, Array, Array]):
    """Copy i equals a single environment with seed + i. An ended copy restarts on the next step."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}
    observation_names = OBSERVATION_NAMES

    def __init__(self, task: Task, copies: int, workers: int | None) -> None:
        self.task, self.max_steps, self.dt = task, task.max_steps, task.document.simulation.dt
        self.num_envs, self.render_mode = copies, task.render_mode
        self.metadata = self.metadata | task.metadata()
        shares = workers or min(usable_cores(), max(copies // COPIES_A_THREAD, 1))
        self._copies = task.copies(copies, shares=shares)
        self._episodes = self._copies.episodes
        self._pool = ThreadPoolExecutor(shares, "rodent")  # it starts no thread until it is used
        self._regions, self._renderer = np.array(task.region_names), Renderer(task)
        self._lengths = self._episodes.current["length"]
        self._rewards, self._started = np.zeros(copies), False
        self._at_rest = np.zeros(copies, np.int64) if task.discrete else np.zeros((copies, 2))

        self._extras: int | None = None
        self._seed(task.document.simulation.seed)
        self._extras = self._restart(True).shape[1] - OBSERVATIONS
        self._seed(task.document.simulation.seed)
        self.single_observation_space = observation_space(self._extras)
        self.single_action_space = task.action_space()
        self.observation_space = batch_space(self.single_observation_space, copies)
        self.action_space = batch_space(self.single_action_space, copies)
        self.log = task.open_log()
        self._writer: LogWriter | None = None

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode in every copy, with seeds `seed + i` or one seed for each."""
        if options:
            raise RodentError("reset takes no options. Give `start` when making the environment.")
        self._seed(seed)
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._end(np.flatnonzero(~self._episodes.restart & (self._lengths > 0)), INTERRUPTED)
        self._writer, self._started = (
            self._writer or (self.log and self.log.writer(self.num_envs)),
            True,
        )
        return self._restart(True), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if not self._started:
            raise RodentError("No episode is under way. Call reset() first.")
        taken, task, count = self._take(actions), self.task, self.num_envs
        acting = ~self._episodes.restart
        observations = self._drive(1, np.empty((count, OBSERVATIONS), np.float32))
        if self._writer:
            self._writer.pending += self._episodes.actions.data
            if len(self._writer.pending) > MOST_PENDING_BYTES:
                self._writer.flush()

        rewards, terminated = np.zeros(count), np.zeros(count, bool)
        if task.has_functions:
            if not acting.all():
                taken[~acting] = 0
            step = Steps(self._episodes.facts.copy(), taken, self._regions)
            if task.reward:
                np.copyto(rewards, self._ask(task.reward, step, "reward"), where=acting)
                if not np.isfinite(rewards).all():
                    raise RodentError(
                        "reward must return finite numbers, but one is NaN or infinite."
                    )
                self._rewards += rewards
            if task.done:
                np.logical_and(self._ask(task.done, step, "done"), acting, out=terminated)
            observations = self._extend(observations, step)
        truncated = self._lengths >= self.max_steps
        ended = np.logical_or(terminated, truncated, out=self._episodes.restart)
        if self._writer and len(copies := ended.nonzero()[0]):
            self._end(copies, np.where(terminated[copies], TERMINATED, TRUNCATED))
        return observations, rewards, terminated, truncated, {}

    def restart_ended(self, observations: Array) -> Array:
        """Restart the copies that just ended now, not on the next step; update the observations."""
        ended = self._episodes.restart.copy()
        return np.where(ended[:, None], self._restart(ended), observations)

    def render(self) -> Any:
        frames = (self._renderer.frame(self._copies.state, copy) for copy in range(self.num_envs))
        return tuple(frames) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """Episodes that are under way are not logged."""
        self._pool.shutdown()
        if self._writer:
            self._writer.close()
        self._writer, self._started = None, False

    def _seed(self, seed: object) -> None:
        seeds = self._episodes.current["next_seed"]
        if isinstance(seed, Sequence | np.ndarray) and len(seed) == self.num_envs:
            chosen = [
                old if new is None else checked(Seed, new, "seed")
                for old, new in zip(seeds, seed, strict=True)
            ]
            seeds[:] = chosen
        elif seed is not None:
            following = np.arange(self.num_envs, dtype=np.uint64) + checked(Seed, seed, "seed")
            seeds[:] = following & np.uint64(limits.SEED)

    def _take(self, actions: object) -> Array:
        """Check the actions and hand them to the kernel. Returns a copy of them."""
        discrete, count = self.task.discrete, self.num_envs
        try:
            given = np.array(actions)
        except (TypeError, ValueError):
            given = np.array(None)
        if discrete:
            fits = given.shape == (count,) and given.dtype.kind in "iu"
            if not (fits and given.min() >= 0 and given.max() < len(DISCRETE_ACTIONS)):
                wanted = f"{count} whole numbers from 0 to 4"
                raise RodentError(f"Actions must be {wanted}, not {shorten(given.tolist())}.")
            given = given.astype(np.int64, copy=False)
            DISCRETE_ACTIONS.take(given, axis=0, out=self._episodes.actions, mode="clip")
            return given
        if given.shape != (count, 2) or given.dtype.kind not in "fiu":
            raise RodentError(f"Actions must be numbers shaped ({count}, 2), not {given.shape}.")
        if given.dtype != np.float32:
            given = given.astype(np.float64).clip(-1, 1).astype(np.float32)
        if np.isnan(given.min()):
            raise RodentError(NOT_A_NUMBER)
        self._episodes.actions[:] = given
        return given

    def _drive(self, steps: int, observations: Array) -> Array:
        flat, (own, *others) = observations.reshape(-1), self._copies.steppers
        working = [self._pool.submit(stepper, steps, flat) for stepper in others]
        try:
            own(steps, flat)
        finally:
            for work in working:
                work.result()
        return observations

    def _restart(self, copies: Array | bool) -> Array:
        """Restart some copies. Only their rows of the observations mean anything."""
        self._episodes.restart[:] = copies
        observations = self._drive(0, np.zeros((self.num_envs, OBSERVATIONS), np.float32))
        return self._extend(
            observations, Steps(self._episodes.facts.copy(), self._at_rest, self._regions)
        )

    def _ask(self, function: StepFunction, step: Steps, name: str) -> Array:
        answer = np.asarray(_on_arrays(function, step, name))
        if answer.shape not in ((), (self.num_envs,)) or answer.dtype.kind not in "biuf":
            raise RodentError(
                f"{name} must return a number for each of the {self.num_envs} copies, but it "
                f"returned {answer.dtype} shaped {answer.shape}."
            )
        return answer

    def _extend(self, observations: Array, step: Steps) -> Array:
        if not self.task.extra_obs:
            return observations
        given, count = _on_arrays(self.task.extra_obs, step, "extra_obs"), self.num_envs
        if isinstance(given, list | tuple):
            parts = [finite_numbers(part, "extra_obs") for part in given]
        else:
            parts = [finite_numbers(given, "extra_obs")]
        columns = [_by_copy(part, count) for part in parts]
        extended = np.concatenate([observations, *columns], axis=1, dtype=np.float32)
        if self._extras not in (None, found := extended.shape[1] - OBSERVATIONS):
            raise RodentError(f"extra_obs returned {found} values, after {self._extras} at first.")
        return extended

    def _end(self, copies: Array, outcomes: Array | int) -> None:
        if self._writer and len(copies):
            self._writer.add(
                self._episodes.current[copies], copies, self._rewards[copies], outcomes
            )
        self._rewards[copies] = 0


def _on_arrays(function: StepFunction, step: Steps, name: str) -> Any:
    try:
        return function(step)
    except (TypeError, ValueError) as error:
        if "truth value" not in str(error) and "Python scalars" not in str(error):
            raise
        raise RodentError(
            f"In a vector environment, {name} is given arrays over the copies. Use np.where, &, | "
            "and ~ in place of if, and, or and not, and leave out float()."
        ) from error


def _by_copy(values: Array, count: int) -> Array:
    """Return extra observations as a row for each copy."""
    if values.ndim == 0:
        return np.full((count, 1), values)
    if values.ndim <= 2 and len(values) == count:
        return values.reshape(count, -1)
    if values.ndim == 2 and values.shape[1] == count:
        return values.T
    raise RodentError(
        f"extra_obs must return a list of arrays over the copies, not one shaped {values.shape}."
    )
