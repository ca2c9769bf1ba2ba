"""The list of what happened to the world during a run."""

from collections.abc import Iterator
from typing import Any

from rodent.engine import Simulation
from rodent.schemas import Change
from rodent.schemas.records import Event

_Happening = tuple[str, str | None, dict[str, Any]]


def list_events(simulation: Simulation) -> list[Event]:
    """Return the events so far, in the order in which they took effect."""
    timed = [
        (step, "schedule", happening)
        for step, happening in _scheduled(simulation)
        if step < simulation.steps_done
    ]
    for made in simulation.interventions:
        signed = {"author": made.author} if made.author else {}
        for kind, name, values in _parts(made.change):
            timed.append((made.step, "intervention", (kind, name, values | signed)))
    dt = simulation.document.simulation.dt
    return [
        {"step": step, "time": round(step * dt, 9), "type": kind, "id": name, "origin": origin}
        | values
        for step, origin, (kind, name, values) in sorted(timed, key=lambda event: event[0])
    ]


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
