"""How a tracking file is to be read, what it holds, and what a run keeps about it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from rodent.errors import UnknownName
from rodent.schemas.base import ANY_CASE, Flag, Label, Model, Number, Share, checked

TrackFormat = Literal[
    "deeplabcut", "sleap", "ethovision", "anymaze", "eztrack", "nwb", "table", "rodent"
]
LengthUnit = Annotated[Literal["mm", "cm", "m"], ANY_CASE]
Rate = Annotated[Number, Field(ge=0.01, le=10_000)]
_FileCoordinate = Annotated[Number, Field(ge=-1e9, le=1e9)]
FilePoint = tuple[_FileCoordinate, _FileCoordinate]


class TrackOptions(Model):
    """What to take from a tracking file, and what the file does not say itself."""

    fps: Rate | None = None
    """Frames a second, for a file that counts frames. It overrides the times of an NWB file."""
    cm_per_pixel: Annotated[Number, Field(ge=1e-6, le=1000)] | None = None
    """The scale of a file in pixels."""
    unit: LengthUnit | None = None
    """The unit of a file that holds lengths and does not say which."""
    y_up: Flag | None = None
    """Whether the file's y grows upwards. By default only EthoVision's does."""
    origin: FilePoint | None = None
    """The file's coordinates of the arena's top-left corner."""
    corners: tuple[FilePoint, FilePoint, FilePoint, FilePoint] | None = None
    """The file's coordinates of the floor's corners, clockwise from the top left. They take the
    place of a scale and an origin, and correct for a tilted camera."""
    animal: Label | None = None
    """Which animal to take, from a file that has several."""
    body_part: Label | None = None
    """Which body part to follow. By default, the one named as the body's centre."""
    min_likelihood: Share | None = None
    """A point that is less likely counts as not detected. By default 0.6, but 0 for SLEAP,
    which has left out its doubtful points already."""
    max_gap_s: Annotated[Number, Field(ge=0, le=3600)] = 1.0
    """The longest gap that is bridged by a straight line, in seconds."""
    smooth_s: Annotated[Number, Field(ge=0, le=10)] = 0.0
    """The standard deviation of a Gaussian smoothing, in seconds; 0 for none."""
    rate_hz: Rate | None = None
    """Samples a second to resample to, after smoothing. By default the file's own are kept."""
    time_column: Label | None = None
    """A plain table's column of times, if its name is unusual."""
    frame_column: Label | None = None
    """A plain table's column of frame numbers, if its name is unusual."""
    x_column: Label | None = None
    """A plain table's column of x, if its name is unusual."""
    y_column: Label | None = None
    """A plain table's column of y, if its name is unusual."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        scales = [name for name in ("corners", "cm_per_pixel", "unit") if getattr(self, name)]
        if len(scales) > 1:
            raise ValueError(f"{scales[0]} and {scales[1]} both set the scale; give only one")
        if self.corners and self.origin:
            raise ValueError("corners and origin both place the arena; give only one")
        if (self.x_column is None) != (self.y_column is None):
            raise ValueError("x_column and y_column go together; give both")
        return self


def track_options(options: dict[str, Any]) -> TrackOptions:
    """Check the keywords of `read_track`. One that is None keeps its default."""
    if unknown := options.keys() - TrackOptions.model_fields.keys():
        raise UnknownName("option of read_track", min(unknown), TrackOptions.model_fields)
    given = {name: value for name, value in options.items() if value is not None}
    chosen: TrackOptions = checked(TrackOptions, given, "")
    return chosen


class Coverage(Model):
    """How much of a recording has a position. The three shares of its frames add up to 1."""

    detected: Share
    """The tracker found the animal."""
    bridged: Share
    """In a gap that was short enough to bridge."""
    missing: Share
    """In a longer gap, or before the first detection or after the last."""
    longest_gap_s: Number
    """The longest time without a detection, whether bridged or not."""


class TrackRecord(Model):
    """Where a track came from, and how it was read."""

    file: Label | None
    """The file's name, without its folder. None for a DataFrame."""
    sha256: str
    """Of the file's bytes, or of a DataFrame's values."""
    format: TrackFormat
    animal: Label | None
    body_part: Label | None
    options: TrackOptions
    """Those in force, with the format's defaults filled in."""
    frames: int
    """Before resampling, and counting those that the file skips."""
    rate_hz: Number
    """The recording's mean frames a second, before resampling."""
    coverage: Coverage


class TrackContents(Model):
    """What a tracking file holds, and so what has to be asked for."""

    format: TrackFormat
    animals: list[str]
    """Empty if the file names none."""
    body_parts: list[str]
    """Empty if the file names none."""
    default_body_part: str | None
    """None if there are none, or if one has to be chosen."""
    rows: int
    has_times: bool
    """If not, `fps` is needed."""
    has_unit: bool
    """If not, one of `cm_per_pixel`, `unit` and `corners` is needed."""
    has_likelihood: bool
    y_up: bool
    centred: bool
    """Whether the file's origin is taken to be the floor's centre."""
