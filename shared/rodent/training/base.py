"""What single and vector environments share."""

from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces

from rodent.engine.driving import Copies
from rodent.engine.kernels.episode_layout import OBSERVATIONS
from rodent.engine.kernels.state_layout import BLOCK, OPEN
from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, shorten
from rodent.training.interface import ACTION_NAMES, HIGHEST_ACTION, LOWEST_ACTION, OBSERVATION_NAMES
from rodent.training.log_files import LogWriter
from rodent.training.task import Task

NOT_A_NUMBER = "An action is NaN, so the step was not taken. Check the policy's weights and inputs."
NOT_UNDER_WAY = (
    "No episode is under way. Call reset() at first, and after a step that failed part-way"
)
_LARGEST = float(np.finfo(np.float32).max)


class BaseEnv:
    """The copies, their log and their pictures."""

    observation_names = OBSERVATION_NAMES
    metadata: dict[str, Any]
    render_mode: str | None

    def __init__(self, task: Task, copies: Copies) -> None:
        self.task, self.render_mode = task, task.render_mode
        self.metadata = self.metadata | {"render_fps": round(1 / self.dt)}
        self._copies, self._episodes = copies, copies.episodes
        self._writer: LogWriter | None = None
        self._extras: int | None = None
        self._camera: Any = None

    @property
    def max_steps(self) -> int:
        return self.task.max_steps

    @property
    def dt(self) -> float:
        return self.task.document.simulation.dt

    def __reduce__(self) -> NoReturn:
        raise RodentError(
            "An environment cannot be copied or pickled. Send a function that makes one instead."
        )

    def _finish_making(self, first: Array) -> tuple[spaces.Box, spaces.Space[Any]]:
        """Given trial observations, open the log and return one rat's two spaces."""
        self.log = self.task.open_log()
        high = np.full(first.shape[-1], _LARGEST, np.float32)
        high[:OBSERVATIONS] = 1
        if self.task.discrete:
            return spaces.Box(-high, high), spaces.Discrete(len(ACTION_NAMES))
        return spaces.Box(-high, high), spaces.Box(LOWEST_ACTION, HIGHEST_ACTION)

    def _interrupt(self, under_way: bool) -> None:
        """Log the episodes that a reset cuts short, and get ready to log new ones."""
        if not self._writer:
            self._writer = self.log.writer(self._episodes) if self.log else None
            return
        self._writer.terminated[:] = False
        if under_way:
            np.logical_not(self._episodes.restart, out=self._episodes.restart)
            self._writer.add_ended()
        self._writer.rewards[:] = 0

    def _close_log(self) -> None:
        if self._writer:
            self._writer.close()
            self._writer = None

    def _extended(self, observations: Array, columns: list[Array]) -> Array:
        extended = np.concatenate([observations, *columns], axis=-1, dtype=np.float32)
        found = extended.shape[-1] - OBSERVATIONS
        if self._extras not in (None, found):
            raise RodentError(
                f"extra_obs returned {found} values, after {self._extras} at first. "
                "Return the same number at every step."
            )
        self._extras = found
        return extended

    def _frame(self, copy: int) -> Array:
        """Return one rat's picture as (row, column, RGB)."""
        from rodent.analysis.frames import Camera  # matplotlib is slow to load

        document, state = self.task.document, self._copies.state
        self._camera = self._camera or Camera(document)
        rats, lane = state.rats[copy // BLOCK], copy % BLOCK
        x, z, *heading = (rats[name][lane] for name in ("x", "z", "heading_x", "heading_z"))
        doors = zip(document.doors, state.shut[copy, 1:], strict=True)
        opened = {door.id for door, shut in doors if shut == OPEN}
        return np.asarray(self._camera.frame((x, z), heading, opened))


def refuse_options(options: object) -> None:
    if options:
        raise RodentError("reset takes no options. Give `start` when making the environment.")


def extra_parts(given: object) -> list[Array]:
    """Return what `extra_obs` gave as arrays: one, or one for each item of a list."""
    items = given if isinstance(given, list | tuple) else [given]
    try:
        parts = [np.asarray(item, np.float64) for item in items]
        if all((np.abs(part) <= _LARGEST).all() for part in parts):
            return parts
    except (TypeError, ValueError):
        pass
    raise RodentError(f"extra_obs must return finite numbers, but it returned {shorten(given)}.")
