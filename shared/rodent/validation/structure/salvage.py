"""Keeps the sound part of a faulty document, so that the rules can still judge that much."""

import copy
from typing import Any

from rodent.schemas import Document
from rodent.schemas.diagnostics import Path
from rodent.schemas.faults import Fault
from rodent.validation.findings import objects_at, value_at
from rodent.validation.structure.fields import meant_field, read_fields
from rodent.validation.structure.references import KINDS
from rodent.validation.subject import Subject

# A fault in one of these, or in a field that resembles none, cannot change where the rat can go.
_HARMLESS = {None, "label", "colour", "tags", "material", "covered", "height", "wall_material"}
_HARMLESS |= {"wall_height", "heading", "eye_height", "max_speed", "max_turn_rate"}
_STAND_IN_RAT = {"start": [0, 0]}


def salvage(data: Any, faults: list[Fault], bad_names: list[Path]) -> Subject | None:
    """Return what is left without the faulty parts, or None if the floor itself is in doubt."""
    if not isinstance(data, dict):
        return None
    kept = copy.deepcopy(data)
    unsound = {item for path in bad_names if (item := _item_of(path))}
    doubtful: set[Path] = set()
    for fault in faults:
        path, item = fault.path, _item_of(fault.path)
        depth = len(item) if item else 1 if path[0] in ("arena", "rat") and len(path) > 1 else 0
        field = path[depth] if len(path) > depth else ""
        if fault.code == "unknown-field" and len(path) == depth + 1:
            field = meant_field(fault)  # type: ignore[assignment]
        if field not in _HARMLESS:
            (unsound if item else doubtful).add(item or (*path[:depth], field))
        if len(path) > depth and isinstance(holder := value_at(kept, path[:depth]), dict):
            holder.pop(path[depth], None)
    if doubtful & {("arena", "outline"), ("arena", "width"), ("arena", "depth")}:
        return None

    has_rat = not any(path[0] == "rat" for path in doubtful)
    if not has_rat:
        kept["rat"] = _STAND_IN_RAT
    paths = _drop(kept, unsound)
    document, _ = read_fields(kept)
    if document is None:
        return None
    dropped = len(_objects_in_arena(data)) != len(_objects_in_arena(kept))
    whole = has_rat and not dropped and not any(path[0] == "arena" for path in doubtful)
    return Subject(
        document, data, paths, whole=whole, has_rat=has_rat, timed=("simulation",) not in doubtful
    )


def _objects_in_arena(data: Any) -> list[Any]:
    lists = (value_at(data, path) for path in KINDS.values() if path[0] == "arena")
    return [item for items in lists if isinstance(items, list) for item in items]


def _item_of(path: Path) -> Path | None:
    """Return the path of the wall, door, region, bridge or source that a path lies in."""
    for start in KINDS.values():
        if path[: len(start)] == start and len(path) > len(start):
            return path[: len(start) + 1]
    return None


def _drop(data: Any, unsound: set[Path]) -> dict[str, list[Path]]:
    """Remove unsound objects, and those that lean on one. Return where the others were."""
    paths: dict[str, list[Path]] = {}
    ids: dict[str, set[str]] = {}
    for kind, start in KINDS.items():
        items = [(path, item) for path, item in objects_at(data, start) if path not in unsound]
        if kind == "door":
            items = [(path, door) for path, door in items if door["wall"] in ids["wall"]]
        if kind == "bridge":
            items = [(path, b) for path, b in items if ids["region"] >= _regions_of(b)]
        paths[kind], ids[kind] = [path for path, _ in items], {item["id"] for _, item in items}
        if isinstance(holder := value_at(data, start[:-1]), dict):
            holder[start[-1]] = [item for _, item in items]
    return paths


def _regions_of(bridge: dict[str, Any]) -> set[str]:
    return {*bridge["deck"], *(ramp["region"] for ramp in bridge.get("ramps", ()))}


def whole_subject(document: Document, data: Any) -> Subject:
    """Return a document without structural faults, ready for the rules."""
    paths = {kind: [path for path, _ in objects_at(data, start)] for kind, start in KINDS.items()}
    return Subject(document, data, paths)
