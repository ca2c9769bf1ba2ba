"""A live run's simulation, driven by the baseline and by models in turn."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from rodent.analysis.recording import run_of
from rodent.analysis.run import Run
from rodent.engine import Simulation
from rodent.engine.driving import Pilot
from rodent.engine.interventions import distance_off_floor, read_change
from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.geometry.islands import island_at
from rodent.schemas import Change, Document, Point, limits
from rodent.schemas.models import ModelReference
from rodent.schemas.records import Intervention
from rodent.training.isolated import IsolatedPolicy
from rodent_service.database import Row
from rodent_simulation.live.view import View

_SPELL_SECONDS, _QUICK_SECONDS = 0.03, 0.001
_QUICK_SUBSTEPS = 200


class LiveRun:
    """`actions` are (step, turn and speed) so far, NaN where the baseline chose."""

    def __init__(
        self, document: Document, steps: int, journal: Sequence[Intervention], actions: Array
    ) -> None:
        self.simulation = Simulation(document, [document.simulation.seed], record=True)
        self.steps, self.policies = steps, dict[tuple[str, int], IsolatedPolicy]()
        self._pilot = Pilot(self.simulation)
        for made in journal:
            self._replay(actions[self.step : made.step])
            self.change(made.change, made.author)
        self._replay(actions[self.step :])
        self._view = View(self.simulation)
        self._step_seconds = _SPELL_SECONDS  # as last measured

    @property
    def step(self) -> int:
        return self.simulation.steps_done

    @property
    def is_over(self) -> bool:
        return self.step >= self.steps or self.simulation.has_ended

    @property
    def model(self) -> ModelReference | None:
        return self.simulation.controller.model

    def is_quick(self, steps: int) -> bool:
        """Whether these steps cost less than handing them to a thread."""
        # Odour spreads only once a beat, so the last steps may not have shown its cost.
        substeps = self.simulation.arrays.fields.sources["substeps"].sum()
        steady = self.model is None and bool(substeps < _QUICK_SUBSTEPS)
        return steady and steps * self._step_seconds < _QUICK_SECONDS

    def advance(self, steps: int) -> None:
        """Take some of these steps, few enough that a slow model keeps no command waiting."""
        steps = min(steps, self.steps - self.step, int(_SPELL_SECONDS / self._step_seconds) + 1)
        began = time.perf_counter()
        if self.model is None:
            self.simulation.advance(steps)
        else:
            policy = self.policies[self.model.name, self.model.version]
            self._pilot.steer(policy, policy.episode_length or self.steps, steps)
        self._step_seconds = (time.perf_counter() - began) / max(steps, 1)

    def allowed(self, asked: Change) -> Change:
        """Return a change as it will be recorded, or refuse it."""
        simulation, plan = self.simulation, self.simulation.world.plan
        change = read_change(simulation.document, plan, asked)
        if not (change.doors or change.stimuli or change.controller):
            raise RodentError("This changes nothing. Give doors, stimuli or a controller.")
        if len(simulation.interventions) >= limits.EVENTS:
            raise RodentError(
                f"A run takes at most {limits.EVENTS:,} interventions. Save it, and reset."
            )
        for source, to in change.stimuli.items():
            if to.position and distance_off_floor(simulation.document, source, to.position):
                raise RodentError(f"That would put source '{source}' off the floor. Keep it in.")
        if change.controller and self.model:
            given = change.controller.model_fields_set
            if "profile" in given and "model" not in given:
                change.controller.model = None
        return change

    def change(self, change: Change, author: str | None) -> None:
        if self.model or self.step == 0:  # a model may yet be chosen for the first step
            self._pilot.observe()
        self.simulation.intervene(change, author)
        if change.controller:
            self._step_seconds = _SPELL_SECONDS
        for (name, number), policy in self.policies.items():
            if self.model != ModelReference(name=name, version=number):
                policy.close()

    def close(self) -> None:
        for policy in self.policies.values():
            policy.close()

    def last_recorded_place(self) -> Point:
        """In its arena's coordinates. An intervention may since have moved the rat on."""
        (row,) = self.simulation.room(self.step, self.step + 1).rat
        islands = self.simulation.world.plan.islands
        island = islands[int(island_at(islands, row["x"], row["z"]))]
        return row["x"] - island.x, row["z"] - island.z

    def actions_since(self, step: int) -> Array:
        rows = self.simulation.room(step + 1, self.step + 1).rat
        return np.column_stack([rows["turn"], rows["speed"]])

    def to_run(self, first_controller: Row | None) -> Run:
        """The provenance names what took the first step, and every model that was chosen."""
        model = self.simulation.document.controller.model
        for made in self.simulation.interventions:
            if made.step == 0 and made.change.controller and made.change.sets_model:
                model = made.change.controller.model
        used = {
            key: policy.provenance
            | {"episode_length": policy.episode_length or self.steps, "dt": policy.dt}
            for key, policy in self.policies.items()
        }
        first = first_controller or (used[model.name, model.version] if model else None)
        run = run_of(self.simulation, first)
        if used:
            run.provenance["controller"] = run.provenance["controller"] | {
                "models": list(used.values())
            }
        return run

    def picture(self) -> dict[str, Any]:
        return self._view.picture() | {"steps": self.steps, "warning": self._warning()}

    def _warning(self) -> str | None:
        policy = self.model and self.policies[self.model.name, self.model.version]
        dt = self.simulation.document.simulation.dt
        if policy and policy.dt not in (None, dt):
            return f"The model was trained with dt {policy.dt:g} s, and this run has {dt:g} s."
        return None

    def _replay(self, actions: Array) -> None:
        by_baseline = np.isnan(actions[:, 0])
        for part in np.split(actions, np.flatnonzero(np.diff(by_baseline)) + 1):
            if len(part):
                self.simulation.advance(
                    len(part), None if np.isnan(part[0, 0]) else part[:, None].copy()
                )
