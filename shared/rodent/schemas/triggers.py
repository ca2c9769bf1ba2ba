"""Triggers: what the apparatus does in answer to the rat."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator
from pydantic_core import PydanticCustomError

from rodent.schemas import limits
from rodent.schemas.arena import Shape
from rodent.schemas.base import ANY_CASE, Flag, Id, Label, Model, Number, Reference, type_named

Seconds = Annotated[Number, Field(ge=0, le=1e8)]


class TriggerZone(Shape):
    """A part of the floor that only its trigger knows of."""

    arena: Reference | None = None
    """Null is the first arena."""


class _Action(Model):
    type: str
    delay_s: Seconds = 0.0
    """From the firing, rounded to whole steps."""


class DoorAction(_Action):
    """Opens or closes a door."""

    type: Annotated[Literal["door"], ANY_CASE]
    door: Reference
    open: Flag


class SourceAction(_Action):
    """Switches a source on or off."""

    type: Annotated[Literal["source"], ANY_CASE]
    source: Reference
    active: Flag


class TreatmentAction(_Action):
    """Gives the treatment, which is then not given at its `administration_step`."""

    type: Annotated[Literal["treatment"], ANY_CASE]


class MarkAction(_Action):
    """Adds a named event to the run."""

    type: Annotated[Literal["mark"], ANY_CASE]
    name: Id


class EndAction(_Action):
    """Ends the run, or the episode."""

    type: Annotated[Literal["end"], ANY_CASE]


class PassageAction(_Action):
    """Moves the rat to an entry point. The jump takes no time, and adds no distance."""

    type: Annotated[Literal["passage"], ANY_CASE]
    entry_point: Reference
    arena: Reference | None = None
    """The entry point's. Null is the arena that the trigger is in."""
    pair: Id | None = None
    """The same in both directions of a two-way passage."""
    one_way: Flag = False
    """Says that there is meant to be no way back."""


Action = Annotated[
    Annotated[DoorAction, Tag("door")]
    | Annotated[SourceAction, Tag("source")]
    | Annotated[TreatmentAction, Tag("treatment")]
    | Annotated[MarkAction, Tag("mark")]
    | Annotated[EndAction, Tag("end")]
    | Annotated[PassageAction, Tag("passage")],
    Discriminator(type_named),
]


class Trigger(Model):
    """Watches the rat's centre, and acts when it enters, leaves or stays in a place."""

    id: Id
    label: Label = ""
    enabled: Flag = True
    region: Reference | None = None
    """Its whole shape counts, whatever is drawn on it. Give a region or a zone."""
    zone: TriggerZone | None = None
    when: Annotated[Literal["enter", "leave", "stay"], ANY_CASE] = "enter"
    stay_s: Annotated[Seconds, Field(gt=0)] | None = None
    """For `stay`: how long the rat must be inside without a break."""
    repeat: Flag = False
    """Whether it fires each time, or only the first."""
    actions: Annotated[list[Action], Field(max_length=limits.ACTIONS)] = []

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.region is None and self.zone is None:
            raise PydanticCustomError("missing-field", "give it a region or a zone")
        if self.region is not None and self.zone is not None:
            raise ValueError("it has a region and a zone; keep one")
        if self.when == "stay" and self.stay_s is None:
            raise PydanticCustomError("missing-field", "give it stay_s, the seconds to stay for")
        if self.when != "stay" and self.stay_s is not None:
            raise PydanticCustomError(
                "invalid-value",
                'only a stay has stay_s; remove it, or set "when" to "stay"',
                {"field": "stay_s"},
            )
        return self
