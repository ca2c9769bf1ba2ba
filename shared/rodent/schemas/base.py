"""The model and the value types from which every schema is built."""

import functools
import numbers
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
)

from rodent.errors import InvalidExperiment, UnknownName
from rodent.schemas import limits
from rodent.schemas.faults import explain

READOUT = "readout"
UNASSIGNED = "unassigned"


def _whole(value: object) -> object:
    """Let 3000.0 and NumPy's integers count as whole numbers, but not `true`."""
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value


def _python_scalar(value: Any) -> object:
    return value.item() if getattr(value, "shape", None) == () else value


def lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def type_named(part: Any) -> str | None:
    """Return the `type` of a source or an action, by which its model is chosen."""
    named = part.get("type") if isinstance(part, dict) else getattr(part, "type", None)
    return None if named is None else str(lower_case(named))


def unwritten(default: Any, **options: Any) -> Any:
    """Declare a field that a document leaves out while it has its default.

    An experiment that does not use it so keeps its text and its checksum.
    """
    return Field(
        default,
        exclude_if=lambda value: value == default,
        json_schema_extra={"x-unwritten-default": True},
        **options,
    )


def _not_reserved(name: str) -> str:
    if name == UNASSIGNED:
        raise ValueError(f"'{UNASSIGNED}' is kept for floor outside every region; pick another id")
    if name == READOUT:
        raise ValueError(f"'{READOUT}' is kept for the read-outs' columns; pick another id")
    return name


def _without_null(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a null character, which no database stores; remove it")
    return text


ANY_CASE = BeforeValidator(lower_case)
WHOLE = BeforeValidator(_whole)

Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Flag = Annotated[bool, Field(strict=True), BeforeValidator(_python_scalar)]
Share = Annotated[Number, Field(ge=0, le=1)]
Step = Annotated[int, Field(strict=True, ge=0, le=limits.STEPS), WHOLE]
Steps = Annotated[int, Field(strict=True, ge=1, le=limits.STEPS), WHOLE]
Seed = Annotated[int, Field(strict=True, ge=0, le=limits.SEED), WHOLE]
Workers = Annotated[int, Field(strict=True, ge=1, le=1024), WHOLE]
Angle = Annotated[Number, Field(ge=-3600, le=3600)]
Coordinate = Annotated[Number, Field(ge=-2 * limits.SIDE_CM, le=2 * limits.SIDE_CM)]
Length = Annotated[Number, Field(ge=0.001, le=2 * limits.SIDE_CM)]
Height = Annotated[Number, Field(ge=0, le=limits.SIDE_CM)]
Point = tuple[Coordinate, Coordinate]
Label = Annotated[str, Field(strict=True, max_length=500), AfterValidator(_without_null)]
Notes = Annotated[str, Field(strict=True, max_length=100_000), AfterValidator(_without_null)]
Reference = Annotated[str, Field(strict=True, max_length=100)]
Id = Annotated[Reference, Field(pattern=r"^[A-Za-z0-9_-]+$"), AfterValidator(_not_reserved)]


class Model(BaseModel):
    """Refuses unknown fields, and checks each value that is assigned later.

    An assignment checks its own field alone, so related fields can be edited in any order.
    """

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    def __setattr__(self, name: str, value: object) -> None:
        fields = type(self).model_fields
        if name not in fields:
            raise UnknownName(f"{type(self).__name__} field", name, fields)
        super().__setattr__(name, checked(field_type(type(self), name), value, name))


@functools.cache
def field_type(model: type[Model], name: str) -> Any:
    return model.model_fields[name].rebuild_annotation()


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def checked(kind: Any, value: object, name: str) -> Any:
    """Return `value` as the type `kind`, or raise its faults under the name the user knows."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        faults = explain(error, kind, value, (name,) if name else ())
        raise InvalidExperiment([fault.to_diagnostic() for fault in faults]) from None
