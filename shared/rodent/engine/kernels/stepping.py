"""One step, as a list of stages."""

from typing import Any

import numpy as np

from rodent.engine.kernels import (
    baseline,
    dosing,
    events,
    following,
    movement,
    odour,
    records,
    regions,
    triggers,
)
from rodent.engine.kernels.actions import after_step, keep_totals
from rodent.engine.kernels.compiling import entry, inline
from rodent.engine.kernels.response import respond
from rodent.engine.kernels.sensing import sense_fields
from rodent.engine.kernels.state_layout import ALL_NEW, LOG_BATCH, Rows, State
from rodent.engine.kernels.world_layout import Array, Protocol, World

_RATS_A_PASS = 12
"""A look around by one rat costs about as much as by this many together."""


@entry
def advance(
    world: World,
    state: State,
    steps: int,
    actions: Array,
    interventions: Array,
    rows: Rows,
    disturbed: bool,
) -> None:
    """Take `steps` steps, by the actions (step, rat, 2) or, given none, by the baseline.

    A lone rat's actions may instead be places, as `following` has them.
    `disturbed` says that the state was changed from outside, so all must look around; `steps` is
    then 0.
    A call that takes no step and has a row to fill records the state as it is. Triggers can
    make it stop early.
    """
    if state.size == 1:  # the same code, which LLVM compiles again without its loops over rats
        _advance(world, world.protocol, state, 1, steps, actions, interventions, rows, disturbed)
    else:
        _advance(
            world, world.protocol, state, state.size, steps, actions, interventions, rows, disturbed
        )


@inline
def _advance(
    world: World,
    protocol: Protocol | None,
    state: State,
    count: int,
    steps: int,
    actions: Array,
    interventions: Array,
    rows: Rows,
    disturbed: bool,
) -> None:
    rules, obstacles, sources = world.rules, world.obstacles, world.fields.sources
    rats, traits, senses, shut = state.rats[0], state.traits[0], state.senses, state.shut
    done, intervening = 0, len(interventions) > 0
    owners = int(len(state.gas) > 0 and len(state.history) == 0)  # of odour fields that spread
    if protocol is not None and protocol.own_air:
        owners = count
    placed = count == 1 and actions.shape[2] == following.PLACING
    alone = 0  # rats that have yet to look around, each in a pass of its own

    # A pass is either a step or a look around, so that the large sensing stage is compiled once.
    while disturbed or intervening or done < steps:
        if not alone and (intervening or (done < steps and events.any_due(rats, count))):
            now = interventions if intervening else interventions[:0]
            changed = events.apply_events(
                obstacles, rules.radius, world.schedule, protocol, state.progress,
                now, rats, senses, shut, count,
            )  # fmt: skip
            if protocol is not None and changed * _RATS_A_PASS < count:
                alone = changed
            disturbed, intervening = True, False

        first, last, is_seen = 0, count, True
        if disturbed:
            if alone and count > 1:
                alone -= 1
                first = int(rats.unsensed[alone])
                last = first + 1
            for i in range(first, min(last, owners)):
                if rats.air_changed[i]:
                    anew, rats.air_changed[i] = rats.air_changed[i] >= ALL_NEW, 0
                    odour.set_openness(
                        obstacles.solids, world.air, shut[i], state.openness[i], anew
                    )
            stirred = 0
            for i in range(first, last):
                rats.stirred[stirred] = i
                stirred += rats.stale[i] | (steps == 0)
        else:
            if placed:
                stirred, is_seen = 1, following.place(rats, actions[done, 0])
            else:
                if len(state.traits) > 1 and rats.step[0] % rules.beat == 0:
                    dosing.follow_course(rats, state.traits, count)
                if len(actions):
                    movement.take_actions(rats, count, actions[done])
                else:
                    baseline.choose(rules, world.places, rats, traits, state.memory, shut, count)
                stirred = movement.move(rules, obstacles, rats, shut, count)
                if rats.any_pushed[0]:
                    events.hold_back(obstacles, rules.radius, rats, shut, count)
                records.measure_moves(rats, count)
            if protocol is not None:
                triggers.note_departures(rats, count)
            records.end_step(rats, count)
            if owners:
                odour.spread(world, state, count, owners)

        # Unsigned, or numba's test for negative positions would keep the loops from vectorising.
        lanes = range(np.uint64(first), np.uint64(last))
        if len(state.history):
            odour.recall(state.history, rules.beat, sources, rats, senses, lanes)
        sense_fields(world, rats, senses, shut, state.gas, lanes, stirred, state.recorded, True)
        if stirred and not placed:
            movement.find_walls(obstacles, rats, shut, lanes, stirred)
        regions.count_entries(
            world.floor, rules.entry_margin, rats, state.visits, lanes, not disturbed
        )
        if state.tallied:
            respond(rats, senses, lanes)
            if not is_seen:
                records.tally_unseen(senses)
            elif not disturbed:
                records.tally_regions(rats, state.visits, count)
                records.tally_stimuli(rules.exposure_threshold, rats, senses, count)
            if len(state.trail) and not disturbed:
                records.leave_footprints(rats, state.trail, count, is_seen)
        if len(rows.rat) and (steps == 0 or not disturbed):
            records.write_row(sources, rats, senses, rows, done)
        if (
            protocol is not None
            and not disturbed
            and _answer(protocol, state.progress, state, count)
        ):
            return
        done, disturbed = done + (not disturbed), alone > 0


@inline
def _answer(protocol: Protocol, progress: Any, state: State, count: int) -> bool:
    """Let triggers answer the step. Returns whether to stop early: all ended, or a full log."""
    rats = state.rats[0]
    concerned = triggers.find_concerned(protocol, rats, count)
    if (
        concerned
        and after_step(protocol, progress, rats, concerned)
        and keep_totals(progress.finals, rats, state.senses, state.visits, count)
    ):
        return True
    return bool(rats.logged[0] >= LOG_BATCH)
