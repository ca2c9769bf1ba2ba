"""A series' times: checked, counted from 0, and with a row for each frame that the file skips."""

import numpy as np

from rodent.tracks.raw import Array, Unreadable, check_frames

_STEADY_SHARE = 0.8
_STEADY_WITHIN = 0.4


def rows_in_order(clock: Array, points: Array, kind: str) -> Array:
    """Return the rows to keep: all but exact repeats, and empty ones that have no time."""
    timed = np.isfinite(clock)
    if len(untimed := np.flatnonzero(~timed & ~np.isnan(points[:, 0]))):
        raise Unreadable(f"sample {untimed[0] + 1:,} has a position but no {kind}. Fill it in")
    rows = np.flatnonzero(timed)
    steps = np.diff(clock[rows])
    if len(back := np.flatnonzero(steps < 0)):
        earlier, later = rows[back[0] : back[0] + 2]
        raise Unreadable(
            f"the {kind} goes back from {clock[earlier]:.12g} to {clock[later]:.12g} at sample "
            f"{later + 1:,}. Sort the rows, and keep one trial to a file"
        )
    repeats = np.flatnonzero(steps == 0) + 1
    same = np.isclose(points[rows[repeats]], points[rows[repeats - 1]], 0, 0, equal_nan=True)
    if len(clashes := rows[repeats[~same.all(axis=1)]]):
        raise Unreadable(
            f"the {kind} {clock[clashes[0]]:.12g} has two positions, at sample {clashes[0] + 1:,}. "
            "If they are two animals, name them in a column 'animal'; if times were rounded, "
            "export more digits"
        )
    return np.delete(rows, repeats)


def places_of_frames(frames: Array, span: tuple[float, float] | None) -> tuple[Array, Array]:
    """Return each row's place among all the frames, and the numbers of those from 0.

    A file of every fifth frame skips none.
    """
    if len(broken := frames[frames != frames.round()]):
        raise Unreadable(
            f"the frame number {broken[0]:.12g} is not whole. If these are seconds, name their "
            "column 'time'"
        )
    first, last = (min(span[0], frames[0]), span[1]) if span else (frames[0], frames[-1])
    check_frames(last - first + 1)
    counted = (frames - first).astype(np.int64)
    stride = 1 if span else int(np.gcd.reduce(counted))
    return counted // stride, np.arange(0, int(last - first) + 1, stride)


def places_of_times(times: Array) -> Array:
    """Return each row's place among all the frames. Only a steady clock can show that it skips."""
    steps = np.diff(times)
    usual = np.median(steps)
    steady = np.abs(steps / usual - 1) < _STEADY_WITHIN
    if steady.mean() < _STEADY_SHARE:
        return np.arange(len(times))
    frames = np.where(steps > 1.75 * usual, (steps / steps[steady].mean()).round(), 1)
    check_frames(frames.sum() + 1)
    return np.concatenate([[0], frames.cumsum()]).astype(np.int64)
