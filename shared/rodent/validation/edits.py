"""The one way to edit a document: labelled JSON Patches, applied all or nothing."""

import functools
import json
import re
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
                AttributeError,
                LookupError,
                RecursionError,
                TypeError,
                ValueError,
            ) as error:
                reason = f"there is no {error}" if type(error) is KeyError else str(error)
                raise RodentError(
                    f"The edit {shorten(operation)} does not fit the document, so nothing was "
                    f"changed: {reason[:100]}."
                ) from None
            # Copies could otherwise double the document with each operation.
            copied += len(json.dumps(steps)) if operation["op"] in ("copy", "move") else 0
            if copied > 2 * limits.DOCUMENT_BYTES:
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
    except RecursionError:
        raise RodentError("The value nests too deeply for a document.") from None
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
    start, path = operation["from"], operation["path"]
    add = {"op": "add", "path": path, "value": _copy(_value(document, start))}
    if operation["op"] == "copy":
        return [add]
    if path.startswith(f"{start}/"):
        raise ValueError("a value cannot be moved into itself")
    return [] if path == start else [{"op": "remove", "path": start}, add]


def _value(document: Any, pointer: str) -> Any:
    for part in jsonpointer.JsonPointer(pointer).parts:
        document = document[_key(document, part)]
    return document


def _key(holder: Any, part: str) -> Any:
    # The libraries also index into text, take "01" for 1, and refuse "-" as an object's key.
    if isinstance(holder, dict):
        return part
    if isinstance(holder, list) and re.fullmatch(r"-|0|[1-9][0-9]{0,9}", part):
        return len(holder) if part == "-" else int(part)
    raise ValueError(f"{shorten(holder)} has no member {shorten(part)}")


def _equal(first: Any, second: Any) -> bool:
    """Whether two values are equal as JSON, in which true is not 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_equal(v, second[k]) for k, v in first.items())
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_equal, first, second))
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


def _apply(document: Any, step: dict[str, Any]) -> tuple[Any, dict[str, Any], Patch]:
    """Return the document after one step, what changed, and the step that undoes it."""
    action, path = step["op"], step["path"]
    if action == "test":
        if not _equal(found := _value(document, path), step["value"]):
            raise ValueError(f"the value there is {shorten(found)}")
        return document, {}, []
    root = {"document": document}
    above, _, _ = (pointer := f"/document{path}").rpartition("/")
    holder = _value(root, above)
    key = _key(holder, jsonpointer.JsonPointer(pointer).parts[-1])
    if isinstance(holder, list):
        path = f"{path.rpartition('/')[0]}/{key}"

    if action == "remove":
        change, undo = {"before": holder.pop(key)}, "add"
    elif action == "replace" or (isinstance(holder, dict) and key in holder):
        change, undo = {"before": holder[key], "after": step["value"]}, "replace"
        holder[key] = _copy(step["value"])
    else:
        change, undo = {"after": step["value"]}, "remove"
        if isinstance(holder, dict):
            holder[key] = _copy(step["value"])
        elif key <= len(holder):
            holder.insert(key, _copy(step["value"]))
        else:
            raise ValueError(f"the list has only {len(holder)} items")
    inverse = {"op": undo, "path": path}
    if "before" in change:
        inverse["value"] = _copy(change["before"])
    return root["document"], {"path": path, **change}, [inverse]
