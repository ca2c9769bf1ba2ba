"""Overrides by id, such as {"stimuli.lamp.intensity": 300}, which last when lists are reordered."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from rodent.errors import RodentError, UnknownName, shorten
from rodent.schemas import Arena, Document
from rodent.schemas.base import Model
from rodent.schemas.controller import Controller
from rodent.schemas.diagnostics import Patch, Path
from rodent.schemas.document import SimulationSettings, Treatment
from rodent.schemas.stimuli import Sound
from rodent.validation.edits import Edit, EditBus
from rodent.validation.findings import (
    IN_AN_ARENA,
    arena_of,
    id_of,
    object_of,
    objects_at,
    objects_of,
    put,
    replace,
    value_at,
)

_ANYWHERE = {field: kind for kind, field in IN_AN_ARENA.items()} | {"arenas": "arena"}
"""The lists whose objects are found by id, whichever arena holds them."""
_SECTIONS: dict[Path, type[Model]] = {
    (): Document,
    ("simulation",): SimulationSettings,
    ("controller",): Controller,
    ("treatment",): Treatment,
}


def overrides_to_patch(document: dict[str, Any], overrides: Mapping[str, object]) -> Patch:
    """Return the JSON Patch that they stand for in a document whose defaults are filled in."""
    paths = {name: _find(document, name) for name in overrides}
    ordered = sorted(paths.values(), key=lambda path: list(map(str, path)))
    if any(later[: len(path)] == path for path, later in pairwise(ordered)):
        raise RodentError("One override lies within another. Keep one of them.")
    return [
        (put if paths[name][-1] in _unwritten(paths[name][:-1]) else replace)(paths[name], value)
        for name, value in overrides.items()
    ]


def overridden(document: dict[str, Any], overrides: Mapping[str, object]) -> Any:
    """Return a copy with the overrides made. It is not checked."""
    return (
        EditBus(document).dry_run(Edit("variant", overrides_to_patch(document, overrides))).document
    )


def _unwritten(holder: Path) -> tuple[str, ...]:
    """Return the fields that even a filled-in document may leave out of an object."""
    model: type[Model] | None = _SECTIONS.get(holder)
    if holder and holder == arena_of(holder):
        model = Arena
    elif holder[:1] == ("stimuli",) and holder == object_of(holder):
        model = Sound  # as for any type of source
    fields = model.model_fields.items() if model else ()
    return tuple(name for name, field in fields if field.exclude_if)


def _find(document: dict[str, Any], name: str) -> Path:
    first, *rest = name.split(".")
    if rest and first in _ANYWHERE:
        path = _choose(name, rest.pop(0), _by_id(objects_of(document, _ANYWHERE[first])))
    else:
        path, rest = ("arena",) if first in IN_AN_ARENA.values() else (), [first, *rest]
    for part in rest:
        value = value_at(document, path)
        if isinstance(value, dict):
            choices = [(key, (*path, key)) for key in dict.fromkeys((*value, *_unwritten(path)))]
        else:
            choices = _by_id(objects_at(document, path))
        path = _choose(name, part, choices)
    return path


def _by_id(objects: list[tuple[Path, dict[str, Any]]]) -> list[tuple[str, Path]]:
    return [(name, path) for path, item in objects if (name := id_of(path, item))]


def _choose(name: str, part: str, choices: list[tuple[str, Path]]) -> Path:
    found = [path for choice, path in choices if choice == part]
    if not found:
        unknown = UnknownName("field or id", part, dict(choices))
        raise RodentError(f"In the override {shorten(name)}: {unknown}")
    if len(found) > 1:
        raise RodentError(
            f"In the override {shorten(name)}: several arenas have {shorten(part)}. Say which, "
            "by beginning with arenas.<its id>."
        )
    return found[0]
