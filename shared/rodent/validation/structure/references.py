"""Ids that are used twice, and names that stand for nothing."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

from rodent.errors import nearest_name, shorten, suggest
from rodent.geometry import Box
from rodent.geometry.solids import wall_box
from rodent.schemas import Arena, Document, Door, Wall
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import (
    IN_AN_ARENA,
    KINDS,
    MOST_SEARCHES,
    Code,
    Finding,
    Fix,
    arena_of,
    id_of,
    lists_of,
    objects_of,
    put,
    replace,
    unused_id,
    value_at,
)
from rodent.validation.rules.door_off_wall import FURTHEST_CM, distance_from_wall, snapped
from rodent.validation.structure import codes
from rodent.validation.structure.spelling import is_slip
from rodent.validation.structure.uses import Use, uses_of_names

_PLACING = {"id", "start", "end", "thickness", "wall", "position", "width"}
_Placed = TypeVar("_Placed", Wall, Door)


def check_references(data: Any) -> Iterator[tuple[Code, Finding]]:
    names = _Names(data)
    for kind in KINDS:
        yield from ((codes.DUPLICATE_ID, found) for found in names.duplicates(kind))
    # Where an id cannot be read, any name might be that one.
    all_read = functools.cache(functools.partial(_all_ids_read, data))
    for use in names.uses:
        # An entry point that is missing has a rule of its own, which can find room for it.
        is_known = use.kind == "entry point" or use.name in names.known(use.kind, use.within)
        if not is_known and all_read(use.kind, use.within):
            yield codes.UNKNOWN_REFERENCE, names.unknown(use)


def _all_ids_read(data: Any, kind: str, within: Path) -> bool:
    lists = [(*within, KINDS[kind])] if within else lists_of(data, kind)
    lists += [("arenas",)] if kind in IN_AN_ARENA and not within else []
    arenas = objects_of(data, "arena") if kind == "arena" else []
    if arenas and (arenas[0][0] != ("arena",) or any(_lacks("id", a, Arena) for _, a in arenas)):
        return False
    return all(id_of(*arena) for arena in arenas) and all(_is_read(data, path) for path in lists)


def _is_read(data: Any, path: Path) -> bool:
    holder, field = value_at(data, path[:-1]), str(path[-1])
    if not isinstance(holder, dict) or _lacks(field, holder, Arena if path[:-1] else Document):
        return False
    items = holder.get(field, [])
    return isinstance(items, list) and all(
        isinstance(item, dict) and id_of((*path, number), item) is not None
        for number, item in enumerate(items)
    )


def _lacks(field: str, holder: dict[str, Any], model: type[Arena | Document]) -> bool:
    """Whether a field is absent only because it is misspelt."""
    unknown = holder.keys() - model.model_fields.keys()
    return field not in holder and nearest_name(field, unknown) is not None


def _placed(model: type[_Placed], data: Any, kind: str) -> Iterator[tuple[Path, _Placed]]:
    """Yield the walls or doors whose place is clear, whatever else is wrong with them."""
    fields = _PLACING & model.model_fields.keys()
    for path, item in objects_of(data, kind):
        try:
            yield path, model.model_validate({name: item[name] for name in fields & item.keys()})
        except ValueError:
            continue


class _Names:
    def __init__(self, data: Any) -> None:
        self.data, self.uses, self._searches = data, list(uses_of_names(data)), 0
        self.ids: dict[str, dict[str, list[Path]]] = {kind: {} for kind in KINDS}
        for kind in KINDS:
            for path, item in objects_of(data, kind):
                if (name := id_of(path, item)) is not None:
                    self.ids[kind].setdefault(name, []).append(path)
        self.known = functools.cache(self._known)

    def _known(self, kind: str, within: Path) -> dict[str, list[Path]]:
        """Return the objects of a kind by id: those in one arena, or for () all."""
        if not within:
            return self.ids[kind]
        found = ((n, [p for p in ps if arena_of(p) == within]) for n, ps in self.ids[kind].items())
        return {name: paths for name, paths in found if paths}

    @functools.cached_property
    def walls(self) -> dict[Path, Box]:
        return {path: wall_box(wall) for path, wall in _placed(Wall, self.data, "wall")}

    @functools.cached_property
    def doors(self) -> dict[Path, Door]:
        return dict(_placed(Door, self.data, "door"))

    def _may_search(self) -> bool:
        self._searches += 1
        return self._searches <= MOST_SEARCHES

    def duplicates(self, kind: str) -> Iterator[Finding]:
        taken, uses = set(self.ids[kind]), defaultdict(list)
        for use in self.uses:
            if use.kind == kind:
                uses[use.name].append(use)
        for name, (first, *others) in self.ids[kind].items():
            for path in others:
                if kind == "entry point" and self.known(kind, arena_of(path))[name][0] == path:
                    continue  # its id need only be unique in its arena
                taken.add(new := unused_id(name, taken))
                message = f"Another {kind} already has the id {shorten(name)}. Rename this one."
                if kind in IN_AN_ARENA and kind != "entry point" and first[:-1] != path[:-1]:
                    message += " The ids are shared by all arenas."
                fix = self._rename(kind, path, name, new, uses[name])
                yield Finding((*path, "id"), message, (name,), fix)

    def _rename(self, kind: str, path: Path, name: str, new: str, uses: list[Use]) -> Fix | None:
        if not re.fullmatch(r"[A-Za-z0-9_-]+", new):
            return None
        patch, title, arena = [put((*path, "id"), new)], f"Rename it to '{new}'", arena_of(path)
        local = [use for use in uses if use.within and use.within == arena]
        # What may name an object of any arena could mean either of the two.
        is_clear = all(use.within for use in uses)
        if not local:
            return Fix(title, is_clear, patch)
        first, *others = self.known(kind, arena)[name]
        if not others:
            return Fix(title, is_clear, patch + [replace(use.path, new) for use in local])
        if path == first:  # its turn comes once its own arena has no other
            return None
        if kind != "wall":
            return Fix(title, False, patch)
        if {path, first} <= self.walls.keys() and self._may_search():
            patch += [put((*door, "wall"), new) for door in self._on(path, first, name)]
            return Fix(title, True, patch)
        return None

    def _on(self, wall: Path, namesake: Path, name: str) -> Iterator[Path]:
        """Yield the doors of that name's walls which are nearer this one than its namesake."""
        for path, door in self.doors.items():
            if door.wall == name and arena_of(path) == arena_of(wall):
                here, there = (distance_from_wall(self.walls[w], door) for w in (wall, namesake))
                if here < there:
                    yield path

    def unknown(self, use: Use) -> Finding:
        owner = value_at(self.data, (*use.path[: len(arena_of(use.path)) + 2], "id"))
        related = (owner, use.name) if isinstance(owner, str) else (use.name,)
        user = f"{use.user} {shorten(owner)}" if isinstance(owner, str) else use.user
        trouble = "is in another arena" if use.name in self.ids[use.kind] else "does not exist"
        message = f"The {user} names the {use.kind} {shorten(use.name)}, which {trouble}."
        if not self._may_search():
            return Finding(use.path, message, related)
        door = self.doors.get(use.path[:-1])
        fix = self._rewall(use.path, door) if door else self._nearest(use)
        known = self.known(use.kind, use.within)
        offer = f"Did you mean '{fix.patch[0]['value']}'?" if fix else suggest(use.name, known)
        return Finding(use.path, f"{message} {offer}", related, fix)

    def _nearest(self, use: Use) -> Fix | None:
        known = self.known(use.kind, use.within)
        slips = [name for name in known if is_slip(use.name, name)]
        name = nearest_name(use.name, slips or known)
        return Fix(f"Use '{name}'", len(slips) == 1, [replace(use.path, name)]) if name else None

    def _rewall(self, path: Path, door: Door) -> Fix | None:
        """Name the wall under a door or, failing that, move the door to the nearest name."""
        walls = self.known("wall", arena_of(path))
        boxes = {name: self.walls.get(paths[0]) for name, paths in walls.items()}
        fitting = {n: box for n, box in boxes.items() if box and 2 * box.half_length >= door.width}
        gaps = {name: distance_from_wall(box, door) for name, box in fitting.items()}
        if under := [name for name in gaps if gaps[name] <= FURTHEST_CM]:
            name = nearest_name(door.wall, under) or min(under, key=gaps.__getitem__)
            safe = len(under) == 1 or [n for n in under if is_slip(door.wall, n)] == [name]
            return Fix(f"Use '{name}', the wall under it", safe, [put(path, name)])
        if alike := nearest_name(door.wall, fitting):
            moved = put((*path[:-1], "position"), snapped(fitting[alike], door))
            return Fix(f"Move it onto '{alike}'", False, [put(path, alike), moved])
        return None
