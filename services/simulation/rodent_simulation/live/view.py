"""What a viewer is shown of a simulation, frame by frame."""

from collections import deque
from operator import itemgetter
from typing import Any

from rodent.analysis.events import events_of, scheduled_events
from rodent.engine import Simulation
from rodent.engine.kernels.state_layout import OPEN
from rodent.engine.tables.floor import region_ids
from rodent.engine.tables.obstacles import door_gates
from rodent.schemas.records import Event

MOST_TRAIL_POINTS = 2000
_PLACE = ("x", "z", "elevation")


class View:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, plan = simulation, simulation.world.plan
        self._regions = region_ids(plan)
        self._gates = {d: gate for d, gate in door_gates(plan).items() if d in plan.working_doors}
        self._to_come = deque(scheduled_events(simulation))
        self._shown_step, self._shown_interventions = -1, 0

    def picture(self) -> dict[str, Any]:
        """Return a frame's fields that tell of the world, and of what is new since the last."""
        simulation, shown = self._simulation, self._shown_step
        state, sources = simulation.state, simulation.sources
        self._shown_step = step = simulation.steps_done
        rats, rows = state.rats[0], simulation.room(min(shown + 1, step), step + 1).rat
        fresh = rows[::-1][:: len(rows) // MOST_TRAIL_POINTS + 1][::-1][: step - shown]
        dominant = int(rats["dominant"][0])
        sensed = (state.senses[name][:, 0].tolist() for name in ("active", "exposure"))
        return {
            "step": step,
            "time": round(step * simulation.document.simulation.dt, 9),
            **{name: float(rats[name][0]) for name in _PLACE},
            "heading": float(rows["heading"][-1]),
            "region": self._regions[rats["region"][0]],
            "doors": {door: int(state.shut[0, gate]) == OPEN for door, gate in self._gates.items()},
            "sources": {
                source.id: {"active": active > 0, "position": source.position, "exposure": exposure}
                for source, active, exposure in zip(sources, *sensed, strict=True)
            },
            "dominant_source": sources[dominant].id if dominant >= 0 else None,
            "profile": simulation.controller.profile,
            "model": simulation.controller.model,
            "trail": list(zip(*(fresh[name].tolist() for name in _PLACE), strict=True)),
            "events": self._new_events(),
            "from_start": shown < 0,
        }

    def _new_events(self) -> list[Event]:
        simulation, due = self._simulation, []
        made = simulation.interventions[self._shown_interventions :]
        self._shown_interventions += len(made)
        # An intervention sets off the events that are due at its step, and comes after them.
        last = max(simulation.steps_done - 1, made[-1].step if made else -1)
        while self._to_come and self._to_come[0]["step"] <= last:
            due.append(self._to_come.popleft())
        return sorted(due + events_of(simulation, made), key=itemgetter("step"))
