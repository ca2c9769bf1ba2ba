"""Checks interventions against a document, and turns them into the kernels' events."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np

from rodent.engine.kernels.world_layout import EVENT, SET_DOOR, SET_SOURCE, Array
from rodent.engine.tables.obstacles import door_gates
from rodent.errors import RodentError, RodentWarning, UnknownName, shorten
from rodent.geometry import Plan, plan_of
from rodent.schemas import Change, Controller, Document, Point, limits
from rodent.schemas.base import Step, checked
from rodent.schemas.records import Intervention


def read_change(document: Document, plan: Plan, change: object, name: str = "change") -> Change:
    """Return a change that this experiment can carry out, as a copy that no caller can alter."""
    sound: Change = checked(Change, change, name).model_copy(deep=True)
    doors, sources = door_gates(plan), {source.id: source for source in document.stimuli}
    for door in sound.doors:
        if door not in doors:
            raise UnknownName("door", door, doors)
        if door not in plan.working_doors:
            raise RodentError(f"Door '{door}' cannot move: enable it, and its wall, first.")
    for source in sound.stimuli:
        if source not in sources:
            raise UnknownName("source", source, sources)
        if not sources[source].enabled:
            raise RodentError(f"Source '{source}' cannot be changed: enable it first.")
    return sound


def read_changes(document: Document, plan: Plan, changes: object, steps: int) -> list[Intervention]:
    """Return, in order, those of `{step: a change, or a list of them}` that a run will reach."""
    if changes is None:
        return []
    if not isinstance(changes, Mapping):
        raise RodentError(
            f"changes must be like {{1200: {{'doors': {{'gate': True}}}}}}, not {shorten(changes)}."
        )
    found = []
    for key, given in changes.items():
        # The keys of a JSON object are always text.
        number = int(key) if isinstance(key, str) and key.isdecimal() and len(key) < 20 else key
        step = checked(Step, number, "A step in changes")
        for change in given if isinstance(given, list) else [given]:
            sound = read_change(document, plan, change, f"changes[{step}]")
            found.append(Intervention(step=step, change=sound))
            if len(found) > limits.EVENTS:
                raise RodentError(f"changes is over the limit of {limits.EVENTS:,}; make fewer.")
    if late := [made.step for made in found if made.step > steps]:
        warn_of_late_change(min(late), steps, stacklevel=5)
    due = sorted((made for made in found if made.step <= steps), key=lambda made: made.step)
    warn_of_moves_off_floor(document, due, stacklevel=5)
    return due


def warn_of_late_change(step: int, steps: int, stacklevel: int) -> None:
    message = f"The change at step {step} never happens: the run ends at step {steps}."
    warnings.warn(message, RodentWarning, stacklevel=stacklevel)


def distance_off_floor(document: Document, source: str, position: Point) -> float:
    """Return how far outside its own arena a source would stand there."""
    arena = next(placed.arena for placed in document.stimuli if placed.id == source)
    return plan_of(document.arena_named(arena)).distance_off_floor(position)


def warn_of_moves_off_floor(
    document: Document, interventions: list[Intervention], stacklevel: int
) -> None:
    """Point out the first move that puts a source where a document would be warned of it."""
    for made in interventions:
        for source, to in made.change.stimuli.items():
            if to.position and (distance := distance_off_floor(document, source, to.position)):
                message = (
                    f"The change at step {made.step} puts source '{source}' {distance:.4g} cm "
                    "outside the floor, so little or none of it may reach the rat. Move it in."
                )
                warnings.warn(message, RodentWarning, stacklevel=stacklevel)
                return


def switches(document: Document, plan: Plan, change: Change) -> Array:
    """Return the EVENT records for a change's doors and sources."""
    gates = door_gates(plan)
    events = [(0, SET_DOOR, gates[door], is_open) for door, is_open in change.doors.items()]
    for number, source in enumerate(document.stimuli):
        if source.id in change.stimuli and (active := change.stimuli[source.id].active) is not None:
            events.append((0, SET_SOURCE, number, active))
    return np.array(events, EVENT)


def refuse_registered_models(controllers: Iterable[Controller | None]) -> None:
    """Only a deployment can look a model up by name. Never run the baseline in its place."""
    for named in (given.model for given in controllers if given and given.model):
        raise RodentError(
            f"controller.model names version {named.version} of '{named.name}', which a project "
            "keeps. Give that version as model=, use a live run, or set controller.model to None."
        )
