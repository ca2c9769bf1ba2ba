"""The protocol of live runs: JSON messages over a WebSocket."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from rodent.schemas.base import Flag, Number, Reference, Seed, Step, Steps
from rodent.schemas.changes import Change
from rodent.schemas.diagnostics import Diagnostic
from rodent.schemas.document import Document
from rodent.schemas.messages import DocumentMessage, GivenObject, Message
from rodent.schemas.models import ModelReference
from rodent.schemas.records import Event

MESSAGE_BYTES = 65_536
MOST_STEPS_A_COMMAND = 100_000
TAKEN_OVER, ACCESS_ENDED, TRY_AGAIN = 4409, 4403, 1013
"""Codes with which the server closes. Only after the last is it worth attaching again."""
RUN_FAILED = "run-failed"


class _Command(Message):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")] | None = None
    """Comes back in the reply. A command with the last one's id is not carried out again."""


class Start(_Command):
    """Begin a new live run of an experiment's version, by default the newest."""

    type: Literal["start"] = "start"
    experiment_id: UUID
    version: Annotated[int, Field(ge=1, le=2**31 - 1)] | None = None
    seed: Seed | None = None
    steps: Steps | None = None
    paused: Flag = False


class Continue(_Command):
    """Begin a new live run, paused, from a step of a saved run."""

    type: Literal["continue"] = "continue"
    run_id: UUID
    step: Step
    steps: Steps | None = None
    """Its whole length; by default the document's, or as long again if that is reached."""
    replaces: UUID | None = None
    """A live run of one's own to end, if it is paused and a stored run holds all of it."""


class Attach(_Command):
    """Take a live run up again. Any other connection to it is closed."""

    type: Literal["attach"] = "attach"
    live_id: UUID
    seen_step: Step = 0
    """The last step that was shown, to which a restarted service catches up."""


class Plain(_Command):
    """`reset` goes back to step 0 with no interventions; `end` forgets the live run."""

    type: Literal["pause", "resume", "reset", "save", "end"]


class TakeSteps(_Command):
    """Pause, and take some steps."""

    type: Literal["step"] = "step"
    count: Annotated[Steps, Field(le=MOST_STEPS_A_COMMAND)] = 1


class SetSpeed(_Command):
    """Simulated seconds a second. It never changes a result."""

    type: Literal["speed"] = "speed"
    speed: Annotated[Number, Field(ge=0.01, le=1000)]


class Intervene(_Command):
    """Change doors, sources or the controller. Naming a profile hands the rat to the baseline."""

    type: Literal["change"] = "change"
    change: Change


class SetOverlay(_Command):
    """Have the field of a type of stimulus or of one source sent as it changes; null stops it."""

    type: Literal["overlay"] = "overlay"
    stimulus: Reference | None


Command = Annotated[
    Start | Continue | Attach | Plain | TakeSteps | SetSpeed | Intervene | SetOverlay,
    Field(discriminator="type"),
]


class SourceState(BaseModel):
    active: bool
    position: tuple[float, float]
    exposure: float


class Subject(BaseModel):
    """What is being run."""

    experiment_id: UUID
    version: int
    document: Document
    """The version's, with the run's own seed and any variant's changes."""


class Frame(Message):
    """The run now. One answers each command, and others come as it runs."""

    type: Literal["frame"] = "frame"
    reply_to: str | None = None
    live_id: UUID
    step: int
    steps: int
    time: float
    running: bool
    ended: bool
    """Whether a trigger has ended the run, which then takes no more steps."""
    speed: float
    arena: str
    """The rat's. Its place and its trail are in that arena's own coordinates."""
    x: float
    z: float
    elevation: float
    heading: float
    region: str
    doors: dict[str, bool]
    sources: dict[str, SourceState]
    dominant_source: str | None
    profile: str
    model: ModelReference | None
    warning: str | None
    """Says so while the model is one that was trained with another `dt`."""
    trail: list[tuple[float, float, float]]
    """The path (x, z, elevation) since the last frame, thinned if it is long."""
    jumped: bool
    """Whether the rat has taken a passage since. The trail then begins where it last arrived."""
    events: list[Event]
    """Those since the last frame, and any earlier ones that a saved run lists after them."""
    events_before: int
    """How many of the events sent so far come before these."""
    from_start: bool
    """Whether the trail and the events are from step 0, and replace those sent before."""
    subject: Subject | None
    """Given when `from_start` is true."""
    saved_run_id: UUID | None


class FieldMap(Message):
    """Exposures at the centres of equal cells over the arena's rectangle, a row for each z."""

    type: Literal["field"] = "field"
    stimulus: str
    arena: str
    step: int
    values: list[list[float]]


class Refusal(Message):
    """A command that changed nothing or, with the code `run-failed`, why the run has paused."""

    type: Literal["error"] = "error"
    reply_to: str | None = None
    code: str
    detail: str
    diagnostics: list[Diagnostic] = []


Notice = Annotated[Frame | FieldMap | Refusal, Field(discriminator="type")]


class FieldRequest(DocumentMessage):
    """Triggers are left out, since they depend on a rat. Give what they did as `changes`."""

    stimulus: Reference
    """A type, or one source's id."""
    arena: Reference | None = None
    """Null is the first."""
    after_steps: Annotated[Step, Field(le=3_000_000)] = 0
    """Up to more than a stored recording holds."""
    changes: GivenObject = {}
    """Interventions on the way, as a run's provenance has them."""
    cells: Annotated[int, Field(ge=2, le=300)] = 100
    """Along the longer side."""
