"""The arena: its floor, regions, walls, doors and bridges."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from rodent.schemas import limits
from rodent.schemas.base import (
    ANY_CASE,
    Angle,
    Coordinate,
    Flag,
    Height,
    Id,
    Label,
    Length,
    Model,
    Number,
    Point,
    Reference,
    Step,
    lower_case,
    unwritten,
)
from rodent.schemas.materials import MaterialName

SHORTEST_CM = 0.001
DOOR_STATES = {"open": True, "closed": False}
DOOR_STATE_FIELDS = ("state", "default_state")


def _simple(corners: list[Point]) -> list[Point]:
    import shapely  # here, so that the schemas load without NumPy

    shape = shapely.Polygon(corners)
    if not shape.is_valid or shape.area < SHORTEST_CM**2:
        raise ValueError("its sides cross or enclose no area; list the corners in order around it")
    return corners


Polygon = Annotated[
    list[Point], Field(min_length=3, max_length=limits.POLYGON_CORNERS), AfterValidator(_simple)
]
Side = Annotated[Number, Field(ge=1, le=limits.SIDE_CM)]
RegionKind = Literal["floor", "corridor", "shelter", "chamber", "ramp", "bridge", "platform"]


class Shape(Model):
    rect: tuple[Coordinate, Coordinate, Length, Length] | None = None
    """[x, z, width, depth]. Give exactly one of rect, circle and polygon."""
    rotation: Angle = 0.0
    """Degrees that a rect is turned about its centre, clockwise from above."""
    circle: tuple[Coordinate, Coordinate, Length] | None = None
    """[x, z, radius]."""
    polygon: Polygon | None = None

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        shapes = [name for name in ("rect", "circle", "polygon") if getattr(self, name)]
        if not shapes:
            raise PydanticCustomError("missing-field", "give it a rect, a circle or a polygon")
        if len(shapes) > 1:
            raise ValueError(f"it has a {' and a '.join(shapes)}; keep one shape")
        if self.rotation and not self.rect:
            raise ValueError("only a rect can have a rotation; remove it")
        return self


class _Named(Model):
    id: Id
    label: Label = ""


class Region(Shape, _Named):
    """A named part of the floor. Where regions overlap, the smallest counts, then the first."""

    kind: Annotated[RegionKind, ANY_CASE] = "floor"
    tags: Annotated[list[Label], Field(max_length=50)] = []
    elevation: Height | None = None
    """Null keeps the height of the floor that it is drawn on."""
    covered: Flag | None = None
    """Null means true for a shelter, and otherwise keeps the cover that it is drawn under."""
    material: MaterialName | None = None
    """Null keeps the material of the floor that it is drawn on."""
    colour: Annotated[Reference, Field(pattern=r"^#([0-9A-Fa-f]{3}){1,2}$")] | None = None
    """Such as "#4c78a8"."""

    @property
    def own_cover(self) -> bool | None:
        """Whether it has a roof, or None where it leaves that to the floor around it."""
        return True if self.covered is None and self.kind == "shelter" else self.covered


class Wall(Model):
    """The rectangle around a centre line, with flat ends."""

    id: Id
    label: Label = ""
    start: Point
    end: Point
    thickness: Length = 2.0
    height: Height | None = None
    """Null takes the arena's. Height 0 is an open edge: it stops the rat and nothing else."""
    material: MaterialName | None = None
    """Null takes the arena's."""
    enabled: Flag = True

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if math.dist(self.start, self.end) < SHORTEST_CM:
            raise ValueError("its start and end are the same point; move one")
        return self


class DoorEvent(Model):
    """Opens or closes a door once `step` steps are done."""

    step: Step
    open: Flag


def _add_door_spellings(schema: dict[str, Any]) -> None:
    for name in DOOR_STATE_FIELDS:
        schema["properties"][name] = {
            "enum": list(DOOR_STATES),
            "description": "Another spelling of `open`.",
            "writeOnly": True,
        }


class Door(Model):
    """A doorway in a wall, centred on the wall's nearest point to `position`."""

    model_config = ConfigDict(json_schema_extra=_add_door_spellings)

    id: Id
    label: Label = ""
    wall: Reference
    position: Point
    width: Length
    open: Flag = True
    material: MaterialName | None = None
    """Null takes the wall's."""
    enabled: Flag = True
    """A disabled door leaves the wall whole."""
    events: Annotated[list[DoorEvent], Field(max_length=limits.EVENTS)] = []

    @model_validator(mode="before")
    @classmethod
    def _fold_spellings(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.keys().isdisjoint(DOOR_STATE_FIELDS):
            return data
        folded = dict(data)
        for name in DOOR_STATE_FIELDS:
            if name in folded:
                word = lower_case(folded.pop(name))
                if not isinstance(word, str) or word not in DOOR_STATES:
                    raise PydanticCustomError(
                        "invalid-value", "write 'open' or 'closed'", {"field": name}
                    )
                if folded.setdefault("open", DOOR_STATES[word]) is (not DOOR_STATES[word]):
                    raise PydanticCustomError(
                        "door-state-conflict",
                        "the door is said to be both open and closed; keep only `open`",
                        {"field": name},
                    )
        return folded


class Ramp(Model):
    """A region that rises evenly from `low_end` to the deck's height at `high_end`."""

    region: Reference
    low_end: Point
    high_end: Point

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if math.dist(self.low_end, self.high_end) < SHORTEST_CM:
            raise ValueError("its low_end and high_end are the same point; move one")
        return self


class Bridge(Model):
    """Raised regions, and the ramps that lead up to them."""

    id: Id
    label: Label = ""
    deck: Annotated[list[Reference], Field(min_length=1, max_length=limits.REGIONS)]
    ramps: Annotated[list[Ramp], Field(max_length=limits.REGIONS)] = []


class EntryPoint(Model):
    """Where a passage puts the rat."""

    id: Id
    label: Label = ""
    position: Point
    heading: Angle | None = None
    """Null keeps the heading that it had."""


class Arena(Model):
    """A floor from [0, 0] to [width, depth], in centimetres, and all that stands on it."""

    id: Id = unwritten("main")
    label: Label = unwritten("")
    width: Side
    depth: Side
    outline: Polygon | None = None
    """The edge of the floor. Null is the whole rectangle."""
    wall_height: Height = 40.0
    wall_material: MaterialName = "painted_steel"
    regions: Annotated[list[Region], Field(max_length=limits.REGIONS)] = []
    walls: Annotated[list[Wall], Field(max_length=limits.WALLS)] = []
    doors: Annotated[list[Door], Field(max_length=limits.DOORS)] = []
    bridges: Annotated[list[Bridge], Field(max_length=limits.REGIONS)] = []
    entry_points: list[EntryPoint] = unwritten([], max_length=limits.ENTRY_POINTS)

    @property
    def corners(self) -> list[Point]:
        """The corners of the floor."""
        width, depth = self.width, self.depth
        return self.outline or [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)]

    @model_validator(mode="after")
    def _outline_fits(self) -> Self:
        for x, z in self.outline or ():
            if not (0 <= x <= self.width and 0 <= z <= self.depth):
                raise PydanticCustomError(
                    "invalid-value",
                    f"the corner [{x:g}, {z:g}] is outside the {self.width:g} x {self.depth:g} cm "
                    "floor; move it, or raise the width and depth",
                    {"field": "outline"},
                )
        return self
