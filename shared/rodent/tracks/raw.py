"""A tracking file as it was parsed: every animal and body part, in the file's own units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rodent.errors import RodentError, UnknownName, shorten, suggest
from rodent.schemas import limits
from rodent.schemas.tracks import TrackContents, TrackFormat

Array = np.ndarray[Any, Any]

CM_PER_UNIT = {"mm": 0.1, "cm": 1.0, "m": 100.0}
_CENTRES = (
    *("center", "bodycenter", "centerbody", "centerpoint", "centerofmass", "centroid", "midbody"),
    *("bodymid", "body", "trunk", "torso", "mousecenter", "ratcenter", "midback", "spinemid"),
    *("midspine", "back", "thorax"),
)


class Unreadable(Exception):
    """Why a file cannot be read, and the remedy. The caller adds which file it is."""


def plain(name: object) -> str:
    """Return a name without its case, spaces and punctuation, and in one spelling."""
    return re.sub(r"[\W_]", "", str(name).lower()).replace("centre", "center")


def cm_per(unit: str) -> float | None:
    """Return the centimetres in a unit of length, however it is spelt. None if it is not one."""
    short = re.sub("met(er|re)s?$", "m", plain(unit)).replace("centi", "c").replace("milli", "m")
    return CM_PER_UNIT.get(short)


def check_frames(count: float) -> None:
    if count > limits.TRACK_FRAMES:
        raise Unreadable(
            f"it spans {count:,.0f} frames, and the limit is {limits.TRACK_FRAMES:,}. "
            "Split the recording"
        )


def check_columns(count: int) -> None:
    if count > limits.TRACK_COLUMNS:
        raise Unreadable(f"it has over {limits.TRACK_COLUMNS:,} columns or sheets. Export fewer")


def check_series(count: int) -> None:
    if count > limits.TRACK_SERIES:
        raise Unreadable(
            f"its animals have {count:,} body parts in all, and the limit is "
            f"{limits.TRACK_SERIES:,}. Export fewer"
        )


def check_unpacked(size: float, most_bytes: int) -> None:
    if size > most_bytes:
        raise Unreadable(
            f"it unpacks to more than the limit of {most_bytes / 1e6:,.0f} MB. Split the "
            "recording, or export fewer animals and body parts"
        )


@dataclass(frozen=True, eq=False)
class Series:
    """One body part of one animal, a row a sample. A point that was not detected is NaN."""

    x: Array
    y: Array
    likelihood: Array | None = None
    frame: Array | None = None
    time: Array | None = None
    """Seconds. With neither times nor frame numbers, each row is the next frame."""
    cm_per_unit: float | None = None
    animal: str | None = None
    body_part: str | None = None
    frame_span: tuple[float, float] | None = None
    """The recording's first and last frames, where they may have no row."""


@dataclass(frozen=True, eq=False)
class RawTracks:
    """All that a file says. `parse_tracks` makes it, and `prepare` takes a `Track` from it."""

    format: TrackFormat
    series: list[Series]
    file: str | None = None
    sha256: str = ""
    y_up: bool = False
    centred: bool = False
    simulated: bool = False
    assumed_effect: bool = False
    arena: Array | None = None
    jumps: Array = field(default_factory=lambda: np.empty(0, np.int64))
    steps: Array | None = None
    """These three are an exported run's: a row's arena, the rows before jumps, a row's step."""

    @property
    def title(self) -> str:
        return shorten(self.file) if self.file else "the table"

    def contents(self) -> TrackContents:
        """Return what the file holds and lacks."""
        parts = _distinct([series.body_part for series in self.series])
        return TrackContents(
            format=self.format,
            animals=_distinct([series.animal for series in self.series]),
            body_parts=parts,
            default_body_part=_default_part(parts),
            rows=max(len(series.x) for series in self.series),
            has_times=all(series.time is not None for series in self.series),
            has_unit=all(series.cm_per_unit is not None for series in self.series),
            has_likelihood=any(series.likelihood is not None for series in self.series),
            y_up=self.y_up,
            centred=self.centred,
        )

    def choose(self, animal: str | None = None, body_part: str | None = None) -> Series:
        """Return one animal's body part. Either may be left out where the choice is plain."""
        animals = _distinct([series.animal for series in self.series])
        animal = self._one("animal", animal, animals, animals[0] if len(animals) == 1 else None)
        own = [series for series in self.series if series.animal == animal]
        parts = _distinct([series.body_part for series in own])
        body_part = self._one("body_part", body_part, parts, _default_part(parts))
        return next(series for series in own if series.body_part == body_part)

    def _one(
        self, option: str, wanted: str | None, names: list[str], default: str | None
    ) -> str | None:
        kind = option.replace("_", " ")
        if wanted is None:
            if names and default is None:
                raise RodentError(
                    f"There are {len(names)} {kind}s in {self.title}, so give {option}. "
                    f"{suggest('', names)}"
                )
            return default
        alike = [wanted] if wanted in names else [n for n in names if plain(n) == plain(wanted)]
        if len(alike) != 1:
            raise UnknownName(kind, wanted, names)
        return alike[0]


def _distinct(names: Sequence[str | None]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name is not None]


def _default_part(parts: list[str]) -> str | None:
    if len(parts) == 1:
        return parts[0]
    return next((part for centre in _CENTRES for part in parts if plain(part) == centre), None)
