"""What reward, end and observation functions are told about a step."""

from typing import Any

import numpy as np

from rodent.engine.kernels.episode_layout import FACTS
from rodent.engine.kernels.world_layout import Array
from rodent.training.interface import HIGHEST_ACTION, LOWEST_ACTION

_REGION, _ENTERED, _HIT_WALL, _STEP = map(FACTS.index, ("region", "entered", "hit_wall", "step"))


def _fact(name: str, meaning: str) -> property:
    row = FACTS.index(name)
    return property(lambda step: step._facts[row], doc=meaning)


class Step:
    """One rat's step. It keeps its values, however far the environment goes on."""

    __slots__ = ("_action", "_facts", "_regions")

    def __init__(self, facts: Any, action: Any, regions: Any) -> None:
        """`regions` are the ids by number, and then "" for none."""
        self._facts, self._action, self._regions = facts, action, regions

    x = _fact("x", "Centimetres.")
    z = _fact("z", "Centimetres.")
    heading = _fact("heading", "Degrees from +x toward +z.")
    moved = _fact("moved", "Centimetres in this step.")
    light = _fact("light", "The summed exposure, at most 1.")
    sound = _fact("sound", "The summed exposure, at most 1.")
    odour = _fact("odour", "The summed exposure, at most 1.")

    @property
    def position(self) -> Array:
        """[x, z] along the last axis."""
        return np.array([self.x, self.z]).T

    @property
    def region(self) -> Any:
        return self._regions[self._whole(_REGION)]

    @property
    def entered_region(self) -> Any:
        """The region of an entry in this step, as the summary counts them; otherwise ""."""
        return self._regions[self._whole(_ENTERED)]

    @property
    def hit_wall(self) -> Any:
        """A NumPy flag, so that `~` negates it for one rat as for many."""
        return np.bool_(self._facts[_HIT_WALL])

    @property
    def step(self) -> Any:
        """The steps done in this episode."""
        return self._whole(_STEP)

    @property
    def action(self) -> Any:
        """The discrete action, or the clipped [turn, speed] along the last axis."""
        action = np.asarray(self._action)
        if action.dtype.kind == "i":
            return self._action
        return action.clip(LOWEST_ACTION, HIGHEST_ACTION).astype(np.float32)

    def _whole(self, row: int) -> Any:
        return int(self._facts[row])


class Steps(Step):
    """The step of every copy in a vector environment: each value is an array over the copies."""

    __slots__ = ()

    def of_first_copy(self) -> "Steps":
        return Steps(self._facts[:, :1], self._action[:1], self._regions)

    def _whole(self, row: int) -> Any:
        return self._facts[row].astype(np.intp)
