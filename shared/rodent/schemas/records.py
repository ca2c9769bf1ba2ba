"""What a run says about itself: its events and its provenance."""

from typing import Any, Literal, NotRequired

from pydantic import ConfigDict, Field, StrictBool, StrictInt, with_config
from typing_extensions import TypedDict

from rodent.schemas.base import Model, Seed, Share, Step, unwritten
from rodent.schemas.changes import Change
from rodent.schemas.models import ModelReference
from rodent.schemas.tracks import TrackRecord

RUN_FORMAT = "rodent-run"
RUN_FORMAT_VERSION = 1
NWB_HEADER = "general/data_collection"
NWB_ROWS = "processing/behavior/rows"

Event = dict[str, Any]
"""`step`, `time`, `type`, `id` and `origin`, then what the event set."""
Summary = dict[str, Any]

EventType = Literal[
    "door", "source", "treatment", "controller", "trigger", "mark", "passage", "end", "skipped"
]
EventOrigin = Literal["schedule", "trigger", "intervention"]
"""In the order in which a step's events are listed."""


@with_config(ConfigDict(extra="allow"))
class RunEvent(TypedDict):
    """As much of an event as a viewer relies on."""

    step: StrictInt
    time: float
    type: EventType
    id: str | None
    origin: EventOrigin
    open: NotRequired[StrictBool]
    active: NotRequired[StrictBool]
    position: NotRequired[tuple[float, float]]
    condition: NotRequired[str]
    profile: NotRequired[str]
    model: NotRequired[ModelReference | None]
    trigger: NotRequired[str]
    arena: NotRequired[str]
    limit: NotRequired[Literal["waiting_firings", "jumps_a_step"]]


class Intervention(Model):
    """A change, made once `step` steps were done."""

    step: Step
    change: Change
    author: str | None = None
    """The id of the user who made it in a live run."""


class TrackProvenance(TrackRecord):
    """The track that a run was made from."""

    off_floor: Share
    """Of the samples with a position, those left out for lying far off the floor."""


class Provenance(Model):
    """All that is needed to make a run again."""

    simulated: bool
    engine_version: int
    library_version: str
    seed: Seed | None
    """Null for a track."""
    steps: Step
    controller: dict[str, Any]
    """What moved the rat at the start."""
    changes: dict[str, list[dict[str, Any]]]
    """The interventions, as `Experiment.run` takes them."""
    document_sha256: str
    document: dict[str, Any]
    track: TrackProvenance | None = unwritten(None)


class RunHeader(Model):
    """All of a saved run but its rows."""

    format: Literal["rodent-run"]
    schema_version: int = Field(strict=True)
    provenance: Provenance
    summary: Summary
    events: list[Event]
    columns: dict[str, Literal["int64", "float64", "bool", "text"]]
    """The name and type of each column of the rows, in order."""
