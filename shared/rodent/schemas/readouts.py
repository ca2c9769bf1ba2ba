"""Read-outs: the measures that a test reports, declared from a few general ones."""

import math
from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from rodent.errors import RodentError
from rodent.schemas import limits
from rodent.schemas.base import (
    ANY_CASE,
    WHOLE,
    Flag,
    Id,
    Label,
    Model,
    Number,
    Reference,
    type_named,
)

Regions = Annotated[list[Reference], Field(max_length=limits.REGIONS)]
SomeRegions = Annotated[Regions, Field(min_length=1)]
Terms = Annotated[list[Reference], Field(min_length=1, max_length=limits.READOUTS)]
BinSeconds = Annotated[Number, Field(ge=0.1, le=1e8)]


class _Readout(Model):
    id: Id
    label: Label = ""
    type: str


class _WhileIn(_Readout):
    regions: Regions = []
    """None means the whole floor."""
    until: Regions = []
    """Counting stops at the first entry to any of these."""


class _OfEntries(_Readout):
    regions: SomeRegions
    count_start: Flag = True
    """Whether starting in a region is an entry to it."""


class Time(_WhileIn):
    """Seconds spent in some regions."""

    type: Annotated[Literal["time"], ANY_CASE]


class Distance(_WhileIn):
    """Centimetres moved in some regions."""

    type: Annotated[Literal["distance"], ANY_CASE]


class NearWalls(_WhileIn):
    """Seconds spent near a wall. Doors and open edges are not walls."""

    type: Annotated[Literal["near_walls"], ANY_CASE]
    within_cm: Annotated[Number, Field(gt=0, le=limits.SIDE_CM)] = 10.0
    """From the animal's centre."""


class Immobility(_Readout):
    """Seconds spent keeping to one spot. Unlike a speed, that does not depend on the frame rate."""

    type: Annotated[Literal["immobility"], ANY_CASE]
    within_cm: Annotated[Number, Field(gt=0, le=100)] = 2.0
    """How far it may stray from where the spell began."""
    for_s: Annotated[Number, Field(gt=0, le=1e6)] = 2.0
    """The shortest spell that counts."""


class Entries(_OfEntries):
    """Entries to a group of regions. A move from one of them to another is none."""

    type: Annotated[Literal["entries"], ANY_CASE]
    until: Regions = []
    """Counting stops at the first entry to any of these."""


class Latency(_OfEntries):
    """Seconds until the first entry to a group of regions, or null."""

    type: Annotated[Literal["latency"], ANY_CASE]


class FirstChoice(_OfEntries):
    """1 if `regions` are entered before `against`, 0 if after, and null without a choice."""

    type: Annotated[Literal["first_choice"], ANY_CASE]
    against: SomeRegions


Pattern = Literal["all", "alternations", "triplets", "returns", "repeats", "different"]


class Sequence(_OfEntries):
    """A count over the order of the entries to some regions, such as a maze's arms."""

    type: Annotated[Literal["sequence"], ANY_CASE]
    count: Annotated[Pattern, ANY_CASE]
    """`all` the entries, `triplets` of them in a row, `alternations` among those (three different
    regions), `returns` to the region entered last, `repeats` of any, or `different` regions."""
    first: Annotated[int, Field(strict=True, ge=1, le=1_000_000), WHOLE] | None = None
    """Only this many entries are looked at. Null is all."""
    until: Regions = []
    """Counting stops at the first entry to any of these."""


class Ratio(_Readout):
    """The sum of some other read-outs over the sum of more. Null where that is 0."""

    type: Annotated[Literal["ratio"], ANY_CASE]
    of: Terms
    over: Terms


Counted = Time | Distance | NearWalls | Immobility | Entries | Latency | FirstChoice | Sequence
"""Those that are taken from the path itself."""

Readout = Annotated[
    Annotated[Time, Tag("time")]
    | Annotated[Distance, Tag("distance")]
    | Annotated[Entries, Tag("entries")]
    | Annotated[Latency, Tag("latency")]
    | Annotated[NearWalls, Tag("near_walls")]
    | Annotated[Immobility, Tag("immobility")]
    | Annotated[FirstChoice, Tag("first_choice")]
    | Annotated[Sequence, Tag("sequence")]
    | Annotated[Ratio, Tag("ratio")],
    Discriminator(type_named),
]

UNITS = {"time": "s", "distance": "cm", "latency": "s", "near_walls": "s", "immobility": "s"}
"""By type. The others are counts or shares."""


def count_bins(seconds: float, bin_s: float | None) -> int:
    """Return how many time bins cover a duration, the last perhaps in part."""
    bins = math.ceil(round(seconds / bin_s, 9)) if bin_s else 0
    if bins > limits.BINS:
        raise RodentError(
            f"{seconds:g} s make {bins:,} time bins of {bin_s:g} s, and the limit is "
            f"{limits.BINS:,}. Use longer bins."
        )
    return bins
