"""Pictures of an environment's rats."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rodent.engine.kernels.state_layout import BLOCK, OPEN, State
from rodent.engine.kernels.world_layout import Array

if TYPE_CHECKING:
    from rodent.analysis.frames import Camera
    from rodent.training.task import Task


class Renderer:
    """Loads matplotlib only when the first picture is wanted."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._camera: Camera | None = None

    def frame(self, state: State, copy: int) -> Array | None:
        """Return one rat as (row, column, RGB), or None without a render mode."""
        if self._task.render_mode is None:
            return None
        from rodent.analysis.frames import Camera

        self._camera = self._camera or Camera(self._task.document)
        rats, lane = state.rats[copy // BLOCK], copy % BLOCK
        doors = zip(self._task.document.arena.doors, state.shut[copy, 1:], strict=True)
        position, heading = (
            (rats["x"][lane], rats["z"][lane]),
            (rats["heading_x"][lane], rats["heading_z"][lane]),
        )
        return self._camera.frame(
            position, heading, {door.id for door, shut in doors if shut == OPEN}
        )
