"""What a check reports, before it is given its key and its place in the text."""

from collections.abc import Collection
from typing import Any, NamedTuple

from rodent.schemas.diagnostics import Category, Patch, Path, Severity, pointer_to

KINDS: dict[str, Path] = {
    "region": ("arena", "regions"),
    "wall": ("arena", "walls"),
    "door": ("arena", "doors"),
    "bridge": ("arena", "bridges"),
    "source": ("stimuli",),
}
"""Where each kind of object with an id is listed."""


class Fix(NamedTuple):
    title: str
    safe: bool
    patch: Patch


class Finding(NamedTuple):
    path: Path
    message: str
    related: tuple[str, ...] = ()
    fix: Fix | None = None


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


def object_of(path: Path) -> Path:
    """Return the path of the region, wall, door, bridge or source that a path lies in, or ()."""
    for start in KINDS.values():
        if path[: len(start)] == start and len(path) > len(start):
            return path[: len(start) + 1]
    return ()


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
