"""Combines two people's edits of one document, value by value."""

from collections.abc import Iterator
from typing import Any

from rodent.schemas.differences import has_ids
from rodent.schemas.messages import Clash, JsonObject, Merge, Merged, Renamed
from rodent.validation.findings import KINDS, objects_at, unused_id, value_at
from rodent.validation.structure.references import uses_of_names

_ABSENT: Any = object()
_SHAPES = ("rect", "circle", "polygon")


def merge(asked: Merge) -> Merged:
    clashes: list[Clash] = []
    keep_theirs = set(asked.keep_theirs)

    def combined(base: Any, mine: Any, theirs: Any, path: tuple[str, ...]) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        if all(has_ids(side) for side in (base, mine, theirs)):
            return list(members(_by_id(base), _by_id(mine), _by_id(theirs), path).values())
        if all(isinstance(side, dict) for side in (base, mine, theirs)) and _alike(mine, theirs):
            return members(base, mine, theirs, path)
        name = ".".join(path)
        shown = [None if side is _ABSENT else side for side in (mine, theirs)]
        clashes.append(Clash(path=name, mine=shown[0], theirs=shown[1]))
        return theirs if name in keep_theirs else mine

    def members(base: Any, mine: Any, theirs: Any, path: tuple[str, ...]) -> JsonObject:
        reordered = [key for key in mine if key in base] != [key for key in base if key in mine]
        values = {
            key: combined(
                base.get(key, _ABSENT),
                mine.get(key, _ABSENT),
                theirs.get(key, _ABSENT),
                (*path, str(key)),
            )
            for key in (mine | theirs if reordered else theirs | mine)
        }
        return {key: value for key, value in values.items() if value is not _ABSENT}

    renamed = list(_rename_what_both_added(asked.base, asked.mine, asked.theirs))
    document = members(asked.base, asked.mine, asked.theirs, ())
    return Merged(document=document, clashes=clashes, renamed=renamed)


def _by_id(items: list[JsonObject]) -> JsonObject:
    return {item["id"]: item for item in items}


def _alike(mine: JsonObject, theirs: JsonObject) -> bool:
    """Fields of a circle and of a rectangle, or of a lamp and of a loudspeaker, do not mix."""
    return mine.get("type") == theirs.get("type") and all(
        bool(mine.get(shape)) == bool(theirs.get(shape)) for shape in _SHAPES
    )


def _rename_what_both_added(
    base: JsonObject, mine: JsonObject, theirs: JsonObject
) -> Iterator[Renamed]:
    """Two people who each draw a wall both get `wall_1`, and both walls are wanted."""
    for kind, place in KINDS.items():
        old, own, other = (
            {
                item["id"]: item
                for _, item in objects_at(side, place)
                if isinstance(item.get("id"), str)
            }
            for side in (base, mine, theirs)
        )
        taken, renamed = {*old, *own, *other}, {}
        for name, item in own.items():
            if name not in old and other.get(name, item) != item:
                item["id"] = renamed[name] = unused_id(name, taken)
                taken.add(renamed[name])
                yield Renamed(kind=kind, before=name, after=renamed[name])
        for use in uses_of_names(mine):
            if use.kind == kind and use.name in renamed:
                value_at(mine, use.path[:-1])[use.path[-1]] = renamed[use.name]
