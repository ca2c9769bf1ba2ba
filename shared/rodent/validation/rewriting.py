"""Writes an edited document back into its text, touching only what changed."""

import difflib
import itertools
import json
import re
from typing import Any

from rodent.validation.source_text import Member, SourceText


def rewrite(source: SourceText, edited: object) -> str:
    """Return the text with `edited` as its content, in the same key order and layout."""
    root, text = source.root, source.text
    return text[: root.start] + _Rewriter(source).value(root, edited) + text[root.end :]


def encode_like(original: bytes, text: str) -> bytes:
    """Return the text in the encoding of a file's original bytes."""
    return text.encode(json.detect_encoding(original))


def _same(first: object, second: object) -> bool:
    return _canonical(first) == _canonical(second)


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


class _Rewriter:
    def __init__(self, source: SourceText) -> None:
        self.source, self.text = source, source.text
        first_indent = re.search(r"(\r\n?|\n)([ \t]*)\S", self.text)
        self.newline, self.indent = first_indent.groups() if first_indent else ("\n", "")

    def value(self, old: Member, new: Any, margin: str = "") -> str:
        written = self.text[old.value_start : old.end]
        before, members = json.loads(written), self.source.members(old)
        if _same(before, new):
            return written
        if not members or not new or type(before) is not type(new):
            return self._fresh(new, margin)
        pairs = (
            _pair_keys(members, before, new)
            if isinstance(new, dict)
            else _pair_items(members, before, new)
        )
        opening = self.text[old.value_start + 1 : members[0].start]
        gaps = {b: self.text[a.end : b.start] for a, b in itertools.pairwise(members)}
        usual_gap = gaps[members[-1]] if gaps else "," + (opening or " ")
        body, inner = "", self._margin(members, usual_gap)
        for member, key, value in pairs:
            body += gaps.get(member, usual_gap) if body and member else usual_gap * bool(body)
            body += self._entry(member, key, value, members[-1], inner)
        return written[0] + opening + body + self.text[members[-1].end : old.end]

    def _entry(self, old: Member | None, key: Any, value: Any, last: Member, margin: str) -> str:
        like = old or last
        name = json.dumps(key, ensure_ascii=False) if isinstance(key, str) else ""
        name = self.text[like.start : like.key_end] if like.key == key else name
        name += self.text[like.key_end : like.value_start]
        return name + (self.value(old, value, margin) if old else self._fresh(value, margin))

    def _margin(self, siblings: list[Member], gap: str) -> str:
        """Return what begins a new line among these members, or "" if each keeps to one line."""
        spread = any(self.newline in self.text[s.value_start : s.end] for s in siblings)
        return self.newline + gap.rpartition(self.newline)[2].lstrip(",") if spread else ""

    def _fresh(self, value: Any, margin: str) -> str:
        indent = self.indent if margin else None
        return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", margin)


_Pairs = list[tuple[Member | None, Any, Any]]


def _pair_keys(members: list[Member], before: dict[str, Any], new: dict[str, Any]) -> _Pairs:
    """Match each key with its old place. A new key takes the place of one that has gone."""
    added = [key for key in new if key not in before]
    pairs: _Pairs = []
    for member in members:
        key = str(member.key)
        if key not in new and added:
            key = next((name for name in added if _same(new[name], before[key])), added[0])
            added.remove(key)
        if key in new:
            pairs.append((member, key, new[key]))
    return pairs + [(None, key, new[key]) for key in added]


def _pair_items(members: list[Member], before: list[Any], new: list[Any]) -> _Pairs:
    """Match each item with its old place, so that a removal does not disturb those after it."""
    matcher = difflib.SequenceMatcher(None, [*map(_canonical, before)], [*map(_canonical, new)])
    pairs: _Pairs = []
    for _, old_first, old_last, first, last in matcher.get_opcodes():
        places = iter(members[old_first:old_last])
        pairs += [(next(places, None), None, item) for item in new[first:last]]
    return pairs
