"""Makes, copies and sets the state of a block of rats."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rodent.engine.kernels.baseline import FAR, NEVER
from rodent.engine.kernels.state_layout import (
    ALL_NEW,
    BLOCK,
    CLOSED,
    FOOTPRINT,
    HAPPENING,
    LOG_BATCH,
    MEMORY,
    NOT_DUE,
    OPEN,
    PLANNED,
    RATS,
    SENSE,
    TRAITS,
    VISIT,
    WATCH,
    Finals,
    Progress,
    State,
)
from rodent.engine.kernels.world_layout import NONE, ODOUR, Array, Protocol, World
from rodent.geometry.shapes import unit_vector
from rodent.schemas import Document

_CACHE_LINE = 64
_NO_FINALS = Finals(np.empty(0, RATS), np.empty(0, SENSE), np.empty((0, 0), VISIT))


def aligned(count: int, kind: np.dtype[np.void]) -> Array:
    """Return zeroed records that begin on a cache line, which vector loads are faster for."""
    size = count * kind.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    offset = -memory.__array_interface__["data"][0] % _CACHE_LINE
    return memory[offset : offset + size].view(kind)


def _like(array: Array) -> Array:
    return aligned(array.size, array.dtype).reshape(array.shape)


def start_state(
    document: Document, world: World, seeds: Sequence[int], recorded: bool, logged: bool
) -> State:
    """Return a rat for each seed, at the document's start. Only a lone one can be `logged`."""
    count, state = len(seeds), blank_state(document, world, len(seeds))
    if (protocol := world.protocol) and (progress := state.progress):
        if logged:
            log = np.empty(LOG_BATCH + _most_logged_a_step(protocol), HAPPENING)
            progress = progress._replace(log=log)
        if count > 1 and protocol.can_end:
            finals = Finals(*(_like(getattr(state, name)) for name in Finals._fields))
            progress = progress._replace(finals=finals)
        state = state._replace(progress=progress)
    state = state._replace(
        recorded=recorded,
        tallied=True,
        traits=aligned(3 if document.treatment.assumed_effect else 1, TRAITS),
        memory=np.empty((count, len(world.places.places)), MEMORY),
    )
    state.rats["seed"][0, :count] = seeds
    state.memory["way_home"], state.memory["seen"] = FAR, NEVER
    treatment, scheduled = document.treatment, document.treatment_is_scheduled
    state.rats["dose_at"] = treatment.administration_step if scheduled else NOT_DUE
    return state


def _most_logged_a_step(protocol: Protocol) -> int:
    """Each border crossed and each arrival can fire a trigger, and all that waits can come due."""
    arrivals = protocol.most_jumps + 1
    firings = len(protocol.corners) + (arrivals + 4) * len(protocol.triggers)
    return firings + arrivals * len(protocol.actions) + 2 * _agenda_length(protocol)


def _agenda_length(protocol: Protocol) -> int:
    return int(protocol.triggers["most_waiting"].sum())


def _no_progress(protocol: Protocol, count: int) -> Progress:
    watches = np.zeros((count, len(protocol.triggers)), WATCH)
    watches["deadline"] = NOT_DUE
    agenda = np.zeros((count, _agenda_length(protocol)), PLANNED)
    return Progress(watches, agenda, np.empty(0, HAPPENING), _NO_FINALS)


def probe_state(document: Document, world: World, count: int) -> State:
    """Return bodies that only sense, and so need no triggers or odour of their own."""
    full = world.protocol
    idle = full and full._replace(triggers=full.triggers[:0], own_air=False)
    probes = blank_state(document, world._replace(protocol=idle), count)
    probes.rats["air_changed"] = 0
    return probes


def blank_state(document: Document, world: World, count: int) -> State:
    """Return any number of bodies at the document's start, with no baseline to move them."""
    protocol, doors = world.protocol, document.doors
    owners = count if protocol and protocol.own_air else 1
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
        shut=np.empty((count, len(doors) + 1), np.uint8),
        visits=np.zeros((count, len(document.regions) + 1), VISIT),
        memory=np.empty((0, 0), MEMORY),
        gas=np.zeros((2 * len(odours) * owners, air_cells), np.float32),
        openness=np.zeros((owners, 2, air_cells), np.float32),
        history=np.empty(0, np.uint32),
        trail=np.empty((0, 0), FOOTPRINT),
        progress=_no_progress(protocol, count) if protocol else None,
    )
    rats, senses = state.rats, state.senses.reshape(blocks, -1)
    rats["x"], rats["z"] = rats["last_x"], rats["last_z"] = document.rat.start
    rats["heading_x"], rats["heading_z"] = unit_vector(document.rat.heading)
    rats["counted_region"] = rats["place"] = rats["goal"] = NONE
    rats["next_event_step"], rats["moving"] = world.schedule["step"][0], 1
    senses["active"] = np.array([source.enabled and source.active for source in stimuli])[:, None]
    senses["frame"][:, odours] = 2 * np.arange(len(odours))[:, None]
    if owners > 1:
        numbers = np.arange(blocks * BLOCK, dtype=np.uint32).reshape(blocks, 1, BLOCK)
        senses["frame"][:, odours, :BLOCK] += 2 * len(odours) * numbers
    rats["air_changed"] = ALL_NEW
    if protocol:
        rats["next_event_step"], rats["wake"] = 0, NOT_DUE
    state.shut[:] = [CLOSED, *(OPEN if door.open else CLOSED for door in doors)]
    solids = world.obstacles.solids
    rats["shut_gates"] = np.bitwise_or.reduce(solids["gate_bit"][state.shut[0, solids["gate"]] > 0])
    state.visits["held"] = NEVER
    return state


def copy_state(state: State) -> State:
    """Return a checkpoint."""

    def copied(part: Any) -> Any:
        if isinstance(part, tuple):
            return type(part)(*map(copied, part))
        if isinstance(part, np.ndarray):
            (twin := _like(part)).view(np.uint8)[:] = part.view(np.uint8)
            return twin
        return part

    return State(*map(copied, state))
