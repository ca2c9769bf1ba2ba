"""The list of what happened to the world during a run."""

from collections.abc import Iterable, Iterator
from typing import Any

from rodent.engine import Simulation
from rodent.engine.kernels.state_layout import DONE, FIRED, TOO_MANY_JUMPS, TOO_MANY_WAITING
from rodent.engine.tables.protocol import working_actions
from rodent.engine.totals import seconds
from rodent.schemas import Action, Change, Document, Trigger
from rodent.schemas.records import Event, EventOrigin, EventType, Intervention
from rodent.schemas.triggers import (
    DoorAction,
    MarkAction,
    PassageAction,
    SourceAction,
    TreatmentAction,
)

_Happening = tuple[EventType, str | None, dict[str, Any]]


def list_events(simulation: Simulation) -> list[Event]:
    """Return the events so far, in the order in which they took effect."""
    past = [e for e in scheduled_events(simulation) if e["step"] < simulation.steps_done]
    past += trigger_events(simulation) + events_of(simulation, simulation.interventions)
    return sorted(past, key=lambda event: event["step"])


def trigger_events(simulation: Simulation, first: int = 0) -> list[Event]:
    """Return the firings and what they did, from the simulation's happening `first` on."""
    if len(simulation.happenings) <= first:
        return []
    document = simulation.document
    told: dict[tuple[int, int], _Happening] = {}
    for number, trigger in enumerate(document.triggers):
        told[FIRED, number] = "trigger", trigger.id, {}
        told[TOO_MANY_WAITING, number] = "skipped", trigger.id, {"limit": "waiting_firings"}
    for index, (number, action) in enumerate(working_actions(document, simulation.world.plan)):
        trigger = document.triggers[number]
        kind, name, values = _effect(document, trigger, action)
        told[DONE, index] = kind, name, values | {"trigger": trigger.id}
        told[TOO_MANY_JUMPS, index] = "skipped", trigger.id, {"limit": "jumps_a_step"}
    alike = {key: _event(0, 0.0, "trigger", happening) for key, happening in told.items()}
    happenings = simulation.happenings[first:]
    times = seconds([step for step, _, _ in happenings], document.simulation.dt).tolist()
    return [
        {**alike[what, number], "step": step, "time": time}
        for (step, what, number), time in zip(happenings, times, strict=True)
    ]


def _effect(document: Document, trigger: Trigger, action: Action) -> _Happening:
    match action:
        case DoorAction():
            return "door", action.door, {"open": action.open}
        case SourceAction():
            return "source", action.source, {"active": action.active}
        case MarkAction():
            return "mark", action.name, {}
        case PassageAction():
            entry, arena = document.destination_of(trigger, action)
            return "passage", entry.id, {"arena": arena}
        case TreatmentAction():
            return _treatment(document)
    return "end", None, {}


def _treatment(document: Document) -> _Happening:
    treatment = document.treatment
    return (
        "treatment",
        treatment.id,
        treatment.model_dump(exclude={"id", "administration_step", "effect"}),
    )


def scheduled_events(simulation: Simulation) -> list[Event]:
    """Return the document's own events in order, those still to come as well."""
    timed = sorted(_scheduled(simulation), key=lambda event: event[0])
    return [
        _event(step, _time(simulation, step), "schedule", happening) for step, happening in timed
    ]


def events_of(simulation: Simulation, interventions: Iterable[Intervention]) -> list[Event]:
    return [
        _event(made.step, _time(simulation, made.step), "intervention", happening)
        | ({"author": made.author} if made.author else {})
        for made in interventions
        for happening in _parts(made.change)
    ]


def _time(simulation: Simulation, step: int) -> float:
    return round(step * simulation.document.simulation.dt, 9)


def _event(step: int, time: float, origin: EventOrigin, happening: _Happening) -> Event:
    kind, name, values = happening
    return {"step": step, "time": time, "type": kind, "id": name, "origin": origin} | values


def _scheduled(simulation: Simulation) -> Iterator[tuple[int, _Happening]]:
    document = simulation.document
    for door in document.doors:
        if door.id in simulation.world.plan.working_doors:
            yield from ((e.step, ("door", door.id, {"open": e.open})) for e in door.events)
    for source in document.stimuli:
        if source.enabled:
            yield from (
                (e.step, ("source", source.id, {"active": e.active})) for e in source.events
            )
    if document.treatment_is_scheduled:
        yield document.treatment.administration_step, _treatment(document)


def _parts(change: Change) -> Iterator[_Happening]:
    for door, is_open in change.doors.items():
        yield "door", door, {"open": is_open}
    for source, values in change.stimuli.items():
        yield "source", source, values.model_dump(mode="json", exclude_none=True)
    if change.controller:
        yield "controller", None, change.controller.model_dump(mode="json", exclude_unset=True)
