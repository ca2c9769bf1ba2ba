"""Ids that are used twice, and names that stand for nothing."""

import functools
from collections.abc import Iterator
from typing import Any

from rodent.errors import nearest_name, shorten, suggest
from rodent.geometry.solids import wall_box
from rodent.schemas import Door, Wall
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import (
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

NEARLY_ALIKE = 0.75
"""Names this alike are taken for a slip of the finger, and mended without asking."""
MOST_SUGGESTIONS = 50

KINDS = {
    "region": ("arena", "regions"),
    "wall": ("arena", "walls"),
    "door": ("arena", "doors"),
    "bridge": ("arena", "bridges"),
    "source": ("stimuli",),
}


def check_references(data: Any) -> Iterator[tuple[Code, Finding]]:
    names = _Names(data)
    for kind in KINDS:
        yield from ((codes.DUPLICATE_ID, found) for found in names.duplicates(kind))
    # Finding the nearest of 2,000 names is slow, so only the first faults get an offer.
    for number, (path, kind, owner) in enumerate(names.unknown()):
        given = value_at(data, path)
        message = f"{owner} names the {kind} {shorten(given)}, which does not exist."
        fix = None
        if number < MOST_SUGGESTIONS:
            fix = names.rewall(path) if kind == "wall" else names.nearest(path, kind)
            offer = fix and f"Did you mean '{fix.patch[0]['value']}'?"
            message += f" {offer or suggest(given, names.ids[kind])}"
        holder = value_at(data, (*path[:3], "id"))
        related = (holder, given) if isinstance(holder, str) else (given,)
        yield codes.UNKNOWN_REFERENCE, Finding(path, message, related, fix)


def _sound(model: Any, item: dict[str, Any]) -> Any:
    """Return an object if its known fields are valid, and None otherwise."""
    try:
        return model.model_validate({k: v for k, v in item.items() if k in model.model_fields})
    except ValueError:
        return None


class _Names:
    def __init__(self, data: Any) -> None:
        self.data = data
        self.items = {kind: objects_at(data, path) for kind, path in KINDS.items()}
        self.ids = {
            kind: {item["id"]: None for _, item in items if isinstance(item.get("id"), str)}
            for kind, items in self.items.items()
        }

    @functools.cached_property
    def walls(self) -> dict[Path, Wall]:
        return {path: wall for path, item in self.items["wall"] if (wall := _sound(Wall, item))}

    def duplicates(self, kind: str) -> Iterator[Finding]:
        first: dict[str, Path] = {}
        taken = set(self.ids[kind])
        for path, item in self.items[kind]:
            name = item.get("id")
            if isinstance(name, str) and first.setdefault(name, path) != path:
                taken.add(new := unused_id(name, taken))
                patch = [put((*path, "id"), new)]
                if kind == "wall":
                    patch += [put(door, new) for door in self._doors_on(path, first[name])]
                message = f"Another {kind} already has the id {shorten(name)}. Rename this one."
                yield Finding(
                    (*path, "id"), message, (name,), Fix(f"Rename it to '{new}'", True, patch)
                )

    def _doors_on(self, path: Path, namesake: Path) -> Iterator[Path]:
        """Yield the `wall` fields of the doors that lie on this wall, and not on its namesake."""
        wall, other = self.walls.get(path), self.walls.get(namesake)
        for door_path, item in self.items["door"] if wall and other else ():
            if item.get("wall") == wall.id and (door := _sound(Door, item)):  # type: ignore[union-attr]
                here, there = (distance_from_wall(wall_box(w), door) for w in (wall, other))  # type: ignore[arg-type]
                if here <= FURTHEST_CM < there:
                    yield (*door_path, "wall")

    def unknown(self) -> Iterator[tuple[Path, str, str]]:
        """Yield where each name that stands for nothing is, its kind, and who uses it."""
        uses: list[tuple[Path, str, str]] = [(("treatment", "chamber"), "region", "The treatment")]
        for path, door in self.items["door"]:
            uses.append(((*path, "wall"), "wall", f"Door {shorten(door.get('id'))}"))
        for path, bridge in self.items["bridge"]:
            deck = bridge.get("deck")
            places = [(*path, "deck", n) for n in range(len(deck) if isinstance(deck, list) else 0)]
            places += [(*ramp, "region") for ramp, _ in objects_at(self.data, (*path, "ramps"))]
            uses += [(place, "region", f"Bridge {shorten(bridge.get('id'))}") for place in places]
        for path, kind, owner in uses:
            if isinstance(name := value_at(self.data, path), str) and name not in self.ids[kind]:
                yield path, kind, owner

    def nearest(self, path: Path, kind: str) -> Fix | None:
        given = value_at(self.data, path)
        name = nearest_name(given, self.ids[kind])
        if name is None:
            return None
        rivals = self.ids[kind].keys() - {name}
        safe = nearest_name(given, [name], NEARLY_ALIKE) and not nearest_name(
            given, rivals, NEARLY_ALIKE
        )
        return Fix(f"Use '{name}'", bool(safe), [replace(path, name)])

    def rewall(self, path: Path) -> Fix | None:
        """Name the wall under a door or, failing that, move the door to the nearest name."""
        door = _sound(Door, value_at(self.data, path[:-1]))
        if door is None:
            return self.nearest(path, "wall")
        boxes = {wall.id: wall_box(wall) for wall in reversed(self.walls.values())}
        fitting = {name: box for name, box in boxes.items() if 2 * box.half_length >= door.width}
        gaps = {name: distance_from_wall(box, door) for name, box in fitting.items()}
        under = sorted((name for name in gaps if gaps[name] <= FURTHEST_CM), key=gaps.__getitem__)
        if under:
            alike = nearest_name(door.wall, under)
            name = alike or under[0]
            return Fix(
                f"Use '{name}', the wall under it",
                bool(alike) or len(under) == 1,
                [put(path, name)],
            )
        if alike := nearest_name(door.wall, fitting):
            moved = put((*path[:-1], "position"), snapped(fitting[alike], door))
            return Fix(f"Move it onto '{alike}'", False, [put(path, alike), moved])
        return None
