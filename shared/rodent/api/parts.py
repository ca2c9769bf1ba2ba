"""A document's doors, sources and other parts, by id."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from rodent.errors import RodentError, UnknownName
from rodent.schemas.base import checked

Part = TypeVar("Part")


class Parts(Mapping[str, Part]):
    """A live view of one of the document's lists."""

    def __init__(self, noun: str, kind: Any, items: list[Any]) -> None:
        # A plain dict may have been appended to the list itself.
        items[:] = [checked(kind, item, noun) if isinstance(item, dict) else item for item in items]
        self._noun, self._kind, self._items = noun, kind, items

    def __getitem__(self, name: str) -> Part:
        found: Part = self._items[self._position(name)]
        return found

    def __setitem__(self, name: str, value: object) -> None:
        raise RodentError(
            f"A {self._noun} cannot be assigned. Set one of its fields, as in "
            f"[{name!r}].label = ..., or make a new one with .add(id={name!r}, ...)."
        )

    def __delitem__(self, name: str) -> None:
        del self._items[self._position(name)]

    def __iter__(self) -> Iterator[str]:
        return (item.id for item in self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"<{self._noun}s: {', '.join(self) or 'none'}>"

    def add(self, **fields: object) -> Part:
        """Add one, from the fields that it has in a document, and return it."""
        item = checked(self._kind, fields, self._noun)
        if item.id in self:
            raise RodentError(f"There is already a {self._noun} '{item.id}'. Choose another id.")
        self._items.append(item)
        return self[item.id]

    def _position(self, name: str) -> int:
        for position, item in enumerate(self._items):
            if item.id == name:
                return position
        raise UnknownName(self._noun, name, self)
