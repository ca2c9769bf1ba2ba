"""Keeps apart the objects that two people added under one id."""

from collections import defaultdict
from collections.abc import Iterator

from rodent.schemas.diagnostics import Path
from rodent.schemas.messages import JsonObject, Renamed
from rodent.validation.findings import (
    IN_AN_ARENA,
    KINDS,
    arena_of,
    id_of,
    objects_at,
    objects_of,
    unused_id,
    value_at,
)
from rodent.validation.structure.uses import uses_of_names

_Name = tuple[str | None, str]
"""An id, after that of its arena if it need only be unique there."""


def rename_what_both_added(
    base: JsonObject, mine: JsonObject, theirs: JsonObject
) -> Iterator[Renamed]:
    """Two people who each draw a wall both get `wall_1`, and both walls are wanted."""
    for kind in KINDS:
        old, own, other = (_named(side, kind) for side in (base, mine, theirs))
        taken, renamed = {name for _, name in (*old, *own, *other)}, {}
        # Found first, since the ids that they are traced by are about to change.
        uses = [use for use in uses_of_names(mine) if use.kind == kind]
        for key, found in own.items():
            if key not in old and other.get(key, found) != found:
                found[1]["id"] = renamed[key] = unused_id(key[1], taken)
                taken.add(renamed[key])
                yield Renamed(kind=kind, before=key[1], after=renamed[key])
        for use in uses:
            key = _arena_id(mine, use.within) if kind == "entry point" else None, use.name
            if key in renamed:
                value_at(mine, use.path[:-1])[use.path[-1]] = renamed[key]
    yield from _rename_pairs(base, mine, theirs)


def _arena_id(side: JsonObject, path: Path) -> str | None:
    """The first arena is the same one on every side, whatever its id."""
    arena = arena_of(path)
    return id_of(arena, value_at(side, arena)) if len(arena) > 1 else None


def _named(side: JsonObject, kind: str) -> dict[_Name, tuple[str | None, JsonObject]]:
    """Return the objects of a kind, each with the arena that holds it."""
    found = {}
    for path, item in objects_of(side, kind):
        if path != ("arena",) and (name := id_of(path, item)) is not None:
            home = _arena_id(side, path) if kind in IN_AN_ARENA else None
            found[home if kind == "entry point" else None, name] = home, item
    return found


def _rename_pairs(base: JsonObject, mine: JsonObject, theirs: JsonObject) -> Iterator[Renamed]:
    old, own, other = map(_pairs, (base, mine, theirs))
    taken = {*old, *own, *other}
    for pair, passages in own.items():
        if pair not in old and pair in other and _holders(passages) != _holders(other[pair]):
            taken.add(new := unused_id(pair, taken))
            for _, passage in passages:
                passage["pair"] = new
            yield Renamed(kind="pair", before=pair, after=new)


def _pairs(side: JsonObject) -> dict[str, list[tuple[str | None, JsonObject]]]:
    """Return the passages that have each pair id, with their triggers' ids."""
    found = defaultdict(list)
    for path, trigger in objects_of(side, "trigger"):
        for _, action in objects_at(side, (*path, "actions")):
            if isinstance(action.get("pair"), str):
                found[action["pair"]].append((id_of(path, trigger), action))
    return found


def _holders(passages: list[tuple[str | None, JsonObject]]) -> set[str | None]:
    return {trigger for trigger, _ in passages}
