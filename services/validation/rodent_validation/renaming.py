"""Brings the ids of two people's edits into line, before the edits are combined."""

import json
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
_Named = dict[_Name, tuple[str | None, JsonObject]]


def follow_new_ids(base: JsonObject, mine: JsonObject, theirs: JsonObject) -> None:
    """Make one side's change of an id in the other two, so that their edits still name it."""
    for kind in KINDS:
        for one, other in ((mine, theirs), (theirs, mine)):
            old, own, kept = (_named(side, kind) for side in (base, one, other))
            gone = _by_content({key: old[key] for key in old.keys() - own.keys()})
            come = _by_content({key: own[key] for key in own.keys() - old.keys()})
            new_ids = {
                before: after[1]
                for content, (before, *alike) in gone.items()
                for after in come.get(content, ())
                if not (alike or come[content][1:]) and before in kept and after not in kept
            }
            for side in (base, other):
                _rename(side, kind, new_ids)


def _by_content(named: _Named) -> dict[str, list[_Name]]:
    found = defaultdict(list)
    for key, (home, item) in named.items():
        text = json.dumps([home, item | {"id": "", "label": ""}], sort_keys=True)
        found[repr(json.loads(text, parse_int=float))].append(key)  # a browser writes 5.0 as 5
    return found


def rename_what_both_added(
    base: JsonObject, mine: JsonObject, theirs: JsonObject
) -> Iterator[Renamed]:
    """Two people who each draw a wall both get `wall_1`, and both walls are wanted."""
    for kind in KINDS:
        # Twice for read-outs: two ratios may differ only once their terms have been renamed.
        for _ in range(2 if kind == "read-out" else 1):
            old, own, other = (_named(side, kind) for side in (base, mine, theirs))
            taken, new_ids = {name for _, name in (*old, *own, *other)}, {}
            for key, found in own.items():
                if key not in old and other.get(key, found) != found:
                    new_ids[key] = unused_id(key[1], taken)
                    taken.add(new_ids[key])
                    yield Renamed(kind=kind, before=key[1], after=new_ids[key])
            _rename(mine, kind, new_ids)
    yield from _rename_pairs(base, mine, theirs)


def _rename(side: JsonObject, kind: str, new_ids: dict[_Name, str]) -> None:
    if not new_ids:
        return
    # Found first, since the ids that they are traced by are about to change.
    uses, named = [use for use in uses_of_names(side) if use.kind == kind], _named(side, kind)
    for key, name in new_ids.items():
        named[key][1]["id"] = name
    for use in uses:
        key = _arena_id(side, use.within) if kind == "entry point" else None, use.name
        if key in new_ids:
            value_at(side, use.path[:-1])[use.path[-1]] = new_ids[key]


def _arena_id(side: JsonObject, path: Path) -> str | None:
    """The first arena is the same one on every side, whatever its id."""
    arena = arena_of(path)
    return id_of(arena, value_at(side, arena)) if len(arena) > 1 else None


def _named(side: JsonObject, kind: str) -> _Named:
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
