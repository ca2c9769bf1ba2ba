"""What a viewer is shown of a simulation, frame by frame."""

from collections import deque
from typing import Any, get_args

from rodent.analysis.events import events_of, scheduled_events, trigger_events
from rodent.engine import Simulation
from rodent.engine.kernels.state_layout import OPEN
from rodent.engine.tables.floor import region_ids
from rodent.engine.tables.obstacles import door_gates
from rodent.schemas.records import Event, EventOrigin

MOST_TRAIL_POINTS = 2000
_ORIGINS = get_args(EventOrigin)


class View:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, plan = simulation, simulation.world.plan
        self._regions = region_ids(plan)
        self._gates = {d: gate for d, gate in door_gates(plan).items() if d in plan.working_doors}
        self._to_come = deque(scheduled_events(simulation))
        self._shown_step, self._shown_interventions, self._shown_happenings = -1, 0, 0
        self._listed = 0
        self._latest: list[Event] = []  # those of the last step that had any

    def picture(self) -> dict[str, Any]:
        """Return a frame's fields that tell of the world, and of what is new since the last."""
        simulation, shown = self._simulation, self._shown_step
        state, sources = simulation.state, simulation.sources
        self._shown_step = step = simulation.steps_done
        rats, events = state.rats[0], self._new_events()
        jumps = [event["step"] for event in events if event["type"] == "passage"]
        dominant, (x, z) = int(rats["dominant"][0]), simulation.position
        sensed = (state.senses[name][:, 0].tolist() for name in ("active", "exposure"))
        return {
            "step": step,
            "time": round(step * simulation.document.simulation.dt, 9),
            "ended": simulation.has_ended,
            "arena": simulation.island.id,
            "x": x,
            "z": z,
            "elevation": float(rats["elevation"][0]),
            "heading": float(simulation.room(step, step + 1).rat["heading"][0]),
            "region": self._regions[rats["region"][0]],
            "doors": {door: int(state.shut[0, gate]) == OPEN for door, gate in self._gates.items()},
            "sources": {
                source.id: {"active": active > 0, "position": source.position, "exposure": exposure}
                for source, active, exposure in zip(sources, *sensed, strict=True)
            },
            "dominant_source": sources[dominant].id if dominant >= 0 else None,
            "profile": simulation.controller.profile,
            "model": simulation.controller.model,
            "trail": self._trail_after(max([shown, *jumps])),
            "jumped": bool(jumps),
            "from_start": shown < 0,
        } | self._list(events)

    def _trail_after(self, step: int) -> list[tuple[float, float, float]]:
        simulation, island = self._simulation, self._simulation.island
        rows = simulation.room(step + 1, simulation.steps_done + 1).rat
        kept = rows[::-1][:: len(rows) // MOST_TRAIL_POINTS + 1][::-1]
        axes = kept["x"] - island.x, kept["z"] - island.z, kept["elevation"]
        return list(zip(*(axis.tolist() for axis in axes), strict=True))

    def _new_events(self) -> list[Event]:
        simulation, due = self._simulation, []
        made = simulation.interventions[self._shown_interventions :]
        fired = trigger_events(simulation, self._shown_happenings)
        self._shown_interventions += len(made)
        self._shown_happenings += len(fired)
        # An intervention sets off the events that are due at its step, and comes after them.
        last = max(simulation.steps_done - 1, made[-1].step if made else -1)
        while self._to_come and self._to_come[0]["step"] <= last:
            due.append(self._to_come.popleft())
        return due + fired + events_of(simulation, made)

    def _list(self, new: list[Event]) -> dict[str, Any]:
        """A saved run may list a new event before some of its step, which are then sent again."""
        sent = self._latest
        merged = sorted(sent + new, key=lambda e: (e["step"], _ORIGINS.index(e["origin"])))
        kept = next((n for n, event in enumerate(sent) if event is not merged[n]), len(sent))
        before = self._listed - len(sent) + kept
        self._listed += len(new)
        self._latest = [event for event in merged if event["step"] == merged[-1]["step"]]
        return {"events": merged[kept:], "events_before": before}
