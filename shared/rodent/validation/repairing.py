"""Combines repairs, and validates again, until nothing more can be mended."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rodent.schemas import Diagnostic, Repair, Report
from rodent.schemas.diagnostics import Patch
from rodent.validation.checking import check_data
from rodent.validation.edits import Edit, EditBus

MOST_ROUNDS = 100
# Each stage can clear or reveal faults of the later ones, so it is validated again before them.
_STAGES = ("structure", "reference", "geometry", "broken-passage", "reachability")
_LISTS_ADDED_TO = ("/doors", "/entry_points")


class RepairPlan(NamedTuple):
    """Repairs that fit together, and what they lead to."""

    document: Any
    repaired: list[Diagnostic]
    """The diagnostics whose repairs were made, in order."""
    patch: Patch
    report: Report
    """What is still wrong afterwards."""

    @property
    def withheld(self) -> list[Diagnostic]:
        """What is left that an unsafe repair could mend."""
        return [d for d in self.report.diagnostics if d.repair and not d.repair.safe]


def plan_repairs(document: object, unsafe: bool = False) -> RepairPlan:
    """Return the safe repairs of a document, or all of them if `unsafe` gives consent."""
    bus = EditBus(document)
    checked = check_data(bus.document)
    repaired: list[Diagnostic] = []
    patch: Patch = []
    tried: set[str] = set()
    most = None
    for _ in range(MOST_ROUNDS):
        chosen = _compatible(_next_stage(checked.report, unsafe, tried))[:most]
        if not chosen:
            break
        edit = Edit("repair", _operations(chosen))
        outcome = bus.dry_run(edit)
        after = check_data(outcome.document)
        # Mending the structure may bring errors to light; mending geometry must never add one.
        known = {found.key for found in checked.report.errors}
        harmful = chosen[0].category in _STAGES[2:] and any(
            found.key not in known for found in after.report.errors
        )
        if harmful and len(chosen) > 1:
            most = len(chosen) // 2
            continue
        tried |= {_repair_of(found).model_dump_json() for found in chosen}
        most = None
        if not harmful:
            bus.apply(edit)
            checked, repaired, patch = after, repaired + chosen, patch + edit.patch
    return RepairPlan(bus.document, repaired, patch, checked.report)


def _repair_of(found: Diagnostic) -> Repair:
    assert found.repair is not None
    return found.repair


def _next_stage(report: Report, unsafe: bool, tried: set[str]) -> list[Diagnostic]:
    allowed = [
        found
        for found in report.diagnostics
        if found.repair
        and (unsafe or found.repair.safe)
        and found.repair.model_dump_json() not in tried
    ]
    stages = ([found for found in allowed if found.category == stage] for stage in _STAGES)
    stage = next((stage for stage in stages if stage), [])
    # A way back is placed by entry points and pair ids, which the rules before it may change.
    return [d for d in stage if d.category != "broken-passage" or d.code == stage[0].code]


def _compatible(candidates: list[Diagnostic]) -> list[Diagnostic]:
    """Keep the repairs that touch no object that an earlier one changes in another way."""
    chosen: list[Diagnostic] = []
    agreed: set[str] = set()
    claimed: set[str] = set()
    enclosing: set[str] = set()
    for found in candidates:
        fresh = [step for step in _repair_of(found).patch if repr(step) not in agreed]
        places = {place for step in fresh for place in _claims(step)}
        if not any(place in enclosing or claimed & _outward(place) for place in places):
            chosen.append(found)
            agreed |= set(map(repr, fresh))
            claimed |= places
            enclosing |= {outer for place in places for outer in _outward(place)}
    return chosen


def _claims(step: dict[str, Any]) -> Iterator[str]:
    """Yield the pointers that an operation needs to itself."""
    if step.get("value") == [] and step["path"].endswith(_LISTS_ADDED_TO):
        return  # it only makes room for additions
    for pointer in (step["path"], step.get("from", step["path"])):
        # Additions to one list clash only if they take the same id.
        yield (
            f"{pointer}/{step['value']['id']}"
            if pointer.endswith("/-") and "value" in step
            else pointer
        )


def _outward(pointer: str) -> set[str]:
    parts = pointer.split("/")
    return {"/".join(parts[:depth]) for depth in range(1, len(parts) + 1)}


def _operations(chosen: list[Diagnostic]) -> Patch:
    """Return each operation once: regions behind one wall ask for the same doorway."""
    steps = {repr(step): step for found in chosen for step in _repair_of(found).patch}
    return sorted(steps.values(), key=_turn)


def _turn(step: dict[str, Any]) -> tuple[int, int]:
    """Removing an item renumbers those after it, so removals come last, from the end."""
    last = step["path"].rpartition("/")[2]
    return (1, -int(last)) if step["op"] == "remove" and last.isdecimal() else (0, 0)
