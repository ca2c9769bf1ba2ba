"""Overrides by id, such as {"stimuli.lamp.intensity": 300}, which last when lists are reordered."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from rodent.errors import RodentError, UnknownName, shorten
from rodent.schemas.diagnostics import Patch, Path
from rodent.validation.findings import replace

_IN_THE_ARENA = ("regions", "walls", "doors", "bridges")


def overrides_to_patch(document: dict[str, Any], overrides: Mapping[str, object]) -> Patch:
    """Return the JSON Patch that they stand for in a document whose defaults are filled in."""
    paths = {name: _find(document, name) for name in overrides}
    ordered = sorted(paths.values(), key=lambda path: list(map(str, path)))
    if any(later[: len(path)] == path for path, later in pairwise(ordered)):
        raise RodentError("One override lies within another. Keep one of them.")
    return [replace(paths[name], value) for name, value in overrides.items()]


def _find(document: dict[str, Any], name: str) -> Path:
    parts = name.split(".")
    value: Any = document
    path: Path = ()
    for part in ["arena", *parts] if parts[0] in _IN_THE_ARENA else parts:
        choices: dict[str, str | int] = {}
        if isinstance(value, dict):
            choices = {key: key for key in value}
        elif isinstance(value, list):
            choices = {
                item["id"]: n
                for n, item in enumerate(value)
                if isinstance(item, dict) and "id" in item
            }
        if part not in choices:
            raise RodentError(
                f"In the override {shorten(name)}: {UnknownName('field or id', part, choices)}"
            )
        path, value = (*path, choices[part]), value[choices[part]]
    return path
