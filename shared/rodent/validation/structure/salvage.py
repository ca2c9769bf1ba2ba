"""Sets a document's faulty parts aside, to find the faults that they hide."""

import json
from typing import Any

from rodent.schemas import Document
from rodent.schemas.diagnostics import Path
from rodent.schemas.faults import Fault
from rodent.validation.findings import KINDS, object_of, objects_at, value_at
from rodent.validation.structure.fields import meant_field, read_fields
from rodent.validation.subject import Subject

_SECTIONS = ("arena", "rat", "simulation", "treatment")
# No rule reads these, so a fault in one leaves the rest of its object fit to be judged.
_UNREAD = {"label", "colour", "tags", "material", "covered", "height", "wall_material"}
_UNREAD |= {"wall_height", "heading", "eye_height", "max_speed", "max_turn_rate"}
_UNREAD |= {"seed", "dt", "entry_margin", "exposure_threshold", "dose", "unit"}
_FLOOR = {("arena",), ("arena", "outline"), ("arena", "width"), ("arena", "depth")}


def whole_subject(document: Document, data: Any) -> Subject:
    """Return a document without structural faults, ready for the rules."""
    paths = {kind: [path for path, _ in objects_at(data, start)] for kind, start in KINDS.items()}
    return Subject(document, data, paths)


def salvage(
    data: dict[str, Any], faults: list[Fault], bad_names: list[Path]
) -> tuple[list[Fault], Subject | None]:
    """Return the faults that were hidden and, if its floor is known, the sound part."""
    kept = json.loads(json.dumps(data))
    doubtful, removed, hidden = set(bad_names), set[Path](), list[Fault]()
    # The schema judges an object as a whole only once each of its fields has passed.
    while faults:
        for fault in faults:
            field = _field_of(fault.path)
            removed.add(field)
            doubtful |= _doubts(fault, field)
            if isinstance(key := field[-1], str):
                value_at(kept, field[:-1]).pop(key, None)
        unsound = {object_of(path) for path in doubtful}
        faults = [
            fault
            for fault in read_fields(kept)[1]
            if _field_of(fault.path) not in removed
            and not (fault.code == "missing-field" and fault.path in unsound)
        ]
        hidden += faults
    if doubtful & _FLOOR:
        return hidden, None

    paths = _keep_sound(kept, data, {object_of(path) for path in doubtful})
    doubts = {str(path[0]) for path in doubtful} & {"rat", "simulation", "treatment"}
    for kind, start in KINDS.items():
        if start in doubtful or len(paths[kind]) < len(value_at(data, start) or ()):
            doubts.add(kind)
    if "rat" in doubts:
        kept["rat"] = {"start": [0, 0]}
    document, outline_faults = read_fields(kept)
    subject = Subject(document, data, paths, frozenset(doubts)) if document else None
    return hidden + outline_faults, subject


def _field_of(path: Path) -> Path:
    """Return the path of the field, of an object or a section, in which a fault lies."""
    holder = object_of(path) or (path[:1] if path[0] in _SECTIONS else ())
    return path[: len(holder) + 1]


def _doubts(fault: Fault, field: Path) -> set[Path]:
    """Return the field whose value a fault leaves unknown, if any rule reads it."""
    misspelt = fault.code == "unknown-field" and fault.path == field
    name = meant_field(fault) if misspelt else field[-1]
    return set() if name is None or name in _UNREAD else {(*field[:-1], name)}


def _keep_sound(kept: Any, data: Any, unsound: set[Path]) -> dict[str, list[Path]]:
    """Remove unsound objects, and those that name one. Return where the others were."""
    paths: dict[str, list[Path]] = {}
    usable: dict[str, set[str]] = {}
    for kind, start in KINDS.items():
        items = {path: item for path, item in objects_at(kept, start) if path not in unsound}
        if kind == "door":
            items = {p: door for p, door in items.items() if door["wall"] in usable["wall"]}
        if kind == "bridge":
            items = {p: b for p, b in items.items() if _regions_of(b) <= usable["region"]}
        # An id that a removed object shares might stand for either.
        gone = {str(item.get("id")) for path, item in objects_at(data, start) if path not in items}
        paths[kind], usable[kind] = list(items), {item["id"] for item in items.values()} - gone
        value_at(kept, start[:-1])[start[-1]] = list(items.values())
    return paths


def _regions_of(bridge: dict[str, Any]) -> set[str]:
    return {*bridge["deck"], *(ramp["region"] for ramp in bridge.get("ramps", ()))}
