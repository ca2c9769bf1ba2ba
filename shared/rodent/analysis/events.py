"""The list of what happened to the world during a run."""

from collections.abc import Iterable, Iterator
from typing import Any

from rodent.engine import Simulation
from rodent.schemas import Change
from rodent.schemas.records import Event, Intervention

_Happening = tuple[str, str | None, dict[str, Any]]


def list_events(simulation: Simulation) -> list[Event]:
    """Return the events so far, in the order in which they took effect."""
    past = [e for e in scheduled_events(simulation) if e["step"] < simulation.steps_done]
    return sorted(past + events_of(simulation, simulation.interventions), key=lambda e: e["step"])


def scheduled_events(simulation: Simulation) -> list[Event]:
    """Return the document's own events in order, those still to come as well."""
    timed = sorted(_scheduled(simulation), key=lambda event: event[0])
    return [_event(simulation, step, "schedule", happening) for step, happening in timed]


def events_of(simulation: Simulation, interventions: Iterable[Intervention]) -> list[Event]:
    return [
        _event(simulation, made.step, "intervention", happening)
        | ({"author": made.author} if made.author else {})
        for made in interventions
        for happening in _parts(made.change)
    ]


def _event(simulation: Simulation, step: int, origin: str, happening: _Happening) -> Event:
    kind, name, values = happening
    time = round(step * simulation.document.simulation.dt, 9)
    return {"step": step, "time": time, "type": kind, "id": name, "origin": origin} | values


def _scheduled(simulation: Simulation) -> Iterator[tuple[int, _Happening]]:
    document = simulation.document
    for door in document.arena.doors:
        if door.id in simulation.world.plan.working_doors:
            yield from ((e.step, ("door", door.id, {"open": e.open})) for e in door.events)
    for source in document.stimuli:
        if source.enabled:
            yield from (
                (e.step, ("source", source.id, {"active": e.active})) for e in source.events
            )
    treatment = document.treatment
    if treatment.condition != "no_treatment":
        given = treatment.model_dump(exclude={"id", "administration_step"})
        yield treatment.administration_step, ("treatment", treatment.id, given)


def _parts(change: Change) -> Iterator[_Happening]:
    for door, is_open in change.doors.items():
        yield "door", door, {"open": is_open}
    for source, values in change.stimuli.items():
        yield "source", source, values.model_dump(mode="json", exclude_none=True)
    if change.controller:
        yield "controller", None, change.controller.model_dump(mode="json", exclude_unset=True)
