"""What the services say to each other. Each message carries its version."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from rodent.schemas.diagnostics import Diagnostic, Report
from rodent.schemas.materials import MaterialName
from rodent.schemas.studies import StudyPlan, VariationSource

MESSAGE_VERSION = 1
JsonObject = dict[str, Any]
Value = TypeVar("Value")
_DEEPEST = 64
_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")


def check_plain(value: Value) -> Value:
    """Refuse what Python reads as JSON, and PostgreSQL or a reply could not then hold."""
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        if any(isinstance(item, str) and _UNWRITABLE.search(item) for item in level):
            raise ValueError("its text holds a NUL, or half of a surrogate pair")
        level = [
            inner
            for item in level
            if isinstance(item, dict | list)
            for inner in ([*item, *item.values()] if isinstance(item, dict) else item)
        ]
    if level:
        raise ValueError(f"it nests more than {_DEEPEST} deep")
    return value


GivenObject = Annotated[JsonObject, AfterValidator(check_plain)]
"""An object that comes from a user."""


def _known(version: int) -> int:
    if version != MESSAGE_VERSION:
        raise ValueError(
            f"message version {version} is not known; this service speaks {MESSAGE_VERSION}"
        )
    return version


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    schema_version: Annotated[int, AfterValidator(_known)] = MESSAGE_VERSION


class Template(Message):
    name: str
    title: str
    notes: str
    document: JsonObject


class Templates(Message):
    items: list[Template]


class DocumentMessage(Message):
    document: GivenObject


class Accepted(Message):
    """A document without errors, with its defaults filled in."""

    document: JsonObject
    sha256: str
    warnings: list[Diagnostic]


class Plan(Message):
    """What a batch or a run asks for beyond its experiment."""

    document: JsonObject
    steps: int
    changes: JsonObject = {}
    variants: dict[str, JsonObject] = {}
    """Overrides by id, for each variant."""


class AcceptedPlan(Message):
    changes: JsonObject
    """As a run's provenance writes them."""
    variants: dict[str, JsonObject]
    """Each variant's whole document."""
    warnings: list[Diagnostic]


class StudyRequest(Message):
    document: JsonObject
    design: JsonObject


class StudySize(BaseModel):
    """What a sound design comes to."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    animals: int
    """The simulated animals of all the pools."""
    steps: int
    """Over all of those."""
    readouts: list[str]
    variation: dict[str, float]
    variation_source: VariationSource


class StudyCheck(Message):
    ok: bool
    diagnostics: list[Diagnostic]
    """Their pointers are into the design."""
    size: StudySize | None
    """Null unless it is `ok`."""


class PlannedStudy(Message):
    """The design, with its defaults, and the plan are empty if the design has errors."""

    check: StudyCheck
    design: JsonObject = {}
    plan: StudyPlan | None = None


class EditMessage(BaseModel):
    source: Annotated[str, Field(max_length=100)] = "api"
    patch: list[GivenObject]
    """A JSON Patch."""


class DryRun(DocumentMessage):
    edits: list[EditMessage]


class Preview(Message):
    document: Any
    diff: list[JsonObject]
    inverse: list[JsonObject]
    before: Report
    after: Report


Ring = list[tuple[float, float]]
Area = list[list[Ring]]
"""Polygons, each as its outer ring and then its holes."""


class SolidShape(BaseModel):
    kind: Literal["outer", "wall", "door", "edge"]
    corners: Ring
    height: float
    material: MaterialName
    wall: str | None
    door: str | None


class RegionShape(BaseModel):
    id: str
    corners: Ring
    heights: list[float] | None
    """At each corner; null where it keeps the height of the floor that it is drawn on."""
    middle: tuple[float, float] | None
    """The roomiest point at which the rat counts as in it; null if there is none."""


class FloorPatch(BaseModel):
    """A flat or evenly sloping piece of floor, in one region and of one material."""

    region: str
    material: MaterialName
    rings: list[Ring]
    heights: list[list[float]]
    """At each corner of each ring."""


class RoofShape(BaseModel):
    region: str
    rings: list[Ring]
    resting_height: float | None
    """The lowest of the walls around it; null unless there are walls all round."""


class Inspection(Message):
    """All that an editor needs to know of a document's text, from one check."""

    report: Report
    document: JsonObject | None
    """With its defaults filled in; null while its syntax, structure or references are faulty."""
    text: str | None = None
    """In that case the text as it was decoded, if it could be, for mending."""
    unreachable: Area
    """In the first arena."""
    unreachable_by_arena: dict[str, Area] = {}
    """The free floor that the rat cannot get to, by the id of each arena."""
    definitions: dict[str, str] = {}
    """What each sound read-out means."""


class GeometryRequest(DocumentMessage):
    arena: str | None = None
    """The id of the arena to draw. Null is the first."""


class Merge(Message):
    """Two edits of one document. All three have their defaults filled in."""

    base: GivenObject
    mine: GivenObject
    theirs: GivenObject
    keep_theirs: list[str] = []
    """The paths of the clashes in which their value wins. Mine wins the others."""


class Clash(BaseModel):
    """A value that both changed. It is null on the side that deleted it."""

    path: str
    mine: Any
    theirs: Any


class Renamed(BaseModel):
    """An object of mine that got another id, because theirs has a new one with the same."""

    kind: str
    before: str
    after: str


class Merged(Message):
    document: JsonObject
    clashes: list[Clash]
    renamed: list[Renamed]


class Geometry(Message):
    """An arena as the engine sees it. Regions come largest first, the order to draw them in."""

    floor: Ring
    solids: list[SolidShape]
    regions: list[RegionShape]
    patches: list[FloorPatch]
    """They cover the floor, and do not overlap."""
    roofs: list[RoofShape]
    reachable: Area
    """Where the rat's centre can get to."""
    unreachable: Area
    """Where it would fit, and cannot get to."""
