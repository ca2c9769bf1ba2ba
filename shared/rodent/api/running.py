"""Runs from start to end: one, or one for each seed."""

from __future__ import annotations

import functools
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rodent import engine
from rodent.analysis.recording import run_of
from rodent.analysis.run import Run
from rodent.api.starting import read_start
from rodent.engine.interventions import read_changes, refuse_registered_models
from rodent.engine.simulation import Progress
from rodent.errors import RodentWarning
from rodent.geometry import whole_plan
from rodent.schemas import Document
from rodent.schemas.base import Steps, checked
from rodent.schemas.records import Intervention

if TYPE_CHECKING:
    from rodent.training.controllers import Policy


@dataclass(frozen=True)
class Recipe:
    """All that decides a run but its seed. Runs by the baseline load nothing that models need."""

    document: Document
    steps: int
    interventions: list[Intervention]
    random_start: bool
    policy: Policy | None
    episode_length: int

    @classmethod
    def of(
        cls,
        document: Document,
        steps: int,
        changes: object,
        start: object,
        model: object,
        episode_length: int | None,
    ) -> Recipe:
        document, random_start = read_start(document, start)
        interventions = read_changes(document, whole_plan(document), changes, steps)
        refuse_registered_models([made.change.controller for made in interventions])
        refuse_registered_models([document.controller] if model is None else [])
        policy = None if model is None else _policy(model, document.simulation.dt)
        if policy and document.treatment.assumed_effect:
            message = "The treatment's effect is left out: it acts on the baseline, not on a model."
            warnings.warn(message, RodentWarning, stacklevel=3)
        length = checked(Steps | None, episode_length, "episode_length")
        length = length or (policy and policy.episode_length) or steps
        return cls(document, steps, interventions, random_start, policy, length)

    @property
    def controller(self) -> dict[str, Any] | None:
        """What the provenance says of the model, if there is one."""
        if self.policy is None:
            return None
        return self.policy.provenance | {
            "episode_length": self.episode_length,
            "dt": self.policy.dt,
        }

    def run(self, seed: int, record: bool, progress: Progress | None = None) -> Run:
        return run_of(self._simulate(seed, record, progress), self.controller)

    def totals(
        self, seeds: list[int], workers: int | None, progress: Progress | None
    ) -> engine.Totals:
        if self.policy is None:
            poses = self._poses(seeds) if self.random_start else None
            plan = self.document, seeds, self.steps, self.interventions
            return engine.simulate_batch(*plan, workers, progress, poses)
        # A model gives one action at a time, so threads would only queue for the interpreter.
        simulate = functools.partial(self._simulate, record=False, progress=progress)
        if self.policy.deterministic and not self.random_start and len(seeds) > 1:
            message = (
                "This model acts the same for every seed, so all runs are one. Use start='random'."
            )
            warnings.warn(message, RodentWarning, stacklevel=4)
            only = simulate(seeds[0]).totals()
            if progress:
                progress(self.steps * (len(seeds) - 1))
            return engine.Totals.join([only] * len(seeds))
        return engine.Totals.join([simulate(seed).totals() for seed in seeds])

    def _poses(self, seeds: list[int]) -> Any:
        from rodent.engine.starts import poses_of, random_starts

        return poses_of(random_starts(self.document), seeds)

    def _simulate(self, seed: int, record: bool, progress: Progress | None) -> engine.Simulation:
        document = self.document
        if self.random_start:
            from rodent.engine.starts import starting_at

            document = starting_at(document, self._poses([seed])[0])
        simulation = engine.Simulation(document, [seed], record)
        if self.policy is None:
            simulation.run_to(self.steps, self.interventions, progress)
        else:
            from rodent.engine.driving import run_controlled

            run_controlled(
                simulation,
                self.policy,
                self.episode_length,
                self.steps,
                self.interventions,
                progress,
            )
        return simulation


def _policy(model: object, dt: float) -> Policy:
    from rodent.training.controllers import policy_of

    policy = policy_of(model)
    if policy.dt is not None and policy.dt != dt:
        warnings.warn(
            f"The model was trained with dt {policy.dt:g} s, and this experiment has {dt:g} s, "
            "so each of its actions lasts another time. Set simulation.dt to match.",
            RodentWarning,
            stacklevel=4,
        )
    return policy
