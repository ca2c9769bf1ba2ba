"""From a file's coordinates to centimetres on a floor."""

from dataclasses import dataclass

import numpy as np

from rodent.errors import RodentError
from rodent.schemas.tracks import FilePoint
from rodent.tracks.raw import Array


@dataclass(frozen=True)
class Scaled:
    """A camera straight above the floor, and square to it."""

    cm_per_unit: float
    y_up: bool
    centred: bool
    origin: FilePoint | None

    def on_floor(self, points: Array, width: float, depth: float) -> Array:
        scale = np.array([1, -1 if self.y_up else 1]) * self.cm_per_unit
        if self.origin:
            return np.asarray((points - self.origin) * scale)
        placed: Array = points * scale
        placed += (width / 2, depth / 2) if self.centred else (0, depth if self.y_up else 0)
        return placed


@dataclass(frozen=True)
class Cornered:
    """The perspective that takes four marked points to the floor's corners."""

    corners: tuple[FilePoint, ...]
    y_up: bool

    def __post_init__(self) -> None:
        sides = np.roll(self.corners, -1, axis=0) - self.corners
        following = np.roll(sides, -1, axis=0)
        turns = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
        turns *= -1 if self.y_up else 1
        if (turns < 0).all():
            raise RodentError(
                "The corners go anticlockwise, which would mirror the track. List them clockwise "
                f"from the top left or, if the file's y grows {'down' if self.y_up else 'up'}wards,"
                f" set y_up to {not self.y_up}."
            )
        if not (turns > 1e-6 * np.square(sides).sum()).all():
            raise RodentError(
                "The corners do not outline a floor: its sides cross, bend inwards or lie in "
                "line. List them as top left, top right, bottom right, bottom left."
            )

    def on_floor(self, points: Array, width: float, depth: float) -> Array:
        marked = np.subtract(self.corners, self.corners[0])
        floor = [(0, 0), (width, 0), (width, depth), (0, depth)]
        equations = []
        for (x, y), (across, down) in zip(marked, floor, strict=True):
            equations.append([x, y, 1, 0, 0, 0, -across * x, -across * y])
            equations.append([0, 0, 0, x, y, 1, -down * x, -down * y])
        matrix = np.append(np.linalg.solve(equations, np.ravel(floor)), 1).reshape(3, 3)
        projected = (points - self.corners[0]) @ matrix[:, :2].T + matrix[:, 2]
        # A stray point on or past the horizon stays far outside the floor.
        return np.asarray(projected[:, :2] / np.maximum(projected[:, 2:], 1e-6))


Alignment = Scaled | Cornered
