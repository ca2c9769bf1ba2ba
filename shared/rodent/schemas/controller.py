"""The baseline rat's settings: its profiles, and how it answers each kind of stimulus."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from pydantic import Field

from rodent.schemas.base import ANY_CASE, Flag, Model, Number, unwritten
from rodent.schemas.fits import Fit
from rodent.schemas.models import ModelReference
from rodent.schemas.stimuli import StimulusType

Profile = Annotated[Literal["balanced", "explorer", "shelter_seeker"], ANY_CASE]
Seconds = Annotated[Number, Field(ge=0.01, le=1e6)]
Weight = Annotated[Number, Field(ge=0, le=20)]


class Parameters(Model):
    """The baseline's parameters. Null keeps the profile's value."""

    run_speed: Annotated[Number, Field(ge=0, le=1000)] | None = None
    """The median speed while moving, in cm/s."""
    speed_variation: Annotated[Number, Field(ge=0, le=1.5)] | None = None
    """The standard deviation of the logarithm of that speed."""
    speed_persistence_s: Seconds | None = None
    """How long a fast or slow spell lasts."""
    bout_s: Seconds | None = None
    """The mean length of a bout of moving."""
    pause_s: Seconds | None = None
    """The mean length of a pause in the open."""
    turn_noise: Annotated[Number, Field(ge=0, le=3600)] | None = None
    """The standard deviation of aimless turning, in degrees/s."""
    turn_persistence_s: Seconds | None = None
    """How long an aimless turn lasts."""
    wall_following: Annotated[Number, Field(ge=-20, le=20)] | None = None
    """The liking for places beside a wall. Below 0, it prefers the open."""
    curiosity: Weight | None = None
    """The pull toward places not seen lately."""
    memory_s: Seconds | None = None
    """The time after which a place is half as attractive as one never seen."""
    doorway_pull: Weight | None = None
    """The pull toward a doorway, or the end of a ramp, that it has not just used."""
    shelter_pull: Weight | None = None
    """The pull back toward covered floor that it has found."""
    shelter_rest: Annotated[Number, Field(ge=0.01, le=1000)] | None = None
    """How many times longer it pauses under cover."""


if TYPE_CHECKING:
    ParameterName = str
else:
    ParameterName = Literal[tuple(Parameters.model_fields)]
Variation = dict[ParameterName, Annotated[Number, Field(ge=0, le=2)]]
PARAMETER_RANGES: dict[str, tuple[float, float]] = {
    name: (number["minimum"], number["maximum"])
    for name, field in Parameters.model_json_schema()["properties"].items()
    for number in field["anyOf"][:1]
}

_PROFILE_NAMES: tuple[Profile, ...] = ("balanced", "explorer", "shelter_seeker")
_PROFILE_TABLE = {
    "run_speed": (14.0, 17.0, 12.0),
    "speed_variation": (0.45, 0.45, 0.45),
    "speed_persistence_s": (1.0, 1.0, 1.0),
    "bout_s": (3.0, 4.5, 2.5),
    "pause_s": (2.5, 1.5, 3.5),
    "turn_noise": (60.0, 60.0, 60.0),
    "turn_persistence_s": (0.4, 0.4, 0.4),
    "wall_following": (1.2, 0.7, 1.3),
    "curiosity": (1.0, 2.0, 0.6),
    "memory_s": (60.0, 90.0, 60.0),
    "doorway_pull": (0.8, 1.0, 0.6),
    "shelter_pull": (0.25, 0.05, 0.6),
    "shelter_rest": (3.0, 1.5, 6.0),
}
PROFILES: dict[Profile, dict[str, float]] = {
    profile: {name: values[column] for name, values in _PROFILE_TABLE.items()}
    for column, profile in enumerate(_PROFILE_NAMES)
}


class Reaction(NamedTuple):
    """How the baseline answers one kind of stimulus."""

    preference: float
    steering_gain: float
    speed_change: float


REACTIONS: dict[StimulusType, Reaction] = {
    "light": Reaction(-0.45, 0.55, 0.10),
    "odour": Reaction(0.55, 0.55, 0.05),
    "sound": Reaction(-0.35, 0.45, 0.15),
}


class ReactionOverride(Model):
    """Null keeps the usual value for this kind of stimulus."""

    preference: Annotated[Number, Field(ge=-10, le=10)] | None = None
    """Positive approaches, negative avoids."""
    steering_gain: Annotated[Number, Field(ge=0, le=10)] | None = None
    speed_change: Annotated[Number, Field(ge=-10, le=10)] | None = None
    """The share by which speed rises at an exposure of 1."""


class StimulusResponse(Model):
    """Overrides by kind of stimulus."""

    enabled: Flag = True
    light: ReactionOverride = Field(default_factory=ReactionOverride)
    sound: ReactionOverride = Field(default_factory=ReactionOverride)
    odour: ReactionOverride = Field(default_factory=ReactionOverride)

    def reaction(self, kind: StimulusType) -> Reaction:
        """Return the values in force for one kind of stimulus."""
        if not self.enabled:
            return Reaction(0.0, 0.0, 0.0)
        return REACTIONS[kind]._replace(**getattr(self, kind).model_dump(exclude_none=True))


class Controller(Model):
    """What moves the rat."""

    model: ModelReference | None = None
    """A registered model, which then moves it in place of the baseline."""
    profile: Profile = "balanced"
    parameters: Parameters = Field(default_factory=Parameters)
    stimulus_response: StimulusResponse = Field(default_factory=StimulusResponse)
    variation: Variation | None = unwritten(None)
    """How a study's animals differ: the standard deviation of the logarithm of each parameter."""
    fit: Fit | None = unwritten(None)
    """The report that `fit` left."""

    @property
    def is_as_fitted(self) -> bool:
        return bool(self.fit and self.fit.parameters.items() <= self.resolved_parameters().items())

    def resolved_parameters(self) -> dict[str, float]:
        """Return the profile's parameters with the overrides applied."""
        return PROFILES[self.profile] | self.parameters.model_dump(exclude_none=True)
