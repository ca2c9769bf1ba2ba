"""Turns pydantic's errors into messages that name the field and the fix."""

import re
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel, Tag, ValidationError
from pydantic_core import ErrorDetails

from rodent.errors import shorten, suggest
from rodent.schemas import limits
from rodent.schemas.diagnostics import Diagnostic, Path, pointer_to

_EXPECTED = {
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "string_unicode": "valid Unicode text",
    "list_type": "a list in [ ]",
    "tuple_type": "a list of numbers in [ ]",
    "dict_type": "an object in {{ }}",
    "model_type": "an object in {{ }}",
    "greater_than": "more than {gt:,.15g}",
    "greater_than_equal": "at least {ge:,.15g}",
    "less_than": "less than {lt:,.15g}",
    "less_than_equal": "at most {le:,.15g}",
    "too_short": "a list of at least {min_length}",
}
_SIZES = {"width", "depth", "steps"}


class _Place(NamedTuple):
    """Where an error lies, the type wanted there, and the type that holds it."""

    path: Path
    kind: Any
    holder: Any


class Fault(NamedTuple):
    """One thing that the schema refuses."""

    code: str
    path: Path
    message: str
    holder: Any
    """The type of the object that holds the refused value."""

    def to_diagnostic(self) -> Diagnostic:
        pointer = pointer_to(self.path)
        return Diagnostic(
            code=self.code, message=self.message, pointer=pointer, key=f"{self.code}:{pointer}"
        )


def explain(error: ValidationError, kind: Any, value: object, root: Path = ()) -> list[Fault]:
    """Describe what validating `value` as `kind` found, with `root` before each path."""
    found: dict[tuple[str, Path], Fault] = {}
    for detail in error.errors(include_url=False)[: limits.DIAGNOSTICS + 1]:
        place = _locate(kind, detail["loc"], detail["type"] == "extra_forbidden")
        code, path, complaint = _describe(detail, place._replace(path=(*root, *place.path)))
        name = spell_path(path[len(root) :], value, root)
        found[code, path] = Fault(code, path, name + complaint, place.holder)
    return list(found.values())


def _bare(kind: Any) -> Any:
    """Strip annotations and `| None` from a type."""
    origin, members = get_origin(kind), get_args(kind)
    optional = origin in (Union, UnionType) and type(None) in members
    return _bare(members[0]) if origin is Annotated or optional else kind


def _tagged(kind: Any) -> dict[str, Any]:
    """Return the members of a tagged union by tag; nothing for any other type."""
    members = get_args(kind) if get_origin(kind) is Union else ()
    return {
        note.tag: get_args(member)[0]
        for member in members
        for note in get_args(member)
        if isinstance(note, Tag)
    }


def _locate(kind: Any, location: Path, unknown: bool) -> _Place:
    """Follow pydantic's location through the types, dropping the parts that are not in the data."""
    path: Path = ()
    kind, holder = _bare(kind), None
    for part in location:
        if part == "[key]" and get_origin(holder) is dict and not unknown:
            kind = _bare(get_args(holder)[0])
        elif part in _tagged(kind):
            kind = _tagged(kind)[str(part)]
        else:
            path, holder = (*path, part), kind
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                field = kind.model_fields.get(str(part))
                kind = _bare(field.annotation) if field else None
            else:
                kind = _bare(get_args(kind)[-1]) if get_args(kind) else None
    return _Place(path, kind, holder)


def _describe(detail: ErrorDetails, place: _Place) -> tuple[str, Path, str]:
    """Return a fault's code, its path, and the words that follow its name."""
    error, given, context, path = detail["type"], detail["input"], detail.get("ctx", {}), place.path
    if error in ("extra_forbidden", "invalid_key"):
        unused = suggest(str(path[-1]), place.holder.model_fields)
        return "unknown-field", path, f" is not a known field. {unused}"
    if error == "missing" and get_origin(place.holder) is tuple:
        return _wrong_length(path[:-1], place.holder, given)
    if error == "missing":
        return "missing-field", path, " is missing. Add it."
    if error == "too_long" and get_origin(place.kind) is tuple:
        return _wrong_length(path, place.kind, given)
    if error in ("too_long", "string_too_long"):
        unit = "items" if error == "too_long" else "characters"
        return "too-large", path, f" is over the limit of {context['max_length']:,} {unit}."
    if error == "union_tag_not_found" and isinstance(given, dict):
        choices = ", ".join(_tagged(place.kind))
        return "missing-field", (*path, "type"), f" is missing. Choose from: {choices}."
    if error == "union_tag_not_found":
        error = "model_type"
    if error == "union_tag_invalid":
        return "invalid-value", (*path, "type"), _not_a_choice(given["type"], _tagged(place.kind))
    if error == "literal_error" and get_origin(place.kind) is Literal:
        is_material = isinstance(given, str) and any("material" in str(p) for p in path[-2:])
        code = "unknown-reference" if is_material else "invalid-value"
        return code, path, _not_a_choice(given, get_args(place.kind))
    if error == "string_pattern_mismatch":
        wanted = "like '#4c78a8'" if path[-1] == "colour" else "letters, digits, _ and - only"
        return "invalid-value", path, f" must be {wanted}, not {shorten(given)}."
    if error in _EXPECTED:
        too_large = context.get("le") in (limits.SIDE_CM, limits.STEPS) and path[-1] in _SIZES
        complaint = f" must be {_EXPECTED[error].format(**context)}, not {_as_json(given)}."
        return "too-large" if too_large else "invalid-value", path, complaint
    # What is left comes from the schemas' own validators, which may name a code and a field.
    code = error if "-" in error else "invalid-value"
    path = (*path, context["field"]) if "field" in context else path
    return code, path, f": {context.get('error', detail['msg'])}."


def _wrong_length(path: Path, kind: Any, given: object) -> tuple[str, Path, str]:
    complaint = f" must be a list of {len(get_args(kind))} numbers, not {shorten(given)}."
    return "invalid-value", path, complaint


def _not_a_choice(given: object, choices: Any) -> str:
    return f" cannot be {_as_json(given)}. {suggest(str(given), choices)}"


def _as_json(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    return shorten(value)


def spell_path(path: Path, value: Any, root: Path = ()) -> str:
    """Write a path as people read it, such as `arena.doors['gate'].width`."""
    text = ".".join(map(str, root))
    for part in path:
        try:
            value = value[part]
        except (LookupError, TypeError):
            value = None
        if isinstance(part, int):
            known_as = value.get("id") if isinstance(value, dict) else None
            text += f"[{shorten(known_as) if isinstance(known_as, str) else part}]"
        else:
            text += f".{part}" if re.fullmatch(r"[\w-]{1,70}", part) else f"[{shorten(part)}]"
    return text.removeprefix(".") or "The document"
