"""Carries out the actions that triggers have planned.

What changes the world waits for the next step to begin, as a scheduled event does, so that a row
and an observation show the step as it ended. Marks, doses and the run's end do not wait.
"""

from rodent.engine.kernels import triggers
from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.state_layout import (
    CLOSING,
    DONE,
    DOORS_MOVED,
    NOT_DUE,
    OPEN,
    OVER,
    TOO_MANY_JUMPS,
    UNPLACED,
    Finals,
    Progress,
)
from rodent.engine.kernels.world_layout import (
    DOSE,
    END,
    MARK,
    NONE,
    PASSAGE,
    SET_DOOR,
    SET_SOURCE,
    Array,
    Protocol,
    Record,
)


@inline
def switch(event: Record, rats: Record, senses: Array, shut: Array, i: int) -> None:
    """Set a door or a source, or give a dose, for an event or an action."""
    if event.kind == SET_SOURCE:
        senses[event.target].active[i] = event.on
    elif event.kind == SET_DOOR and (shut[i, event.target] == OPEN) != event.on:
        shut[i, event.target] = OPEN if event.on else CLOSING
        rats.air_changed[i] |= DOORS_MOVED
    elif event.kind == DOSE:
        rats.dose_at[i] = rats.step[i]


@inline
def before_step(
    protocol: Protocol, progress: Progress, rats: Record, senses: Array, shut: Array, i: int
) -> None:
    if rats.status[i] == UNPLACED:
        triggers.arrive(protocol, progress, rats, i)
    at = jumps = 0
    while at < rats.planned[i] and progress.agenda[i, at].step <= rats.step[i]:
        number = progress.agenda[i, at].action
        action = protocol.actions[number]
        if action.kind == END:
            at += 1
            continue
        _strike_off(protocol, progress, rats, i, at)
        jumps += action.kind == PASSAGE
        if action.kind == PASSAGE and jumps > protocol.most_jumps:
            triggers.note(progress, rats, TOO_MANY_JUMPS, number)
            continue
        triggers.note(progress, rats, DONE, number)
        switch(action, rats, senses, shut, i)
        if action.kind == PASSAGE:
            _jump(action, rats, i)
            triggers.arrive(protocol, progress, rats, i)


@seldom
def after_step(protocol: Protocol, progress: Progress, rats: Record, concerned: int) -> bool:
    """Attend to the queued rats. Returns whether the run of any has just ended."""
    ended = False
    for entry in range(concerned):
        i, at = rats.queue[entry], 0
        triggers.follow_move(protocol, progress, rats, i)
        while at < rats.planned[i] and progress.agenda[i, at].step <= rats.step[i]:
            number = progress.agenda[i, at].action
            kind = protocol.actions[number].kind
            if kind not in (MARK, DOSE, END):
                at += 1
                continue
            _strike_off(protocol, progress, rats, i, at)
            triggers.note(progress, rats, DONE, number)
            if kind == DOSE:
                rats.dose_at[i] = rats.step[i]
            elif kind == END:
                rats.status[i], ended = OVER, True
        if rats.status[i] == OVER:
            rats.planned[i] = 0
        triggers.set_alarms(progress, rats, i)
    return ended


@inline
def _strike_off(protocol: Protocol, progress: Progress, rats: Record, i: int, at: int) -> None:
    progress.watches[i, protocol.actions[progress.agenda[i, at].action].trigger].waiting -= 1
    rats.planned[i] -= 1
    for later in range(at, rats.planned[i]):
        progress.agenda[i, later] = progress.agenda[i, later + 1]


@inline
def _jump(action: Record, rats: Record, i: int) -> None:
    rats.x[i] = rats.last_x[i] = action.x
    rats.z[i] = rats.last_z[i] = action.z
    if action.on:
        rats.heading_x[i], rats.heading_z[i] = action.heading_x, action.heading_z
    rats.pushed[i] = 0
    # The baseline gives up its goal, which it has left behind.
    rats.place[i] = rats.goal[i] = NONE
    rats.patience[i] = rats.turn_left[i] = 0.0


@seldom
def keep_totals(finals: Finals, rats: Record, senses: Array, visits: Array, count: int) -> bool:
    """Copy the totals of each rat whose run has just ended, since it walks on with its block.

    Returns whether all have ended.
    """
    all_over = True
    for i in range(count):
        all_over &= rats.status[i] == OVER
        if not len(finals.rats) or rats.status[i] != OVER or finals.rats[0].step[i]:
            continue
        kept = finals.rats[0]
        kept.step[i], kept.distance[i] = rats.step[i], rats.distance[i]
        kept.response_sum[i], kept.response_max[i] = rats.response_sum[i], rats.response_max[i]
        kept.affected_steps[i] = rats.affected_steps[i]
        for region in range(visits.shape[1]):
            finals.visits[i, region] = visits[i, region]
        for number in range(len(senses)):
            sense, final = senses[number], finals.senses[number]
            final.exposure_sum[i] = sense.exposure_sum[i]
            final.exposure_max[i] = sense.exposure_max[i]
            final.steps_exposed[i] = sense.steps_exposed[i]
            final.steps_before_exposure[i] = sense.steps_before_exposure[i]
            final.steps_dominant[i] = sense.steps_dominant[i]
    return all_over


@inline
def forget(progress: Progress | None, rats: Record, i: int) -> None:
    """Begin a new episode."""
    if progress is None:
        return
    rats.status[i], rats.planned[i], rats.wake[i] = UNPLACED, 0, NOT_DUE
    for number in range(progress.watches.shape[1]):
        watch = progress.watches[i, number]
        watch.inside, watch.firings, watch.waiting, watch.deadline = False, 0, 0, NOT_DUE
