"""Makes, copies and sets the state of a block of rats."""

import math
from collections.abc import Sequence

import numpy as np

from rodent.engine.kernels.baseline import FAR, NEVER
from rodent.engine.kernels.state_layout import (
    BLOCK,
    CLOSED,
    MEMORY,
    OPEN,
    RATS,
    SENSE,
    TRAITS,
    VISIT,
    State,
)
from rodent.engine.kernels.world_layout import NONE, ODOUR, Array, Rules, World
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Controller, Document, Source

_CACHE_LINE = 64


def aligned(count: int, kind: np.dtype[np.void]) -> Array:
    """Return zeroed records that begin on a cache line, which vector loads are faster for."""
    size = count * kind.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    offset = -memory.__array_interface__["data"][0] % _CACHE_LINE
    return memory[offset : offset + size].view(kind)


def start_state(
    document: Document, world: World, seeds: Sequence[int], recorded: bool = False
) -> State:
    """Return a rat for each seed, at the document's start."""
    count = len(seeds)
    state = blank_state(document, world, count)._replace(
        recorded=recorded,
        tallied=True,
        memory=np.empty((count, len(world.places.places)), MEMORY),
    )
    state.rats["seed"][0, :count] = seeds
    state.memory["way_home"], state.memory["seen"] = FAR, NEVER
    set_controller(state, document.controller, document.stimuli, world.rules)
    return state


def blank_state(document: Document, world: World, count: int) -> State:
    """Return any number of bodies at the document's start, with no baseline to move them."""
    stimuli, grid, blocks = document.stimuli, world.air.grid, -(-count // BLOCK)
    odours = np.flatnonzero(world.fields.sources["kind"] == ODOUR)
    air_cells = grid.columns * (grid.rows + 2)
    state = State(
        size=count,
        recorded=False,
        tallied=False,
        rats=aligned(blocks, RATS),
        traits=aligned(1, TRAITS),
        senses=aligned(blocks * len(stimuli), SENSE),
        shut=np.empty((count, len(document.arena.doors) + 1), np.uint8),
        visits=np.zeros((count, len(document.arena.regions) + 1), VISIT),
        memory=np.empty((0, 0), MEMORY),
        gas=np.zeros((2 * len(odours), air_cells), np.float32),
        openness=np.zeros((2, air_cells), np.float32),
        history=np.empty(0, np.uint32),
    )
    rats, senses = state.rats, state.senses.reshape(blocks, -1)
    rats["x"], rats["z"] = rats["last_x"], rats["last_z"] = document.rat.start
    rats["heading_x"], rats["heading_z"] = unit_vector(document.rat.heading)
    rats["counted_region"] = rats["place"] = rats["goal"] = NONE
    rats["next_event_step"], rats["moving"] = world.schedule["step"][0], 1
    senses["active"] = np.array([source.enabled and source.active for source in stimuli])[:, None]
    senses["frame"][:, odours] = 2 * np.arange(len(odours))[:, None]
    state.shut[:] = [CLOSED, *(OPEN if door.open else CLOSED for door in document.arena.doors)]
    solids = world.obstacles.solids
    rats["shut_gates"] = np.bitwise_or.reduce(solids["gate_bit"][state.shut[0, solids["gate"]] > 0])
    state.visits["held"] = NEVER
    return state


def copy_state(state: State) -> State:
    """Return a checkpoint."""
    lanes = {name: getattr(state, name) for name in ("rats", "traits", "senses")}
    copies = {name: aligned(len(array), array.dtype) for name, array in lanes.items()}
    for name, array in copies.items():
        array.view(np.uint8)[:] = lanes[name].view(np.uint8)
    others = {name: getattr(state, name).copy() for name in State._fields[3:] if name not in lanes}
    return State(state.size, state.recorded, state.tallied, **copies, **others)


def set_controller(
    state: State, controller: Controller, stimuli: Sequence[Source], rules: Rules
) -> None:
    """Turn the baseline's rates per second into its chances and weights per beat."""
    dt = rules.dt * rules.beat
    given, traits = controller.resolved_parameters(), state.traits[0]
    for name in given.keys() & set(TRAITS.names or ()):
        traits[name] = given[name]
    traits["vigour_keep"], traits["vigour_kick"] = _drift(given["speed_persistence_s"], 1.0, dt)
    traits["swerve_keep"], traits["swerve_kick"] = _drift(
        given["turn_persistence_s"], given["turn_noise"] * (math.pi / 180), dt
    )
    traits["stop_chance"], traits["start_chance"] = _switching(
        given["bout_s"], given["pause_s"], dt
    )
    traits["covered_stop_chance"], traits["covered_start_chance"] = _switching(
        given["bout_s"], given["pause_s"] * given["shelter_rest"], dt
    )
    traits["memory_beats"] = given["memory_s"] / dt
    reactions = {
        kind: controller.stimulus_response.reaction(kind) for kind in {s.type for s in stimuli}
    }
    for sense, source in zip(state.senses, stimuli, strict=True):
        preference, steering_gain, sense["speed_change"] = reactions[source.type]
        sense["steering"] = preference * steering_gain


def _drift(persistence: float, spread: float, dt: float) -> tuple[float, float]:
    """Return the share kept, and the noise added, a beat by a value that wanders about zero."""
    lost = min(dt / (persistence + dt / 2), 1.0)
    return 1 - lost, spread * math.sqrt(lost * (2 - lost))


def _switching(bout: float, pause: float, dt: float) -> tuple[float, float]:
    """Return the chances a beat of stopping and of starting, which keep the share spent moving."""
    scale = min(dt, bout, pause)
    return scale / bout, scale / pause
