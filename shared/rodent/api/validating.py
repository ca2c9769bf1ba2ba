"""Checks a file or a dict as what it is: an experiment, or a study."""

import os
from pathlib import Path

from rodent.api.loading import DocumentSource, check_source, read_content, templates
from rodent.errors import InvalidExperiment, RodentError, UnknownName
from rodent.files import as_path
from rodent.schemas import Diagnostic, Document, Report
from rodent.schemas.studies import StudyPlan
from rodent.validation import Checked
from rodent.validation.checking import placed
from rodent.validation.source_text import SourceText
from rodent.validation.studies import is_study, plan_study, read_study


def validate(source: DocumentSource) -> Report:
    """Return all that is wrong with a preset, a file or a dict. A bad document never raises."""
    return check_any(source).report


def check_any(source: object) -> Checked:
    checked = check_source(source)
    if not is_study(checked.data):
        return checked
    try:
        diagnostics = read_plan(source)[0].warnings
    except InvalidExperiment as faults:
        diagnostics = faults.diagnostics
    return Checked(Report.of(diagnostics), checked.data, checked.source)


def read_plan(source: object) -> tuple[StudyPlan, list[Path]]:
    """Return a study's plan and the files that it was read from, or raise its faults."""
    folder, files = Path(), []
    if isinstance(source, str | os.PathLike):
        files = [as_path(source)]
        source, folder = read_content(files[0]), files[0].parent
    document, text = read_study(source)
    named = document.experiment
    if isinstance(named, str) and named not in templates():
        files.append(named := folder / as_path(named))
    return plan_study(document, _experiment_of(named, text), text), files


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
