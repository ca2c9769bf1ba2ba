"""Fields that the schema refuses, and the repairs for them."""

from typing import Any

from pydantic import ValidationError

from rodent.errors import InvalidExperiment, nearest_name
from rodent.schemas import MATERIALS, Document, Door, Ramp, Region, Trigger, Wall
from rodent.schemas.arena import DOOR_STATE_FIELDS
from rodent.schemas.base import checked, field_type
from rodent.schemas.faults import Fault, explain
from rodent.schemas.triggers import TriggerZone
from rodent.validation.findings import Code, Finding, Fix, put, remove, rename, value_at
from rodent.validation.structure import codes
from rodent.validation.structure.spelling import is_slip


def read_fields(data: Any) -> tuple[Document | None, list[Fault]]:
    """Return the document, or else the faults that keep the data from being one."""
    try:
        return Document.model_validate(data), []
    except ValidationError as error:
        return None, explain(error, Document, data)


def with_repair(data: Any, fault: Fault) -> tuple[Code, Finding]:
    code = codes.STRUCTURE_CODES[fault.code]
    fixer = {
        codes.UNKNOWN_FIELD: _rename_field,
        codes.UNKNOWN_REFERENCE: _rename_material,
        codes.DOOR_STATE_CONFLICT: _keep_one_state,
    }.get(code)
    holders = (value_at(data, fault.path[:depth]) for depth in range(len(fault.path) + 1))
    related = tuple(
        h["id"] for h in holders if isinstance(h, dict) and isinstance(h.get("id"), str)
    )
    return code, Finding(fault.path, fault.message, related, fixer and fixer(data, fault))


def meant_field(fault: Fault) -> str | None:
    """Return the field that an unknown one was probably meant to be."""
    return nearest_name(str(fault.path[-1]), fault.holder.model_fields)


def _rename_field(data: Any, fault: Fault) -> Fix | None:
    name, holder = meant_field(fault), value_at(data, fault.path[:-1])
    if name is None or name in holder:
        return None
    value = holder[fault.path[-1]]
    try:
        checked(field_type(fault.holder, name), value, name)
        if fault.holder in (
            Region,
            Wall,
            Door,
            Ramp,
            Trigger,
            TriggerZone,
        ):  # their fields must also agree
            known = holder.keys() & {*fault.holder.model_fields, *DOOR_STATE_FIELDS}
            checked(fault.holder, {key: holder[key] for key in known} | {name: value}, "")
    except InvalidExperiment as refusal:
        # Other misspellings are mended in their turn; a refused value means a wrong guess.
        own = [d for d in refusal.diagnostics if d.pointer.split("/")[1:2] in ([], [name])]
        if any(found.code in ("invalid-value", "too-large") for found in own) or any(
            found.code == codes.DOOR_STATE_CONFLICT.name and name == "open"
            for found in refusal.diagnostics
        ):
            return None
    safe = is_slip(str(fault.path[-1]), name)
    return Fix(f"Rename it to '{name}'", safe, [rename(fault.path, name)])


def _rename_material(data: Any, fault: Fault) -> Fix | None:
    is_key = fault.path[0] == "materials"
    given = str(fault.path[-1] if is_key else value_at(data, fault.path))
    name = nearest_name(given, MATERIALS)
    if name is None or (is_key and name in data["materials"]):
        return None
    operation = rename(fault.path, name) if is_key else put(fault.path, name)
    return Fix(f"Use '{name}'", is_slip(given, name), [operation])


def _keep_one_state(data: Any, fault: Fault) -> Fix:
    door = fault.path[:-1]
    kept, *others = (name for name in ("open", *DOOR_STATE_FIELDS) if name in value_at(data, door))
    return Fix(f"Keep `{kept}` alone", False, [remove((*door, name)) for name in others])
