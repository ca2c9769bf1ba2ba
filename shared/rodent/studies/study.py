"""A study that has been read and checked, and the way to run it here."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rodent.api.experiment import Experiment, experiment, told
from rodent.api.loading import DocumentSource
from rodent.api.validating import read_plan
from rodent.errors import MOST_LISTED, RodentWarning, UnknownName
from rodent.schemas.base import Steps, Workers, checked
from rodent.schemas.studies import StudyPlan

if TYPE_CHECKING:
    from rodent.engine.simulation import Progress
    from rodent.studies.result import StudyResult


def study(source: DocumentSource) -> Study:
    """Open and check a study: a JSON file, or a dict, whose experiment may be an `Experiment`."""
    given: object = source
    if isinstance(source, Mapping):
        given = {name: _plain(value) for name, value in source.items()}
    return Study(*read_plan(given))


def _plain(value: object) -> object:
    if isinstance(value, Experiment):
        return value.to_dict()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


class Study:
    """Groups of simulated animals in one experiment. `files` are those that it was read from."""

    def __init__(self, plan: StudyPlan, files: list[Path] | None = None) -> None:
        self.plan, self.files = plan, files or []

    def __repr__(self) -> str:
        return f"<Study: {self.plan.name}, {len(self.plan.groups)} groups>"

    def run(self, *, workers: int | None = None, progress: Progress | None = None) -> StudyResult:
        """Simulate and compare the groups, on all cores unless `workers` is given.

        `progress` is given the steps done since its last call, which add up to `plan.total_steps`.
        """
        from rodent.engine.batch import usable_cores
        from rodent.studies.concluding import conclude
        from rodent.studies.pieces import STEPS_A_PIECE, pieces_of, simulate_piece
        from rodent.studies.result import StudyResult

        plan, progress = self.plan, told(progress)
        threads = checked(Workers | None, workers, "workers") or usable_cores()
        for warning in plan.warnings[:MOST_LISTED]:
            warnings.warn(f"{warning.message} [{warning.code}]", RodentWarning, stacklevel=2)
        # Large pieces keep every thread's block of animals full, however long a trial is.
        pieces = pieces_of(plan, threads * max(STEPS_A_PIECE, 1024 * plan.steps))
        outcomes = [simulate_piece(plan, piece, threads, progress) for piece in pieces]
        return StudyResult(conclude(plan, outcomes, progress))

    def animal(self, group: str, number: int) -> Experiment:
        """Return the experiment of one animal of the table, with its own seed and parameters."""
        from rodent.studies.animals import animals_of

        groups = {one.name: one for one in self.plan.groups}
        if not isinstance(group, str) or group not in groups:
            raise UnknownName("group", group, groups)
        position = checked(Steps, number, "number") - 1
        seeds, parameters = animals_of(self.plan, groups[group], position, 1)
        own = experiment(groups[group].document, seed=seeds[0])
        for name, values in parameters.items():
            setattr(own.controller.parameters, name, values.item())
        own.treatment.effect = own.treatment.assumed_effect  # a control leaves it unused
        return own
