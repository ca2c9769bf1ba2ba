"""What a model observes, and what it can do."""

from typing import Annotated, Literal

import numpy as np

from rodent.schemas.base import ANY_CASE

_RAYS = (
    "ahead",
    "ahead_left",
    "left",
    "behind_left",
    "behind",
    "behind_right",
    "right",
    "ahead_right",
)
OBSERVATION_NAMES = (
    *("x", "z", "heading_sin", "heading_cos", "speed", "last_turn"),
    *(f"wall_{ray}" for ray in _RAYS),
    "touching_wall",
    *(
        stimulus + sense
        for stimulus in ("light", "sound", "odour")
        for sense in ("", "_left", "_right", "_from_sin", "_from_cos")
    ),
    "episode_progress",
)

ActionMode = Annotated[Literal["continuous", "discrete"], ANY_CASE]
ACTION_NAMES = ("stay", "forward", "left", "right", "run")
DISCRETE_ACTIONS = np.array([[0, 0], [0, 0.5], [-1, 0.5], [1, 0.5], [0, 1]], np.float32)
LOWEST_ACTION, HIGHEST_ACTION = np.array([[-1, 0], [1, 1]], np.float32)
