"""The experiment document."""

import hashlib
import json
from typing import Annotated, Any, Literal

from pydantic import Field

from rodent.errors import UnknownName
from rodent.schemas import limits
from rodent.schemas.arena import Arena, Door, EntryPoint, Region, Shape
from rodent.schemas.base import (
    ANY_CASE,
    WHOLE,
    Angle,
    Height,
    Id,
    Label,
    Model,
    Notes,
    Number,
    Point,
    Reference,
    Seed,
    Share,
    Step,
    Steps,
    unwritten,
)
from rodent.schemas.controller import Controller
from rodent.schemas.effects import Effect
from rodent.schemas.materials import MaterialName, MaterialOverride
from rodent.schemas.readouts import BinSeconds, Readout
from rodent.schemas.stimuli import Source
from rodent.schemas.triggers import PassageAction, Trigger

SCHEMA_VERSION = 1


class SimulationSettings(Model):
    """The clock and the seed of a run, and the thresholds of its summary."""

    seed: Seed = 1
    dt: Annotated[Number, Field(ge=0.001, le=1)] = 0.1
    """Seconds a step."""
    steps: Steps = 3000
    entry_margin: Annotated[Number, Field(ge=0, le=50)] = 1.0
    """A return to a region is an entry only if the rat had gone further outside than this."""
    exposure_threshold: Share = 0.01
    """A step counts as exposed, or affected, above this."""
    bin_s: BinSeconds | None = unwritten(None)
    """Read-outs then also come for each stretch of this many seconds."""


class Environment(Model):
    """Weather kept as context. It is recorded, and never simulated."""

    source: Label = ""
    place: Label = ""
    time: Label = ""
    temperature_c: Annotated[Number, Field(ge=-100, le=100)] | None = None
    humidity_percent: Annotated[Number, Field(ge=0, le=100)] | None = None


class Rat(Model):
    """The body: a disc that turns, then moves forward."""

    start: Point
    heading: Angle = 0.0
    """Degrees: 0 faces +x and 90 faces +z."""
    radius: Annotated[Number, Field(ge=0.1, le=100)] = 2.5
    eye_height: Height = 4.0
    max_speed: Annotated[Number, Field(ge=0.001, le=1000)] = 50.0
    """cm/s."""
    max_turn_rate: Annotated[Number, Field(ge=0.001, le=180_000)] = 450.0
    """Degrees/s. One step never turns more than 180 degrees."""


class Treatment(Model):
    """A recorded condition and a scheduled event. Only an `effect` changes behaviour."""

    id: Id = "treatment"
    condition: Annotated[Literal["no_treatment", "placebo", "medicine"], ANY_CASE] = "no_treatment"
    dose: Annotated[Number, Field(ge=0)] | None = None
    unit: Label | None = None
    administration_step: Step = 0
    chamber: Reference | None = None
    """The region where it is given."""
    effect: Effect | None = unwritten(None)
    """What you assume that the medicine does. Under another condition it does nothing."""

    @property
    def assumed_effect(self) -> Effect | None:
        return self.effect if self.condition == "medicine" else None


class Document(Model):
    """A Rodent Lab experiment. Lengths are centimetres, and a point on the floor is [x, z]."""

    schema_version: Annotated[int, Field(strict=True, ge=1, le=SCHEMA_VERSION), WHOLE] = (
        SCHEMA_VERSION
    )
    name: Label = "Untitled experiment"
    template: Label | None = None
    """The preset that it began as."""
    notes: Notes = ""
    simulation: SimulationSettings = Field(default_factory=SimulationSettings)
    environment: Environment | None = None
    rat: Rat
    controller: Controller = Field(default_factory=Controller)
    arena: Arena
    """Where the rat starts."""
    arenas: list[Arena] = unwritten([], max_length=limits.ARENAS - 1)
    """Further arenas, which passages lead to. Each has its own origin."""
    materials: dict[MaterialName, MaterialOverride] = {}
    stimuli: Annotated[list[Source], Field(max_length=limits.SOURCES)] = []
    treatment: Treatment = Field(default_factory=Treatment)
    triggers: list[Trigger] = unwritten([], max_length=limits.TRIGGERS)
    readouts: list[Readout] = unwritten([], max_length=limits.READOUTS)

    @property
    def every_arena(self) -> list[Arena]:
        return [self.arena, *self.arenas]

    @property
    def regions(self) -> list[Region]:
        """Those of every arena, whose ids are unique among them all. So are the doors'."""
        return [region for arena in self.every_arena for region in arena.regions]

    @property
    def doors(self) -> list[Door]:
        return [door for arena in self.every_arena for door in arena.doors]

    @property
    def treatment_is_scheduled(self) -> bool:
        """Whether there is a treatment, and no trigger gives it."""
        actions = (action for t in self.triggers if t.enabled for action in t.actions)
        is_triggered = any(action.type == "treatment" for action in actions)
        return self.treatment.condition != "no_treatment" and not is_triggered

    def arena_named(self, name: str | None) -> Arena:
        """Return the arena with this id, or for None the first."""
        arenas = {arena.id: arena for arena in self.every_arena}
        if name is not None and name not in arenas:
            raise UnknownName("arena", name, arenas)
        return self.arena if name is None else arenas[name]

    def place_of(self, trigger: Trigger) -> tuple[Shape, str]:
        """Return the region or zone that a trigger watches, and its arena's id."""
        if trigger.zone:
            return trigger.zone, self.arena_named(trigger.zone.arena).id
        homes = ((region, arena.id) for arena in self.every_arena for region in arena.regions)
        return next(home for home in homes if home[0].id == trigger.region)

    def destination_of(self, trigger: Trigger, passage: PassageAction) -> tuple[EntryPoint, str]:
        """Return the entry point that a passage leads to, and its arena's id."""
        arena = self.arena_named(passage.arena or self.place_of(trigger)[1])
        return next(e for e in arena.entry_points if e.id == passage.entry_point), arena.id

    def to_dict(self) -> dict[str, Any]:
        """Return it as plain JSON values, with constant defaults filled in."""
        return self.model_dump(mode="json", warnings=False)


def document_sha256(document: dict[str, Any]) -> str:
    """Return the checksum of a filled-in document, whatever its key order or layout."""
    canonical = json.dumps(document, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
