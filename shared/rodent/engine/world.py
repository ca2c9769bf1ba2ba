"""Compiles a document into the fixed world that the kernels read."""

import functools
import json
import math
from collections.abc import Sequence

import numpy as np

from rodent.engine.kernels.scoring import Scheme
from rodent.engine.kernels.world_layout import (
    EVENT,
    SET_DOOR,
    SET_SOURCE,
    Array,
    Fields,
    Rules,
    World,
)
from rodent.engine.tables.air import build_air
from rodent.engine.tables.cells import floor_grid
from rodent.engine.tables.fields import Scene, join_fields, source_fields
from rodent.engine.tables.floor import build_floor
from rodent.engine.tables.obstacles import build_obstacles, door_gates, pack_solids
from rodent.engine.tables.places import build_places
from rodent.engine.tables.protocol import build_protocol
from rodent.engine.tables.scheme import build_scheme
from rodent.geometry import Plan, whole_plan
from rodent.schemas import Document, Source
from rodent.schemas.materials import resolve_materials

BEAT_S = 0.1
"""The baseline decides, and odour spreads, about this often however short a step is."""

# These make no difference to the world, so experiments that differ in them alone share one.
_NOT_OF_THE_WORLD = {
    **dict.fromkeys(("name", "template", "notes", "environment", "controller", "treatment"), True),
    "readouts": True,
    "simulation": {"seed", "steps", "bin_s"},
    "rat": {"start", "heading"},
}
_OF_THE_SCHEME = {"readouts": True, "simulation": {"bin_s"}}


def steps_a_beat(dt: float) -> int:
    return max(round(BEAT_S / dt), 1)


class CompiledWorld:
    """A document's world. Sources can be moved, which gives another set of arrays."""

    def __init__(self, document: Document) -> None:
        self.plan = plan = whole_plan(document)
        rat, settings = document.rat, document.simulation
        rules = Rules(
            dt=settings.dt,
            beat=steps_a_beat(settings.dt),
            radius=rat.radius,
            eye_height=rat.eye_height,
            max_speed=rat.max_speed,
            max_turn=min(rat.max_turn_rate * settings.dt, 180) * (math.pi / 180),
            entry_margin=settings.entry_margin,
            exposure_threshold=settings.exposure_threshold,
        )
        materials = resolve_materials(document.materials)
        grid, solids = floor_grid(plan, rat.radius), pack_solids(plan, materials)
        obstacles = build_obstacles(grid, solids, rat.radius)
        air = build_air(plan, solids)
        reflections = np.array([materials[s.material].light_reflection for s in plan.solids])
        self._scene = Scene(plan, rules, obstacles, air, reflections)
        self._stimuli = document.stimuli
        self.arrays = World(
            rules=rules,
            obstacles=obstacles,
            floor=build_floor(grid, plan, settings.entry_margin),
            places=build_places(grid, plan, solids, rat.radius),
            air=air,
            fields=join_fields(self._scene, map(self.fields_of, document.stimuli)),
            schedule=_schedule(plan, document.stimuli),
            protocol=build_protocol(document, plan, grid, rules),
        )
        self._last_scheme: tuple[str, Scheme] | None = None
        self.own_air = bool(self.arrays.protocol and self.arrays.protocol.own_air)
        self.substeps_a_step = float(self.arrays.fields.sources["substeps"].sum() / rules.beat)

    @functools.cached_property
    def fields_apart(self) -> list[Fields]:
        """Each source's own tables, which are only kept once a source has been moved."""
        return [self.fields_of(source) for source in self._stimuli]

    def scheme_of(self, document: Document) -> Scheme:
        """Return the tables for a document's read-outs. The last are kept, for a batch's blocks."""
        asked, kept = document.model_dump_json(include=_OF_THE_SCHEME), self._last_scheme  # type: ignore[arg-type]
        if not kept or kept[0] != asked:
            self._last_scheme = kept = (
                asked,
                build_scheme(document, self.plan, self.arrays.obstacles),
            )
        return kept[1]

    def fields_of(self, source: Source) -> Fields:
        return source_fields(self._scene, source)

    def with_fields(self, apart: Sequence[Fields]) -> World:
        """Return the arrays for the same sources at other positions."""
        return self.arrays._replace(fields=join_fields(self._scene, apart))


def world_of(document: Document) -> CompiledWorld:
    """Return the world of a document that has no errors."""
    return _world_of_text(document.model_dump_json(exclude=_NOT_OF_THE_WORLD))  # type: ignore[arg-type]


@functools.lru_cache(maxsize=4)
def _world_of_text(text: str) -> CompiledWorld:
    data = json.loads(text)
    data["rat"]["start"] = [0, 0]
    return CompiledWorld(Document.model_validate(data))


def _schedule(plan: Plan, stimuli: Sequence[Source]) -> Array:
    gates = door_gates(plan)
    events = [
        (event.step, SET_DOOR, gates[door.id], event.open)
        for door in plan.arena.doors
        if door.id in plan.working_doors
        for event in door.events
    ]
    events += [
        (event.step, SET_SOURCE, number, event.active)
        for number, source in enumerate(stimuli)
        if source.enabled
        for event in source.events
    ]
    events.sort(key=lambda event: event[0])
    return np.array([*events, (np.iinfo(np.int64).max, 0, 0, 0)], EVENT)
