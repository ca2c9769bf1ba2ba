"""The places in a document, sound or not, where one object names another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rodent.schemas.base import type_named
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import arena_of, id_of, objects_at, objects_of, value_at

_ACTS_ON = {"door": "door", "source": "source", "passage": "arena"}
"""For a type of action, the field that names an object, which is also that object's kind."""
_LISTS_OF_NAMES = dict.fromkeys(("regions", "until", "against"), "region")
_LISTS_OF_NAMES |= dict.fromkeys(("of", "over"), "read-out")


class Use(NamedTuple):
    """A place where one object names another."""

    path: Path
    kind: str
    name: str
    user: str
    within: Path = ()
    """The arena that must hold what it names, or () for any."""


def uses_of_names(data: Any) -> Iterator[Use]:
    for path, kind, user, within in _places(data):
        if isinstance(name := value_at(data, path), str):
            yield Use(path, kind, name, user, within)


def _places(data: Any) -> Iterator[tuple[Path, str, str, Path]]:
    yield ("treatment", "chamber"), "region", "treatment", ()
    for path, _ in objects_of(data, "door"):
        yield (*path, "wall"), "wall", "door", arena_of(path)
    for path, bridge in objects_of(data, "bridge"):
        deck = bridge.get("deck")
        places = [(*path, "deck", n) for n in range(len(deck))] if isinstance(deck, list) else []
        places += [(*ramp, "region") for ramp, _ in objects_at(data, (*path, "ramps"))]
        yield from ((place, "region", "bridge", arena_of(path)) for place in places)
    for path, _ in objects_of(data, "source"):
        yield (*path, "arena"), "arena", "source", ()
    for path, readout in objects_of(data, "read-out"):
        for field, kind in _LISTS_OF_NAMES.items():
            names = readout.get(field)
            numbers = range(len(names)) if isinstance(names, list) else ()
            yield from (((*path, field, number), kind, "read-out", ()) for number in numbers)
    if triggers := objects_of(data, "trigger"):
        yield from _in_triggers(data, triggers)


def _in_triggers(
    data: Any, triggers: list[tuple[Path, dict[str, Any]]]
) -> Iterator[tuple[Path, str, str, Path]]:
    arenas, regions = (
        {id_of(path, item): arena_of(path) for path, item in reversed(objects_of(data, kind))}
        for kind in ("arena", "region")
    )

    def arena_at(path: Path, homes: dict[str | None, Path], otherwise: Path) -> Path:
        name = value_at(data, path)
        return homes.get(name, ()) if isinstance(name, str) else otherwise

    for path, _ in triggers:
        yield (*path, "region"), "region", "trigger", ()
        yield (*path, "zone", "arena"), "arena", "trigger", ()
        of_zone = arena_at((*path, "zone", "arena"), arenas, ("arena",))
        own = arena_at((*path, "region"), regions, of_zone)
        for place, action in objects_at(data, (*path, "actions")):
            if kind := _ACTS_ON.get(type_named(action) or ""):
                yield (*place, kind), kind, "trigger", ()
            if kind == "arena" and (target := arena_at((*place, "arena"), arenas, own)):
                yield (*place, "entry_point"), "entry point", "trigger", target
