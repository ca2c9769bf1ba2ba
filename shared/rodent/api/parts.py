"""A document's doors, sources and other parts, by id."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from rodent.errors import RodentError, UnknownName
from rodent.schemas import Arena
from rodent.schemas.base import checked

Part = TypeVar("Part")


class Parts(Mapping[str, Part]):
    """A live view of one of the document's lists, or of several."""

    def __init__(self, noun: str, kind: Any, *lists: list[Any]) -> None:
        for items in lists:  # a plain dict may have been appended to the list itself
            items[:] = [checked(kind, i, noun) if isinstance(i, dict) else i for i in items]
        self._noun, self._kind, self._lists = noun, kind, lists

    def __getitem__(self, name: str) -> Part:
        items, position = self._place(name)
        found: Part = items[position]
        return found

    def __setitem__(self, name: str, value: object) -> None:
        raise RodentError(
            f"A {self._noun} cannot be assigned. Set one of its fields, as in "
            f"[{name!r}].label = ..., or make a new one with .add(id={name!r}, ...)."
        )

    def __delitem__(self, name: str) -> None:
        items, position = self._place(name)
        del items[position]

    def __iter__(self) -> Iterator[str]:
        return (item.id for items in self._lists for item in items)

    def __len__(self) -> int:
        return sum(map(len, self._lists))

    def __repr__(self) -> str:
        return f"<{self._noun}s: {', '.join(self) or 'none'}>"

    def add(self, **fields: object) -> Part:
        """Add one, from the fields that it has in a document, and return it."""
        return self._add(self._lists[0], fields)

    def _add(self, items: list[Any], fields: Mapping[str, object]) -> Part:
        item = checked(self._kind, fields, self._noun)
        if item.id in self:
            raise RodentError(f"There is already a {self._noun} '{item.id}'. Choose another id.")
        items.append(item)
        return self[item.id]

    def _place(self, name: str) -> tuple[list[Any], int]:
        for items in self._lists:
            for position, item in enumerate(items):
                if item.id == name:
                    return items, position
        raise UnknownName(self._noun, name, self)


class ArenaParts(Parts[Part]):
    """The regions, walls, doors or bridges of every arena."""

    def __init__(self, noun: str, kind: Any, arenas: Sequence[Arena]) -> None:
        super().__init__(noun, kind, *(getattr(arena, f"{noun}s") for arena in arenas))
        self._arenas = [arena.id for arena in arenas]

    def add(self, *, arena: object = None, **fields: object) -> Part:
        """Add one to the arena with this id, by default the first, and return it."""
        if arena is not None and arena not in self._arenas:
            raise UnknownName("arena", arena, self._arenas)
        return self._add(self._lists[self._arenas.index(str(arena)) if arena else 0], fields)
