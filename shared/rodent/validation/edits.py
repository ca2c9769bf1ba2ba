"""The one way to edit a document: labelled JSON Patches, applied all or nothing."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import jsonpatch
import jsonpointer

from rodent.errors import RodentError, shorten
from rodent.schemas import Report, limits
from rodent.schemas.diagnostics import Patch
from rodent.validation.checking import check_data
from rodent.validation.structure.reading import Unreadable, encode


class Edit(NamedTuple):
    """A patch, and who or what asks for it: "builder", "repair", "undo" and so on."""

    source: str
    patch: Patch


@dataclass(frozen=True)
class Outcome:
    """What some edits do. Reports are made when first asked for."""

    original: Any
    document: Any
    diff: list[dict[str, Any]]
    """For each value that changes: `source`, `path`, and `before` and `after` where it has one."""
    inverse: Edit

    @functools.cached_property
    def before(self) -> Report:
        return check_data(self.original).report

    @functools.cached_property
    def after(self) -> Report:
        return check_data(self.document).report


class EditBus:
    """Holds a document as raw JSON values, which need not be valid while it is being edited."""

    def __init__(self, document: object) -> None:
        self.document = _copy(document)

    def dry_run(self, *edits: Edit) -> Outcome:
        """Return what the edits would do, and change nothing."""
        document, diff, undo = _copy(self.document), [], []
        copied = 0
        for source, operation in _operations(edits):
            try:
                steps = _simple_steps(document, operation)
                for step in steps:
                    document, change, inverse = _apply(document, step)
                    diff += [{"source": source, **change}] if change else []
                    undo += inverse
            except (
                jsonpatch.JsonPatchException,
                jsonpointer.JsonPointerException,
                LookupError,
                TypeError,
                ValueError,
            ) as error:
                raise RodentError(
                    f"The edit {shorten(operation)} does not fit the document, so nothing was "
                    f"changed: {str(error)[:100]}."
                ) from None
            # Copies could otherwise double the document with each operation.
            copied += len(json.dumps(steps)) if operation["op"] in ("copy", "move") else 0
            if copied > 10 * limits.DOCUMENT_BYTES:
                raise RodentError("These edits copy more than a document can hold. Make fewer.")
        return Outcome(self.document, _copy(document), diff, Edit("undo", undo[::-1]))

    def apply(self, *edits: Edit) -> Edit:
        """Make the edits, and return the one that undoes them."""
        outcome = self.dry_run(*edits)
        self.document = outcome.document
        return outcome.inverse


def _copy(value: object) -> Any:
    try:
        return json.loads(encode(value))
    except Unreadable as fault:
        raise RodentError(fault.message) from None


def _operations(edits: Sequence[Edit]) -> list[tuple[str, dict[str, Any]]]:
    if not all(isinstance(edit, Edit) and isinstance(edit.patch, list) for edit in edits):
        raise RodentError("An edit is a label and a JSON Patch, which is a list of operations.")
    if sum(len(edit.patch) for edit in edits) > limits.PATCH_OPERATIONS:
        raise RodentError(f"Edits hold at most {limits.PATCH_OPERATIONS:,} operations. Split them.")
    return [(edit.source, operation) for edit in edits for operation in _copy(edit.patch)]


def _simple_steps(document: Any, operation: dict[str, Any]) -> Patch:
    """Write a move or a copy as removing and adding, whose inverses are plain."""
    jsonpatch.JsonPatch([operation])  # refuses one that is malformed
    if operation["op"] not in ("move", "copy"):
        return [operation]
    value = _copy(jsonpointer.resolve_pointer(document, operation["from"]))
    add = {"op": "add", "path": operation["path"], "value": value}
    return (
        [add] if operation["op"] == "copy" else [{"op": "remove", "path": operation["from"]}, add]
    )


def _apply(document: Any, step: dict[str, Any]) -> tuple[Any, dict[str, Any], Patch]:
    """Return the document after one step, what changed, and the step that undoes it."""
    action, path = step["op"], step["path"]
    holder, key = jsonpointer.JsonPointer(path).to_last(document)
    inserting = action == "add" and (isinstance(holder, list) or key not in holder) and path
    if inserting and key == "-" and isinstance(holder, list):
        path = f"{path[:-1]}{len(holder)}"
    change = {} if inserting else {"before": jsonpointer.resolve_pointer(document, path)}
    change |= {} if action == "remove" else {"after": step["value"]}
    # The diff and the inverse must not share values that a later step changes in place.
    change = {"path": path} | _copy(change)
    document = jsonpatch.apply_patch(document, [step], in_place=True)
    if action == "test":
        return document, {}, []
    if inserting:
        return document, change, [{"op": "remove", "path": path}]
    undo = "add" if action == "remove" else "replace"
    return document, change, [{"op": undo, "path": path, "value": change["before"]}]
