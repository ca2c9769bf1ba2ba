"""One rat, stepped by hand."""

from __future__ import annotations

import copy
import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rodent import engine
from rodent.analysis.recording import run_of, summarise
from rodent.analysis.run import Run
from rodent.analysis.tables import Array
from rodent.engine.interventions import (
    refuse_registered_models,
    warn_of_moves_off_floor,
)
from rodent.engine.kernels.state_layout import OPEN
from rodent.engine.maps import exposure_map
from rodent.engine.tables.floor import region_ids
from rodent.engine.tables.obstacles import door_gates
from rodent.errors import RodentError, shorten
from rodent.files import PathLike
from rodent.schemas import Document, Point
from rodent.schemas.base import Step, checked
from rodent.schemas.records import Summary
from rodent.schemas.stimuli import STIMULUS_TYPES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAP_PIXELS = 300


class Simulation:
    """Made by `Experiment.start`. However it is stepped, it gives the bits of `Experiment.run`."""

    def __init__(self, document: Document, record: bool) -> None:
        self._engine = engine.Simulation(document, [document.simulation.seed], record)
        self._driven = False

    def __repr__(self) -> str:
        return f"<Simulation: {self._engine.document.name}, step {self.steps_done}>"

    def step(self, steps: int = 1, *, action: ArrayLike | None = None) -> Self:
        """Take steps. An `action` of [turn, speed], or one for each step, replaces the baseline."""
        steps = checked(Step, steps, "steps")
        self._engine.make_room(self.steps_done + steps)
        actions = None if action is None else _pairs(action, "action", "[turn, speed]")
        if actions is not None:
            if len(actions) not in (1, steps):
                raise RodentError(f"Got {len(actions)} actions for {steps} steps. Give one a step.")
            actions, self._driven = np.broadcast_to(actions, (steps, 2))[:, None].copy(), True
        else:
            refuse_registered_models([self._engine.controller])
        self._engine.advance(steps, actions)
        return self

    def change(self, **change: Any) -> Self:
        """Change `doors`, `stimuli` or the `controller` before the next step."""
        self._engine.intervene(change)
        warn_of_moves_off_floor(self._engine.document, self._engine.interventions[-1:], 3)
        return self

    def copy(self) -> Self:
        """Return a twin that goes on by itself."""
        twin = copy.copy(self)
        twin._engine = self._engine.copy()
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    @property
    def steps_done(self) -> int:
        return self._engine.steps_done

    @property
    def position(self) -> Point:
        """In its arena's own coordinates."""
        return self._engine.position

    @property
    def arena(self) -> str:
        return self._engine.island.id

    @property
    def has_ended(self) -> bool:
        """Whether a trigger has ended the run, after which `step` takes no more steps."""
        return self._engine.has_ended

    @property
    def heading(self) -> float:
        """Degrees from +x toward +z."""
        return math.degrees(math.atan2(self._rat("heading_z"), self._rat("heading_x"))) % 360

    @property
    def region(self) -> str:
        return region_ids(self._engine.world.plan)[int(self._rat("region"))]

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each door is open."""
        plan, shut = self._engine.world.plan, self._engine.state.shut[0]
        gates = door_gates(plan).items()
        return {
            door: bool(shut[gate] == OPEN) for door, gate in gates if door in plan.working_doors
        }

    @property
    def exposures(self) -> dict[str, float]:
        """What the rat senses of each source."""
        return self._by_source(self._engine.state.senses["exposure"][:, 0].tolist())

    def summary(self) -> Summary:
        """Return the summary so far."""
        return summarise(self._engine)

    def to_run(self) -> Run:
        """Return the run so far. The simulation can go on."""
        return run_of(self._engine, {"type": "actions"} if self._driven else None)

    def sense(self, points: ArrayLike, arena: str | None = None) -> dict[str, Array]:
        """Return each source's exposure, now, at [x, z] points of the first or a named arena."""
        spots, island = _pairs(points, "points", "[x, z]"), self._engine.world.plan.island(arena)
        outside = ((spots < 0) | (spots > (island.width, island.depth))).any(axis=1)
        if outside.any():
            raise RodentError(
                f"The point {spots[outside][0].tolist()} is outside the arena. "
                f"Keep x within 0 to {island.width:g}, and z within 0 to {island.depth:g}."
            )
        return self._by_source(self._engine.exposures_at(spots + np.array([island.x, island.z])))

    def stimulus_map(
        self, stimulus: str, path: PathLike | None = None, *, ax: Axes | None = None
    ) -> Figure:
        """Draw the present exposure to a type of stimulus, summed, or to one source."""
        from rodent.analysis.plots import plot_field

        running, sources = self._engine, self._engine.document.stimuli
        field = exposure_map(running, stimulus, MAP_PIXELS)
        now = running.document.model_copy(update={"stimuli": running.sources})
        types = {source.id: source.type for source in sources}
        kind = stimulus if stimulus in STIMULUS_TYPES else types[stimulus]
        title = (
            f"{now.name}: {stimulus} after {self.steps_done * now.simulation.dt:g} s (simulated)"
        )
        open_doors = [door for door, is_open in self.doors.items() if is_open]
        return plot_field(now, field, kind, title, open_doors, path, ax)

    def _rat(self, name: str) -> float:
        return float(self._engine.state.rats[name][0, 0])

    def _by_source(self, values: Any) -> dict[str, Any]:
        return dict(zip((s.id for s in self._engine.document.stimuli), values, strict=True))


def _pairs(given: ArrayLike, name: str, form: str) -> Array:
    try:
        pairs = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        pairs = np.array(np.nan)
    if pairs.size and (pairs.ndim > 2 or pairs.shape[-1:] != (2,) or not np.isfinite(pairs).all()):
        raise RodentError(
            f"{name} must be {form} in finite numbers, or a list of them, not {shorten(given)}."
        )
    return pairs.reshape(-1, 2)
