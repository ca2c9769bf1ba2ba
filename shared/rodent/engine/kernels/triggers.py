"""Notices rats entering, leaving and staying in triggers' places, and plans the actions."""

from rodent.engine.kernels.compiling import inline, seldom
from rodent.engine.kernels.crossing import NO_CROSSING, TOGETHER, is_inside, may_cross, next_change
from rodent.engine.kernels.state_layout import (
    FIRED,
    NOT_DUE,
    OVER,
    TOO_MANY_WAITING,
    WATCHED,
    Progress,
)
from rodent.engine.kernels.world_layout import (
    ENTER,
    LEAVE,
    PASSAGE,
    ROOM_A_CM,
    STAY,
    Protocol,
    Record,
)


@inline
def note_departures(rats: Record, count: int) -> None:
    for i in range(count):
        rats.from_x[i], rats.from_z[i] = rats.last_x[i], rats.last_z[i]


@inline
def find_concerned(protocol: Protocol, rats: Record, count: int) -> int:
    """Queue the rats that may have crossed a border, or for which a time has come."""
    near = 0
    for i in range(count):
        rats.queue[near] = i
        near += (rats.moved[i] * ROOM_A_CM > protocol.room[rats.cell[i]]) | (
            rats.step[i] >= rats.wake[i]
        )
    concerned = 0
    for entry in range(near):
        i = rats.queue[concerned] = rats.queue[entry]
        cell, move = protocol.cells[rats.cell[i]], _move(rats, i)
        matters = (rats.step[i] >= rats.wake[i]) | (rats.moved[i] > protocol.reach)
        for listing in range(cell.first, cell.last):
            matters |= may_cross(protocol.triggers[protocol.listed[listing]], move)
        concerned += matters & (rats.status[i] == WATCHED)
    return concerned


@inline
def _move(rats: Record, i: int) -> tuple[float, float, float, float]:
    return rats.from_x[i], rats.from_z[i], rats.x[i], rats.z[i]


@inline
def follow_move(protocol: Protocol, progress: Progress, rats: Record, i: int) -> None:
    """Fire triggers in the order in which the last move crossed their borders, and then the stays.

    Of those crossed together, it leaves before it enters. It never gets beyond a passage.
    """
    move, since, until = _move(rats, i), 0.0, 1.0
    while True:
        first, chosen = NO_CROSSING, 0
        for number in range(len(protocol.triggers)):
            trigger, inside = protocol.triggers[number], progress.watches[i, number].inside
            if trigger.enabled and may_cross(trigger, move):
                share = next_change(trigger, protocol.corners, move, inside, since)
                comes_first = inside and not progress.watches[i, chosen].inside
                if share <= 1 and share < first + (TOGETHER if comes_first else -TOGETHER):
                    first, chosen = share, number
        if first > until + TOGETHER:
            break
        since = first
        if _cross(protocol, progress, rats, i, chosen):
            until = since
    for number in range(len(protocol.triggers)):
        if progress.watches[i, number].deadline <= rats.step[i]:
            progress.watches[i, number].deadline = NOT_DUE
            _fire(protocol, progress, rats, i, number)


@seldom
def arrive(protocol: Protocol, progress: Progress, rats: Record, i: int) -> None:
    """A rat that was put down has left where it was, and entered where it is."""
    rats.status[i] = WATCHED
    for entering in (False, True):
        for number in range(len(protocol.triggers)):
            trigger = protocol.triggers[number]
            if (
                trigger.enabled
                and progress.watches[i, number].inside != entering
                and is_inside(trigger, protocol.corners, rats.x[i], rats.z[i]) == entering
            ):
                _cross(protocol, progress, rats, i, number)


@inline
def _cross(protocol: Protocol, progress: Progress, rats: Record, i: int, number: int) -> bool:
    """Returns whether the rat is to take a passage at once."""
    trigger, watch = protocol.triggers[number], progress.watches[i, number]
    watch.inside = not watch.inside
    if trigger.when == STAY:
        watch.deadline = rats.step[i] + trigger.stay if watch.inside else NOT_DUE
    if trigger.when != (ENTER if watch.inside else LEAVE):
        return False
    return _fire(protocol, progress, rats, i, number)


@seldom
def _fire(protocol: Protocol, progress: Progress, rats: Record, i: int, number: int) -> bool:
    trigger, watch, agenda = protocol.triggers[number], progress.watches[i, number], progress.agenda
    if watch.firings and not trigger.repeat:
        return False
    if watch.waiting + trigger.last_action - trigger.first_action > trigger.most_waiting:
        note(progress, rats, TOO_MANY_WAITING, number)
        return False
    note(progress, rats, FIRED, number)
    watch.first_step = watch.first_step if watch.firings else rats.step[i]
    watch.firings += 1
    jumps = False
    for index in range(trigger.first_action, trigger.last_action):
        action, at = protocol.actions[index], rats.planned[i]
        due = rats.step[i] + action.delay
        while at and agenda[i, at - 1].step > due:
            agenda[i, at], at = agenda[i, at - 1], at - 1
        agenda[i, at].step, agenda[i, at].action = due, index
        rats.planned[i] += 1
        watch.waiting += 1
        jumps |= (action.kind == PASSAGE) & (action.delay == 0)
    return jumps


@inline
def note(progress: Progress, rats: Record, what: int, number: int) -> None:
    """Only a lone rat has a log."""
    if rats.logged[0] < len(progress.log):
        entry = progress.log[rats.logged[0]]
        entry.step, entry.what, entry.number = rats.step[0], what, number
        rats.logged[0] += 1


@inline
def set_alarms(progress: Progress, rats: Record, i: int) -> None:
    """Note the next step at which this rat needs attention, wherever it goes."""
    wake = progress.agenda[i, 0].step if rats.planned[i] else NOT_DUE
    rats.next_event_step[i] = min(rats.next_event_step[i], wake)
    for number in range(progress.watches.shape[1]):
        wake = min(wake, progress.watches[i, number].deadline)
    rats.wake[i] = NOT_DUE if rats.status[i] == OVER else wake
