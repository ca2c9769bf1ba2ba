"""From bytes, or from a Python dict, to JSON values within the limits."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from typing import Any, NamedTuple

from pydantic import BaseModel

from rodent.errors import shorten
from rodent.schemas import SCHEMA_VERSION, limits
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import (
    KINDS,
    Code,
    Finding,
    lists_of,
    objects_at,
    objects_of,
    value_at,
)
from rodent.validation.structure import codes

_TOO_LONG = f"The document is over the limit of {limits.DOCUMENT_BYTES / 1e6:g} MB."
_TOO_DEEP = f"The document nests deeper than the limit of {limits.NESTING} levels."
_MOST = {
    "wall": limits.WALLS,
    "door": limits.DOORS,
    "region": limits.REGIONS,
    "bridge": limits.REGIONS,
    "entry point": limits.ENTRY_POINTS,
    "source": limits.SOURCES,
    "trigger": limits.TRIGGERS,
    "read-out": limits.READOUTS,
}
_MOST_MATERIALS = 100
# No sound document comes near these; they keep the refusal of a senseless one quick.
_MOST_HOLDERS = 100_000
_MOST_BRIDGE_PARTS = 4 * limits.REGIONS
_HINTS = {
    r"//|/\*|#": 'JSON has no comments. Remove it, or move its words to "notes".',
    r"['\u2018\u2019\u201c\u201d]": 'Use plain double quotes: ".',
    r"True|False|None|TRUE|FALSE": "Write true, false and null in lower case.",
    r"\Z": "The text ends too soon. Close each { and [ that is open.",
}


class Unreadable(Exception):
    """A fault after which nothing more can be checked."""

    def __init__(
        self,
        code: Code,
        message: str,
        path: Path | None = None,
        text: str = "",
        at: int | None = None,
    ) -> None:
        self.code, self.message, self.path, self.text, self.at = code, message, path, text, at


class Reading(NamedTuple):
    data: Any
    repeated_keys: list[Finding]


def decode(content: bytes) -> str:
    if len(content) > limits.DOCUMENT_BYTES:
        raise Unreadable(codes.TOO_LARGE, _TOO_LONG)
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        message = "This is not Unicode text. Save the file as UTF-8."
        raise Unreadable(codes.SYNTAX, message, text=before, at=len(before)) from None


def encode(data: object) -> str:
    """Return Python values as JSON, so that they meet the same checks as a file's."""
    try:
        text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, default=_as_json)
    except RecursionError:
        raise Unreadable(codes.TOO_LARGE, _TOO_DEEP) from None
    except (TypeError, ValueError) as error:
        raise Unreadable(codes.INVALID_VALUE, f"The document is not plain data: {error}.") from None
    if len(text.encode(errors="replace")) > limits.DOCUMENT_BYTES:
        raise Unreadable(codes.TOO_LARGE, _TOO_LONG)
    return text


def _as_json(value: Any) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds {shorten(value)}")


def parse(text: str) -> Reading:
    repeats: dict[int, tuple[object, list[str]]] = {}

    def note_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            repeats[id(found)] = found, [key for key, count in counts.items() if count > 1]
        return found

    try:
        data = json.loads(text, object_pairs_hook=note_repeats)
        if re.search(r"\\u[dD][89a-fA-F]|[\ud800-\udfff]", text):
            json.dumps(data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise _syntax_error(error) from None
    except RecursionError:
        raise Unreadable(codes.TOO_LARGE, _TOO_DEEP) from None
    except UnicodeEncodeError:
        message = "Some text holds half of a character (a lone \\ud800 to \\udfff). Retype it."
        raise Unreadable(codes.INVALID_VALUE, message) from None
    except ValueError:
        raise Unreadable(codes.TOO_LARGE, "A number has thousands of digits. Shorten it.") from None
    _check_limits(data)
    repeated = _repeated_keys(data, (), repeats) if repeats else ()
    return Reading(data, list(islice(repeated, limits.DIAGNOSTICS + 1)))


def _syntax_error(error: json.JSONDecodeError) -> Unreadable:
    text, at = error.doc, error.pos
    before, rest = text[:at].rstrip(), text[at:]
    hint = next((hint for pattern, hint in _HINTS.items() if re.match(pattern, rest)), None)
    if not text.strip():
        hint = "It is empty. Start from a preset, with `rodent new`."
    elif before.endswith(",") and rest.startswith(("]", "}")):
        at, hint = len(before) - 1, "Remove this comma: none may follow the last item."
    elif re.match(r",\s*[\]}]", rest):
        hint = "Remove this comma: none may follow the last item."
    message = f"This is not valid JSON. {hint or error.msg.removesuffix(' at') + ' here.'}"
    return Unreadable(codes.SYNTAX, message, text=text, at=at)


def _check_limits(data: Any) -> None:
    level = [data] if isinstance(data, dict | list) else []
    holders = 0
    for _ in range(limits.NESTING):
        level = [
            child
            for holder in level
            for child in (holder.values() if type(holder) is dict else holder)
            if type(child) in (dict, list)
        ]
        if (holders := holders + len(level)) > _MOST_HOLDERS:
            message = f"The document is over the limit of {_MOST_HOLDERS:,} lists and objects."
            raise Unreadable(codes.TOO_LARGE, message)
    if level:
        raise Unreadable(codes.TOO_LARGE, _TOO_DEEP)

    version = value_at(data, ("schema_version",))
    if type(version) is int and version > SCHEMA_VERSION:
        message = (
            f"The document has schema_version {shorten(version)}, and this release reads up to "
            f"{SCHEMA_VERSION}. Upgrade rodent-lab."
        )
        raise Unreadable(codes.NEWER_VERSION, message, ("schema_version",))

    _check_sizes(data)


def _check_sizes(data: Any) -> None:
    """The limits hold for all arenas together."""

    def held(kind: str, *fields: Path) -> list[tuple[Path, int]]:
        """Return for each list of a kind the length of these fields in all its objects."""
        return [
            (start, sum(_length(value_at(item, field)) for _, item in items for field in fields))
            for start in lists_of(data, kind)
            if (items := objects_at(data, start))
        ]

    _check_total([(("arenas",), 1 + _length(value_at(data, ("arenas",))))], limits.ARENAS, "arenas")
    for kind, most in _MOST.items():
        counts = [(start, _length(value_at(data, start))) for start in lists_of(data, kind)]
        _check_total(counts, most, KINDS[kind].replace("_", " "))
    materials = _length(value_at(data, ("materials",)))
    _check_total([(("materials",), materials)], _MOST_MATERIALS, "materials")
    events = sum(count for _, count in held("door", ("events",)) + held("source", ("events",)))
    _check_total([((), events)], limits.EVENTS, "events")
    corners = held("region", ("polygon",)) + held("trigger", ("zone", "polygon"))
    _check_total(corners, limits.ALL_POLYGON_CORNERS, "polygon corners")
    for path, arena in objects_of(data, "arena"):
        outline = (*path, "outline"), _length(arena.get("outline"))
        _check_total([outline], limits.POLYGON_CORNERS, "corners")
    _check_total(held("bridge", ("deck",), ("ramps",)), _MOST_BRIDGE_PARTS, "decks and ramps")
    for path, trigger in objects_of(data, "trigger"):
        actions = (*path, "actions"), _length(trigger.get("actions"))
        _check_total([actions], limits.ACTIONS, "actions in one trigger")


def _length(value: object) -> int:
    return len(value) if isinstance(value, list | dict) else 0


def _check_total(counts: list[tuple[Path, int]], most: int, noun: str) -> None:
    """Refuse a total past its limit, at the list that takes it there."""
    totals = list(accumulate(count for _, count in counts))
    if totals and totals[-1] > most:
        message = f"The document has {totals[-1]:,} {noun}, and the limit is {most:,}."
        raise Unreadable(codes.TOO_LARGE, message, counts[bisect_right(totals, most)][0])


def _repeated_keys(
    value: Any, path: Path, repeats: dict[int, tuple[object, list[str]]]
) -> Iterator[Finding]:
    for key in repeats.get(id(value), (None, []))[1]:
        yield Finding((*path, key), f"The key {shorten(key)} is given twice here. Keep one.")
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for part, child in children:
        if isinstance(child, dict | list):
            yield from _repeated_keys(child, (*path, part), repeats)
