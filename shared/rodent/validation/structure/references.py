"""Ids that are used twice, and names that stand for nothing."""

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from rodent.errors import nearest_name, shorten, suggest
from rodent.geometry import Box
from rodent.geometry.solids import wall_box
from rodent.schemas import Arena, Door, Wall
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import (
    KINDS,
    Code,
    Finding,
    Fix,
    objects_at,
    put,
    replace,
    unused_id,
    value_at,
)
from rodent.validation.rules.door_off_wall import FURTHEST_CM, distance_from_wall, snapped
from rodent.validation.structure import codes
from rodent.validation.structure.spelling import is_slip

MOST_SEARCHES = 50
"""Searching 2,000 walls is slow, so only this many faults get a repair that needs it."""
_PLACING = {"id", "start", "end", "thickness", "wall", "position", "width"}
_Placed = TypeVar("_Placed", Wall, Door)


class Use(NamedTuple):
    """A place where one object names another."""

    path: Path
    kind: str
    name: str
    user: str


def check_references(data: Any) -> Iterator[tuple[Code, Finding]]:
    names = _Names(data)
    for kind in KINDS:
        yield from ((codes.DUPLICATE_ID, found) for found in names.duplicates(kind))
    # Where an id cannot be read, any name might be that one.
    listed = {kind for kind in ("wall", "region") if _all_ids_read(data, KINDS[kind])}
    for use in names.uses:
        if use.kind in listed and use.name not in names.ids[use.kind]:
            yield codes.UNKNOWN_REFERENCE, names.unknown(use)


def _all_ids_read(data: Any, path: Path) -> bool:
    arena, field = value_at(data, path[:-1]), str(path[-1])
    if not isinstance(arena, dict):
        return False
    if field not in arena:
        return not nearest_name(field, arena.keys() - Arena.model_fields.keys())
    return isinstance(arena[field], list) and all(
        isinstance(value_at(item, ("id",)), str) for item in arena[field]
    )


def uses_of_names(data: Any) -> Iterator[Use]:
    places: list[tuple[Path, str, str]] = [(("treatment", "chamber"), "region", "treatment")]
    places += [((*path, "wall"), "wall", "door") for path, _ in objects_at(data, KINDS["door"])]
    for path, bridge in objects_at(data, KINDS["bridge"]):
        if isinstance(deck := bridge.get("deck"), list):
            places += [((*path, "deck", n), "region", "bridge") for n in range(len(deck))]
        ramps = objects_at(data, (*path, "ramps"))
        places += [((*ramp, "region"), "region", "bridge") for ramp, _ in ramps]
    for path, kind, user in places:
        if isinstance(name := value_at(data, path), str):
            yield Use(path, kind, name, user)


def _placed(model: type[_Placed], data: Any, kind: str) -> Iterator[tuple[Path, _Placed]]:
    """Yield the walls or doors whose place is clear, whatever else is wrong with them."""
    fields = _PLACING & model.model_fields.keys()
    for path, item in objects_at(data, KINDS[kind]):
        try:
            yield path, model.model_validate({name: item[name] for name in fields & item.keys()})
        except ValueError:
            continue


class _Names:
    def __init__(self, data: Any) -> None:
        self.data, self.uses, self._searches = data, list(uses_of_names(data)), 0
        self.ids: dict[str, dict[str, list[Path]]] = {kind: {} for kind in KINDS}
        for kind, start in KINDS.items():
            for path, item in objects_at(data, start):
                if isinstance(item.get("id"), str):
                    self.ids[kind].setdefault(item["id"], []).append(path)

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
        taken, used = set(self.ids[kind]), {use.name for use in self.uses if use.kind == kind}
        for name, (first, *others) in self.ids[kind].items():
            for path in others:
                taken.add(new := unused_id(name, taken))
                patch, title = [put((*path, "id"), new)], f"Rename it to '{new}'"
                fix: Fix | None
                if not re.fullmatch(r"[A-Za-z0-9_-]+", new):
                    fix = None
                elif name not in used:
                    fix = Fix(title, True, patch)
                elif kind == "region":  # either of the two may have been meant
                    fix = Fix(title, False, patch)
                elif {path, first} <= self.walls.keys() and self._may_search():
                    patch += [put((*door, "wall"), new) for door in self._on(path, first, name)]
                    fix = Fix(title, True, patch)
                else:
                    fix = None
                message = f"Another {kind} already has the id {shorten(name)}. Rename this one."
                yield Finding((*path, "id"), message, (name,), fix)

    def _on(self, wall: Path, namesake: Path, name: str) -> Iterator[Path]:
        """Yield the doors of that name's walls which are nearer this one than its namesake."""
        for path, door in self.doors.items():
            if door.wall == name:
                here, there = (distance_from_wall(self.walls[w], door) for w in (wall, namesake))
                if here < there:
                    yield path

    def unknown(self, use: Use) -> Finding:
        owner = value_at(self.data, (*use.path[:3], "id"))
        related = (owner, use.name) if isinstance(owner, str) else (use.name,)
        user = f"{use.user} {shorten(owner)}" if isinstance(owner, str) else use.user
        message = f"The {user} names the {use.kind} {shorten(use.name)}, which does not exist."
        if not self._may_search():
            return Finding(use.path, message, related)
        door = self.doors.get(use.path[:-1])
        fix = self._rewall(use.path, door) if door else self._nearest(use)
        known = self.ids[use.kind]
        offer = f"Did you mean '{fix.patch[0]['value']}'?" if fix else suggest(use.name, known)
        return Finding(use.path, f"{message} {offer}", related, fix)

    def _nearest(self, use: Use) -> Fix | None:
        slips = [name for name in self.ids[use.kind] if is_slip(use.name, name)]
        name = nearest_name(use.name, slips or self.ids[use.kind])
        return Fix(f"Use '{name}'", len(slips) == 1, [replace(use.path, name)]) if name else None

    def _rewall(self, path: Path, door: Door) -> Fix | None:
        """Name the wall under a door or, failing that, move the door to the nearest name."""
        boxes = {name: self.walls.get(paths[0]) for name, paths in self.ids["wall"].items()}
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
