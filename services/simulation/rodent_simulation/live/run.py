"""A live run's simulation, driven by the baseline and by models in turn."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rodent.analysis.events import list_events
from rodent.analysis.recording import run_of
from rodent.analysis.run import Run
from rodent.engine import Simulation
from rodent.engine.driving import Pilot
from rodent.engine.kernels.state_layout import OPEN
from rodent.engine.kernels.world_layout import Array
from rodent.engine.tables.floor import region_ids
from rodent.engine.tables.obstacles import door_gates
from rodent.schemas import Change, Document
from rodent.schemas.models import ModelReference
from rodent.schemas.records import Intervention
from rodent.training.isolated import IsolatedPolicy
from rodent_service.database import Row

MOST_TRAIL_POINTS = 2000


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
        self._shown_step, self._shown_events = -1, 0

    @property
    def step(self) -> int:
        return self.simulation.steps_done

    @property
    def model(self) -> ModelReference | None:
        return self.simulation.controller.model

    def advance(self, steps: int) -> None:
        steps = min(steps, self.steps - self.step)
        if self.model is None:
            self.simulation.advance(steps)
        else:
            policy = self.policies[self.model.name, self.model.version]
            self._pilot.steer(policy, policy.episode_length or self.steps, steps)

    def change(self, change: Change, author: str | None) -> None:
        if self.model:
            self._pilot.observe()
        self.simulation.intervene(change, author)
        for (name, number), policy in self.policies.items():
            if self.model != ModelReference(name=name, version=number):
                policy.close()

    def close(self) -> None:
        for policy in self.policies.values():
            policy.close()

    def actions_since(self, step: int) -> Array:
        rows = self.simulation.room(step + 1, self.step + 1).rat
        return np.column_stack([rows["turn"], rows["speed"]])

    def to_run(self, first_controller: Row | None) -> Run:
        """The provenance names what took the first step, and lists every model that was chosen."""
        model = self.simulation.document.controller.model
        for made in self.simulation.interventions:
            if (
                made.step == 0
                and made.change.controller
                and "model" in made.change.controller.model_fields_set
            ):
                model = made.change.controller.model
        used = {
            key: policy.provenance
            | {"episode_length": policy.episode_length or self.steps, "dt": policy.dt}
            for key, policy in self.policies.items()
        }
        run = run_of(
            self.simulation, first_controller or (model and used[model.name, model.version])
        )
        if used:
            run.provenance["controller"] = run.provenance["controller"] | {
                "models": list(used.values())
            }
        return run

    def picture(self) -> dict[str, Any]:
        """Return the fields of a frame that tell of the world, and of what is new since the last."""
        simulation, rats, senses = (
            self.simulation,
            self.simulation.state.rats[0],
            self.simulation.state.senses,
        )
        plan, sources = simulation.world.plan, simulation.sources
        fresh = simulation.room(self._shown_step + 1, self.step + 1).rat
        fresh = fresh[::-1][:: len(fresh) // MOST_TRAIL_POINTS + 1][::-1]
        events, dominant = list_events(simulation), int(rats["dominant"][0])
        picture = {
            "step": self.step,
            "steps": self.steps,
            "time": round(self.step * simulation.document.simulation.dt, 9),
            **{name: rats[name][0] for name in ("x", "z", "elevation")},
            "heading": simulation.room(self.step, self.step + 1).rat["heading"][0],
            "region": region_ids(plan)[rats["region"][0]],
            "doors": {
                d: simulation.state.shut[0, gate] == OPEN
                for d, gate in door_gates(plan).items()
                if d in plan.working_doors
            },
            "sources": {
                source.id: {"active": active > 0, "position": source.position, "exposure": exposure}
                for source, active, exposure in zip(
                    sources,
                    senses["active"][:, 0].tolist(),
                    senses["exposure"][:, 0].tolist(),
                    strict=True,
                )
            },
            "dominant_source": sources[dominant].id if dominant >= 0 else None,
            "profile": simulation.controller.profile,
            "model": self.model,
            "trail": fresh[["x", "z"]].tolist(),
            "events": events[self._shown_events :],
            "from_start": self._shown_step < 0,
        }
        picture["doors"] = {door: bool(is_open) for door, is_open in picture["doors"].items()}
        self._shown_step, self._shown_events = self.step, len(events)
        return picture

    def _replay(self, actions: Array) -> None:
        by_baseline = np.isnan(actions[:, 0])
        for part in np.split(actions, np.flatnonzero(np.diff(by_baseline)) + 1):
            if len(part):
                self.simulation.advance(
                    len(part), None if np.isnan(part[0, 0]) else part[:, None].copy()
                )
