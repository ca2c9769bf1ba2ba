"""Finds the document that a name, a path or a dict stands for."""

import os
from collections.abc import Mapping
from pathlib import Path

from rodent.errors import RodentError, shorten, suggest
from rodent.files import PathLike, as_path
from rodent_presets import preset_paths

DocumentSource = PathLike | Mapping[str, object]


def templates() -> list[str]:
    """Return the names of the presets."""
    return list(preset_paths())


def find_file(source: object) -> Path:
    """Return a preset's file, or the path given. A preset's bare name always means the preset."""
    presets = preset_paths()
    if not isinstance(source, str | os.PathLike):
        raise RodentError(f"Expected a preset's name, a path or a dict, not {shorten(source)}.")
    if isinstance(source, str) and source in presets:
        return presets[source]
    path = as_path(source)
    if not path.suffix and len(path.parts) <= 1 and not os.path.isfile(path):  # noqa: PTH113
        raise RodentError(
            f"There is no preset or file named {shorten(str(source))}. "
            f"{suggest(str(source), presets)}"
        )
    return path
