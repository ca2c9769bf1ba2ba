"""Sources of light, sound and odour."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from rodent.schemas import limits
from rodent.schemas.base import (
    ANY_CASE,
    Flag,
    Id,
    Label,
    Length,
    Model,
    Number,
    Point,
    Reference,
    Share,
    Step,
    type_named,
    unwritten,
)

StimulusType = Literal["light", "sound", "odour"]
STIMULUS_TYPES: tuple[StimulusType, ...] = ("light", "sound", "odour")

Amount = Annotated[Number, Field(ge=0, le=1e6)]
Scale = Annotated[Number, Field(ge=1e-6, le=1e6)]


class SourceEvent(Model):
    """Switches a source on or off once `step` steps are done."""

    step: Step
    active: Flag


class _Source(Model):
    id: Id
    label: Label = ""
    type: StimulusType
    arena: Reference | None = unwritten(None)
    """Null is the first arena."""
    position: Point
    radius: Length
    """The distance at which it has faded away."""
    intensity: Share
    enabled: Flag = True
    """A disabled source stays off, whatever its events say."""
    active: Flag = True
    """Whether it is on at the start."""
    events: Annotated[list[SourceEvent], Field(max_length=limits.EVENTS)] = []


class Light(_Source):
    """A lamp on the floor, or above it."""

    type: Annotated[Literal["light"], ANY_CASE]
    intensity: Amount
    """Lux."""
    mount: Annotated[Literal["floor", "overhead"], ANY_CASE] = "floor"
    height: Length = 150.0
    """Of an overhead lamp, above the ground."""
    beam_angle: Annotated[Number, Field(gt=0, lt=180)] = 120.0
    """The full cone of an overhead lamp, in degrees."""
    response_reference: Scale = 1000.0
    """The lux that count as an exposure of 1."""


class Sound(_Source):
    """A loudspeaker."""

    type: Annotated[Literal["sound"], ANY_CASE]


class Odour(_Source):
    """A place that releases gas."""

    type: Annotated[Literal["odour"], ANY_CASE]
    gas: Annotated[Literal["light", "heavy"], ANY_CASE] = "light"
    """Heavy gas spreads further and lasts longer; light gas also escapes upward."""
    release_rate: Amount | None = None
    """Units of gas a second. Null follows `intensity`."""
    diffusion: Amount | None = None
    """Square centimetres a second. Null makes a steady plume fade near `radius`."""
    decay: Annotated[Number, Field(ge=0, le=100)] = 0.03
    """The rate of loss, per second."""
    detection_reference: Scale = 1.0
    """The units of gas a square centimetre that give an exposure of 0.63."""


Source = Annotated[
    Annotated[Light, Tag("light")]
    | Annotated[Sound, Tag("sound")]
    | Annotated[Odour, Tag("odour")],
    Discriminator(type_named),
]
