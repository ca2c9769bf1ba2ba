"""Where each value of a document stands in its text."""

import bisect
import functools
import json
import re
from typing import NamedTuple

from rodent.schemas.diagnostics import Path

_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    """One entry of an object or a list, as offsets. In a list, the key has no extent."""

    key: str | int
    start: int
    key_end: int
    value_start: int
    end: int


class SourceText:
    """A document's text. Values are found by the parser that read them, so the two agree."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._members: dict[int, list[Member]] = {}
        self._by_key: dict[int, dict[str | int, Member]] = {}

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        end = self._line_starts[number] if number < len(self._line_starts) else None
        return self.text[self._line_starts[number - 1] : end].rstrip("\r\n")

    @functools.cached_property
    def root(self) -> Member:
        start = len(self.text) - len(self.text.lstrip())
        return Member("", start, start, start, len(self.text.rstrip()))

    def members(self, holder: Member) -> list[Member]:
        """Return the entries of an object or a list of valid JSON; a plain value has none."""
        at = holder.value_start
        if at not in self._members:
            self._members[at] = self._scan(at) if self.text[at] in "{[" else []
        return self._members[at]

    def find(self, path: Path) -> tuple[Member, bool]:
        """Return the member at a path and True, or the nearest that holds it and False."""
        found = self.root
        for part in path:
            at = found.value_start
            if at not in self._by_key:  # the last of two equal keys counts, as for the parser
                self._by_key[at] = {member.key: member for member in self.members(found)}
            if part not in self._by_key[at]:
                return found, False
            found = self._by_key[at][part]
        return found, True

    def _scan(self, opening: int) -> list[Member]:
        members: list[Member] = []
        at = self._skip(opening + 1)
        while self.text[at] not in "}]":
            in_object = self.text[opening] == "{"
            key, key_end = _DECODER.raw_decode(self.text, at) if in_object else (len(members), at)
            value_start = self._skip(key_end)
            end = _DECODER.raw_decode(self.text, value_start)[1]
            members.append(Member(key, at, key_end, value_start, end))
            at = self._skip(end)
        return members

    def _skip(self, at: int) -> int:
        between = _BETWEEN.match(self.text, at)
        return between.end() if between else at
