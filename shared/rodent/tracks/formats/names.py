"""What the names of a table's columns mean."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from rodent.errors import shorten
from rodent.schemas.tracks import TrackOptions
from rodent.tracks.raw import Unreadable, cm_per, plain

_TIMES = (
    *("recordingtime", "trialtime", "time", "t", "times", "timestamp", "timestamps", "elapsed"),
    *("elapsedtime", "seconds", "sec", "secs", "datetime"),
)
_FRAMES = (
    *("frame", "frames", "frameidx", "frameindex", "framenumber", "framenum", "frameno"),
    *("frameid", "framenr"),
)
_ANIMALS = (
    *("track", "trackid", "animal", "animalid", "individual", "individuals", "subject"),
    *("subjectid", "rat", "ratid", "mouse", "mouseid"),
)
_SECONDS_IN = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "microseconds"), 1e-6),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
    **dict.fromkeys(("h", "hours"), 3600.0),
}
_PIXELS = ("px", "pix", "pixel", "pixels")
_BRACKETED = re.compile(r"(.+?)\s*[(\[]([^(\[]*)[)\]]")
_SUFFIXED = re.compile(r"(.+?)(?:[\s_./-]+|(?<=[a-z])(?=[A-Z]))([^\W_]+)")
_FILLER = r"(?i:position|pos|coordinate|coord|location)"
_ROLE = r"(?i:[xyz]|score|likelihood|confidence)"
_APART = r"[\s_.:-]"
_ROLES = [
    re.compile(rf"(?P<part>){_FILLER}?{_APART}*(?P<role>{_ROLE})(?:{_APART}*{_FILLER})?"),
    re.compile(
        rf"(?P<part>.+?)(?:{_APART}+{_FILLER})?(?:{_APART}+|(?<=[a-z])(?=[A-Z]))(?P<role>{_ROLE})"
    ),
    re.compile(rf"(?P<role>{_ROLE}){_APART}+(?P<part>.+)"),
]


class Pair(NamedTuple):
    """The columns of one body part."""

    x: int
    y: int
    likelihood: int | None = None


@dataclass
class Names:
    """Which column is which. The body part is None where the columns name none."""

    cells: list[str]
    units: list[str]
    pairs: dict[str | None, Pair] = field(default_factory=dict)
    time: int | None = None
    frame: int | None = None
    animal: int | None = None

    def find(self, name: str) -> int | None:
        return next((n for n, cell in enumerate(self.cells) if plain(cell) == plain(name)), None)

    def has(self, *names: str) -> bool:
        return all(self.find(name) is not None for name in names)

    def seconds_per_unit(self) -> float:
        unit = "" if self.time is None else self.units[self.time]
        if not plain(unit) or ":" in unit:
            return 1.0
        if plain(unit) not in _SECONDS_IN:
            raise Unreadable(f"its times are in {shorten(unit)}. Give them in s, ms, min or h")
        return _SECONDS_IN[plain(unit)]

    def cm_per_unit(self, pair: Pair, unstated: float | None) -> float | None:
        stated = {cm_per(unit) for column in pair[:2] if (unit := self.units[column])}
        if len(stated) > 1:
            raise Unreadable("its x and y are in different units. Convert one")
        return stated.pop() if stated else unstated


def is_unit(text: str) -> bool:
    return plain(text) in (*_SECONDS_IN, *_PIXELS) or cm_per(text) is not None


def read_names(cells: list[str], options: TrackOptions) -> Names | None:
    """Return what a row means as column names. None unless it has an x and a y."""
    split = [_without_unit(unicodedata.normalize("NFKC", cell[:200])) for cell in cells]
    names = Names(cells, [unit for _, unit in split])
    if options.x_column and options.y_column:
        x, y = names.find(options.x_column), names.find(options.y_column)
        names.pairs = {} if x is None or y is None else {None: Pair(x, y)}
        for name in (options.x_column, options.y_column):
            if names.pairs and [plain(cell) for cell in cells].count(plain(name)) > 1:
                raise _repeated(name)
    else:
        names.pairs = _pairs([stem for stem, _ in split])
    if not names.pairs:
        return None
    stems = [plain(stem) for stem, _ in split]

    def column(given: str | None, usual: tuple[str, ...]) -> int | None:
        if given is None:
            return next((stems.index(name) for name in usual if name in stems), None)
        if (found := names.find(given)) is None:
            raise Unreadable(f"it has no column {shorten(given)}. It has {shorten(cells)}")
        return found

    names.frame = column(options.frame_column, _FRAMES)
    names.time = column(options.time_column, _TIMES)
    names.animal = column(None, _ANIMALS)
    if names.time is not None and plain(names.units[names.time]) in _FRAMES:
        names.frame = names.time
    if names.time == names.frame:
        names.time, names.frame = (names.time, None) if options.time_column else (None, names.frame)
    return names


def _repeated(name: str) -> Unreadable:
    return Unreadable(
        f"it has more than one {shorten(name)} column. Give each a name of its own and choose with "
        "x_column and y_column or, if it is DeepLabCut's, keep its first column and header whole"
    )


def _without_unit(cell: str) -> tuple[str, str]:
    if found := _BRACKETED.fullmatch(cell):
        return found[1], found[2]
    if (found := _SUFFIXED.fullmatch(cell)) and is_unit(found[2]):
        return found[1], found[2]
    return cell, ""


def _pairs(stems: list[str]) -> dict[str | None, Pair]:
    parts: dict[str, dict[str, list[int]]] = {}
    for column, stem in enumerate(stems):
        if found := next(filter(None, (pattern.fullmatch(stem) for pattern in _ROLES)), None):
            role = found["role"].lower() if len(found["role"]) == 1 else "likelihood"
            parts.setdefault(found["part"], {}).setdefault(role, []).append(column)
    pairs: dict[str | None, Pair] = {}
    for part, roles in parts.items():
        if (xs := roles.get("x")) and (ys := roles.get("y") or roles.get("z")):
            if len(xs) > 1 or len(ys) > 1:
                raise _repeated(stems[max(xs, ys, key=len)[0]])
            pairs[part or None] = Pair(xs[0], ys[0], roles.get("likelihood", [None])[0])
    return {None: pairs[None]} if None in pairs else pairs
