"""What a check reports, before it is given its key and its place in the text."""

from collections.abc import Collection
from typing import Any, NamedTuple

from rodent.schemas.arena import Arena
from rodent.schemas.diagnostics import Category, Patch, Path, Severity, pointer_to

IN_AN_ARENA = {
    "region": "regions",
    "wall": "walls",
    "door": "doors",
    "bridge": "bridges",
    "entry point": "entry_points",
}
KINDS = {
    "arena": "arenas",
    **IN_AN_ARENA,
    "source": "stimuli",
    "trigger": "triggers",
    "read-out": "readouts",
}
"""The field that lists each kind of object with an id. A kind names none after it."""
MOST_SEARCHES = 50
"""Searching 2,000 walls is slow, so only this many faults get a repair that needs it."""


class Fix(NamedTuple):
    title: str
    safe: bool
    patch: Patch


class Finding(NamedTuple):
    path: Path
    message: str
    related: tuple[str, ...] = ()
    fix: Fix | None = None
    about: Path = ()
    """What its key is made from, if its path could change while it lasts."""


class Code(NamedTuple):
    """A kind of fault, with the words that the docs' table gives for it."""

    name: str
    severity: Severity
    category: Category
    when: str
    repair: str = ""


def put(path: Path, value: object) -> dict[str, Any]:
    """Return the operation that sets a field, whether or not the document spells it out."""
    return {"op": "add", "path": pointer_to(path), "value": value}


def replace(path: Path, value: object) -> dict[str, Any]:
    return {"op": "replace", "path": pointer_to(path), "value": value}


def remove(path: Path) -> dict[str, Any]:
    return {"op": "remove", "path": pointer_to(path)}


def rename(path: Path, name: str) -> dict[str, Any]:
    return {"op": "move", "from": pointer_to(path), "path": pointer_to((*path[:-1], name))}


def value_at(data: Any, path: Path) -> Any:
    """Return what a document holds at a path, or None if it has no such place."""
    for part in path:
        if isinstance(data, dict):
            data = data.get(part)
        elif isinstance(data, list) and isinstance(part, int) and part < len(data):
            data = data[part]
        else:
            return None
    return data


def objects_at(data: Any, path: Path) -> list[tuple[Path, dict[str, Any]]]:
    """Return the objects in a list of a document that may be malformed, each with its path."""
    items = value_at(data, path)
    numbered = enumerate(items) if isinstance(items, list) else ()
    return [((*path, number), item) for number, item in numbered if isinstance(item, dict)]


def lists_of(data: Any, kind: str) -> list[Path]:
    """Return where a document lists one kind of object, or could."""
    if kind not in IN_AN_ARENA:
        return [(KINDS[kind],)]
    arenas = [("arena",), *(path for path, _ in objects_at(data, ("arenas",)))]
    return [(*arena, KINDS[kind]) for arena in arenas]


def objects_of(data: Any, kind: str) -> list[tuple[Path, dict[str, Any]]]:
    """Return the objects of one kind, from every arena."""
    found = [entry for start in lists_of(data, kind) for entry in objects_at(data, start)]
    first = value_at(data, ("arena",))
    return [(("arena",), first), *found] if kind == "arena" and isinstance(first, dict) else found


def id_of(path: Path, item: dict[str, Any]) -> str | None:
    """Return an object's id if it can be read. An arena has one even if it gives none."""
    name = item.get("id", Arena.model_fields["id"].default if path == arena_of(path) else None)
    return name if isinstance(name, str) else None


def arena_of(path: Path) -> Path:
    """Return the path of the arena that a path lies in, or ()."""
    if path[:1] == ("arena",):
        return path[:1]
    return path[:2] if path[:1] == ("arenas",) and len(path) > 1 else ()


def object_of(path: Path) -> Path:
    """Return the path of the listed object, other than an arena, that a path lies in, or ()."""
    if path[:1] == ("triggers",) and path[2:3] == ("actions",) and len(path) > 3:
        return path[:4]
    depth = len(arena_of(path))
    lists = IN_AN_ARENA.values() if depth else ("stimuli", "triggers", "readouts")
    return path[: depth + 2] if len(path) > depth + 1 and path[depth] in lists else ()


def unused_id(stem: str, taken: Collection[str]) -> str:
    """Return `stem`, or `stem_2` and so on if that is taken."""
    name, number = stem[:90], 1
    while name in taken:
        number += 1
        name = f"{stem[:90]}_{number}"
    return name


def tidy(value: float) -> float:
    """Return a number as a person would type it: to a hundredth of a millimetre, 5 and not 5.0."""
    rounded = round(float(value), 3)
    return int(rounded) if rounded.is_integer() else rounded


def cm(length: float) -> str:
    return f"{round(length, 2) or round(length, 6):g} cm"
