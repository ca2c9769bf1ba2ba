"""Sets a document's faulty parts aside, to find the faults that they hide."""

import json
from collections import defaultdict
from typing import Any

from rodent.schemas import Document
from rodent.schemas.diagnostics import Path
from rodent.schemas.faults import Fault
from rodent.validation.findings import (
    IN_AN_ARENA,
    KINDS,
    arena_of,
    id_of,
    lists_of,
    object_of,
    objects_at,
    objects_of,
    value_at,
)
from rodent.validation.site import Site
from rodent.validation.structure.fields import meant_field, read_fields
from rodent.validation.structure.uses import uses_of_names
from rodent.validation.subject import Subject

_SECTIONS = ("rat", "simulation", "treatment")
# No rule reads these, so a fault in one leaves the rest of its object fit to be judged.
_UNREAD = {"label", "colour", "tags", "material", "covered", "height", "wall_material"}
_UNREAD |= {"wall_height", "heading", "eye_height", "max_speed", "max_turn_rate"}
_UNREAD |= {"seed", "dt", "entry_margin", "exposure_threshold", "dose", "unit", "bin_s"}
_FLOOR = ((), ("outline",), ("width",), ("depth",))


def whole_subject(document: Document, data: Any) -> Subject:
    """Return a document without structural faults, ready for the rules."""
    return _subject(document, data, _listed(data, set()), set())


def salvage(
    data: dict[str, Any], faults: list[Fault], bad_names: list[Path]
) -> tuple[list[Fault], Subject | None]:
    """Return the faults that were hidden and, if its first floor is known, the sound part."""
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
            and not (fault.path[-1] == "stay_s" and (*fault.path[:-1], "when") in doubtful)
        ]
        hidden += faults
    if any(("arena", *field) in doubtful for field in _FLOOR):
        return hidden, None

    paths = _listed(kept, _unsound(kept, data, doubtful))
    for start in sorted(paths, key=len, reverse=True):  # inner lists first, by the old numbers
        value_at(kept, start[:-1])[start[-1]] = [value_at(kept, path) for path in paths[start]]
    doubtful |= {s for s in paths.keys() - doubtful if len(paths[s]) < len(value_at(data, s) or ())}
    if any(path[0] == "rat" for path in doubtful):
        kept["rat"] = {"start": [0, 0]}
    document, last_faults = read_fields(kept)
    hidden += [fault._replace(path=_as_written(fault.path, paths)) for fault in last_faults]
    return hidden, _subject(document, data, paths, doubtful) if document else None


def _field_of(path: Path) -> Path:
    """Return the path of the field, of an object or a section, in which a fault lies."""
    holder = object_of(path) or arena_of(path) or (path[:1] if path[0] in _SECTIONS else ())
    return path[: len(holder) + 1]


def _doubts(fault: Fault, field: Path) -> set[Path]:
    """Return the field whose value a fault leaves unknown, if any rule reads it."""
    misspelt = fault.code == "unknown-field" and fault.path == field
    name = meant_field(fault) if misspelt else field[-1]
    return set() if name is None or name in _UNREAD else {(*field[:-1], name)}


def _unsound(kept: Any, data: Any, doubtful: set[Path]) -> set[Path]:
    """Return the objects that are faulty, stand in a faulty arena, or name such an object."""
    unsound = {object_of(path) for path in doubtful} - {()}
    first = id_of(("arena",), kept["arena"])
    for path, arena in objects_at(kept, ("arenas",)):
        is_faulty = any((*path, *field) in doubtful for field in (*_FLOOR, ("id",)))
        if is_faulty or id_of(path, arena) == first:
            unsound.add(path)
    uses = defaultdict(list)
    for use in uses_of_names(kept):
        uses[use.kind].append(use)
    for kind in KINDS:
        if kind == "entry point":  # a rule reports those that are missing
            continue
        there, gone = set(), set()
        for path, item in objects_of(data, kind):
            if path in unsound or arena_of(path) in unsound or (*path, "id") in doubtful:
                # An id that a removed object shares might stand for either.
                gone.add(id_of(path, item))
            elif value_at(kept, path) is not None:
                there |= {(id_of(path, item), within) for within in ((), arena_of(path))}
        lost = (u for u in uses[kind] if u.name in gone or (u.name, u.within) not in there)
        unsound |= {object_of(use.path) for use in lost} - {()}
    return unsound


def _listed(data: Any, unsound: set[Path]) -> dict[Path, list[Path]]:
    """Return the paths of the sound objects in each list."""
    starts = [start for kind in KINDS for start in lists_of(data, kind)]
    starts += [(*path, "actions") for path, _ in objects_of(data, "trigger")]
    return {s: [path for path, _ in objects_at(data, s) if path not in unsound] for s in starts}


def _as_written(path: Path, paths: dict[Path, list[Path]]) -> Path:
    """Undo the renumbering of an arena or a trigger."""
    is_renumbered = path[:1] in paths and len(path) > 1
    return (*paths[path[:1]][int(path[1])], *path[2:]) if is_renumbered else path


def _subject(
    document: Document, data: Any, paths: dict[Path, list[Path]], doubtful: set[Path]
) -> Subject:
    doubts = {str(path[0]) for path in doubtful} & set(_SECTIONS)
    doubts |= {"source"} if ("stimuli",) in doubtful else set()
    doubts |= {"arena"} if ("arenas",) in doubtful else set()
    doubts |= {"trigger" for path in doubtful if path[0] == "triggers"}
    doubts |= {"read-out" for path in doubtful if path[0] == "readouts"}
    sites = []
    for path, arena in zip([("arena",), *paths["arenas",]], document.every_arena, strict=True):
        own = {kind: paths[(*path, field)] for kind, field in IN_AN_ARENA.items()}
        lost = {kind for kind, field in IN_AN_ARENA.items() if (*path, field) in doubtful}
        sites.append(Site(document, data, arena, path, own, frozenset(doubts | lost)))
    return Subject(document, data, sites, paths, frozenset().union(*(s.doubts for s in sites)))
