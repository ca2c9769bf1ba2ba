"""Finds the document that a name, a path or a dict stands for, and checks or mends it."""

import os
from collections.abc import Mapping
from pathlib import Path

from rodent.errors import InvalidExperiment, RodentError, UnknownName
from rodent.files import PathLike, as_path, file_errors
from rodent.schemas import limits
from rodent.schemas.base import Flag, checked
from rodent.validation import Checked, RepairPlan, check_content, check_data, plan_repairs
from rodent.validation.studies import is_study
from rodent_presets import preset_paths

DocumentSource = PathLike | bytes | Mapping[str, object]


def templates() -> list[str]:
    """Return the names of the presets."""
    return list(preset_paths())


def check_source(source: object) -> Checked:
    """Check a preset, a file, a dict, or a file's bytes."""
    if isinstance(source, bytes):
        return check_content(source)
    if isinstance(source, str | os.PathLike):
        return check_content(read_content(find_file(source)))
    return check_data(source)


def read_content(path: Path) -> bytes:
    """Return a document's bytes; of a file that is too large, just enough to tell."""
    with file_errors("read", path), path.open("rb") as file:
        return file.read(limits.DOCUMENT_BYTES + 1)


def find_file(source: PathLike) -> Path:
    """Return a preset's file, or the path given. A preset's bare name always means the preset."""
    presets = preset_paths()
    if isinstance(source, str) and source in presets:
        return presets[source]
    path = as_path(source)
    if not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):  # noqa: PTH113
        raise UnknownName("preset or file", str(source), presets)
    return path


def repair(source: DocumentSource, *, unsafe: bool = False) -> RepairPlan:
    """Return a mended copy of a document, as `.document`, with what was done and what is left.

    Repairs that change what the experiment measures are made only if `unsafe` is true.
    """
    found = check_source(source)
    if is_study(found.data):
        raise RodentError(
            "This is a study, and only experiments are repaired. Validate it instead."
        )
    if found.data is None or any(fault.category == "syntax" for fault in found.report.errors):
        raise InvalidExperiment(found.report.diagnostics)
    return plan_repairs(found.data, checked(Flag, unsafe, "unsafe"))
