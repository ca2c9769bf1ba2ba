"""A study that has been read and checked, and the way to run it here."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rodent.api.experiment import Experiment, experiment, told
from rodent.api.loading import DocumentSource, check_source, read_content, templates
from rodent.errors import MOST_LISTED, InvalidExperiment, RodentError, RodentWarning, UnknownName
from rodent.files import as_path
from rodent.schemas import Diagnostic, Document
from rodent.schemas.base import Steps, Workers, checked
from rodent.schemas.studies import StudyPlan
from rodent.validation.checking import placed
from rodent.validation.source_text import SourceText
from rodent.validation.studies import plan_study, read_study

if TYPE_CHECKING:
    from rodent.engine.simulation import Progress
    from rodent.studies.result import StudyResult


def study(source: DocumentSource) -> Study:
    """Open and check a study: a JSON file, or a dict, whose experiment may be an `Experiment`."""
    given: object = source
    folder, files = Path(), []
    if isinstance(source, str | os.PathLike):
        files = [as_path(source)]
        given, folder = read_content(files[0]), files[0].parent
    elif isinstance(source, Mapping):
        given = {name: _plain(value) for name, value in source.items()}
    document, text = read_study(given)
    named = document.experiment
    if isinstance(named, str) and named not in templates():
        files.append(named := folder / as_path(named))
    return Study(plan_study(document, _experiment_of(named, text), text), files)


def _plain(value: object) -> object:
    if isinstance(value, Experiment):
        return value.to_dict()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _experiment_of(named: object, text: SourceText | None) -> Document:
    try:
        if isinstance(named, Path) and not named.suffix and not os.path.isfile(named):  # noqa: PTH113
            raise UnknownName("preset or file", named.name, templates())
        return check_source(named).document()
    except InvalidExperiment as refusal:
        where = f"In '{named}'" if isinstance(named, Path) else "In the experiment"
        faults = [
            one.model_copy(update={"message": f"{where}: {one}"}) for one in refusal.diagnostics
        ]
    except RodentError as error:
        code, message = "unknown-reference", f"experiment: {error}"
        faults = [Diagnostic(code=code, message=message, pointer="", key=f"{code}:/experiment")]
    raise InvalidExperiment([placed(one, ("experiment",), text) for one in faults])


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
