"""Combines two people's edits of one document, value by value."""

from typing import Any

from rodent.schemas.differences import has_ids
from rodent.schemas.messages import Clash, JsonObject, Merge, Merged
from rodent_validation.renaming import follow_new_ids, rename_what_both_added

_ABSENT: Any = object()
_FORMS = ("rect", "circle", "polygon", "zone", "stay_s")
_LEFT_OUT_IF_EMPTY = ("arenas", "entry_points", "triggers", "readouts")


def merge(asked: Merge) -> Merged:
    clashes: list[Clash] = []
    keep_theirs = set(asked.keep_theirs)

    def combined(base: Any, mine: Any, theirs: Any, path: tuple[str, ...]) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        if path[-1] in _LEFT_OUT_IF_EMPTY and list in (type(mine), type(theirs)):
            base, mine, theirs = ([] if side is _ABSENT else side for side in (base, mine, theirs))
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

    follow_new_ids(asked.base, asked.mine, asked.theirs)
    renamed = list(rename_what_both_added(asked.base, asked.mine, asked.theirs))
    document = members(asked.base, asked.mine, asked.theirs, ())
    return Merged(document=document, clashes=clashes, renamed=renamed)


def _by_id(items: list[JsonObject]) -> JsonObject:
    return {item["id"]: item for item in items}


def _alike(mine: JsonObject, theirs: JsonObject) -> bool:
    """Fields of a circle and of a rectangle, or of a lamp and of a loudspeaker, do not mix."""
    return mine.get("type") == theirs.get("type") and all(
        bool(mine.get(form)) == bool(theirs.get(form)) for form in _FORMS
    )
