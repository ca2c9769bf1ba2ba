"""What differs between two documents."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Difference(NamedTuple):
    path: str
    """As in an override: `stimuli.lamp.intensity`."""
    before: Any
    after: Any


def differences(before: Any, after: Any, path: str = "") -> Iterator[Difference]:
    """Yield each value that differs. Objects in lists go by id; a new order is a difference too."""
    if (before is None or after is None) and has_ids(before or after or None):
        before, after = before or [], after or []  # some lists are left out while they are empty
    if has_ids(before) and has_ids(after):
        before, after = ({item["id"]: item for item in items} for items in (before, after))
        if [name for name in before if name in after] != [name for name in after if name in before]:
            yield Difference(path, list(before), list(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(
                before.get(key), after.get(key), f"{path}.{key}" if path else key
            )
    elif before != after:
        yield Difference(path, before, after)


def has_ids(value: object) -> bool:
    """Whether each item has an id of its own, so that going by id hides none."""
    return isinstance(value, list) and len(value) == len(
        {item["id"] for item in value if isinstance(item, dict) and isinstance(item.get("id"), str)}
    )
