"""Bridging, smoothing and resampling. Points are (x, y) rows, with NaN where there is none."""

import numpy as np

from rodent.errors import RodentError
from rodent.schemas import limits
from rodent.schemas.tracks import Coverage
from rodent.tracks.raw import Array

_SAME_TIME_S = 1e-6
_SIGMAS = 4


def bridged(time: Array, points: Array, max_gap_s: float) -> tuple[Array, Coverage]:
    """Return the points with short gaps crossed in a straight line at a steady speed.

    A gap lasts from its first frame to the next detection, so five frames at 25 a second are 0.2 s.
    """
    lost = np.isnan(points[:, 0])
    starts, ends = np.flatnonzero(np.diff(lost, prepend=False, append=False)).reshape(-1, 2).T
    after_last = 2 * time[-1] - time[-2]
    lengths = np.append(time, after_last)[ends] - time[starts]
    short = (lengths <= max_gap_s + _SAME_TIME_S) & (starts > 0) & (ends < len(time))
    rows = np.flatnonzero(lost)[np.repeat(short, ends - starts)]
    filled = points.copy("K")
    filled[rows] = _between(time[rows], time[~lost], points[~lost])
    return filled, Coverage(
        detected=float(np.mean(~lost)),
        bridged=len(rows) / len(time),
        missing=float(np.mean(np.isnan(filled[:, 0]))),
        longest_gap_s=round(float(lengths.max(initial=0)), 9),
    )


def smoothed(time: Array, points: Array, jumps: Array, sigma_s: float) -> Array:
    """Return each unbroken stretch under a Gaussian in time, with its two ends kept in place."""
    from scipy.signal import convolve

    result, usual = points.copy(), np.median(np.diff(time))
    firsts = np.concatenate([[0], _breaks(points, jumps) + 1])
    for first, end in zip(firsts, [*firsts[1:], len(time)], strict=True):
        if end - first < 3 or np.isnan(points[first, 0]):
            continue
        times = time[first:end]
        # An even clock is its own grid. An uneven one is smoothed on a grid at its usual rate.
        intervals = int(np.clip(round((times[-1] - times[0]) / usual), 2, 16 * len(times)))
        grid, step = np.linspace(times[0], times[-1], intervals + 1, retstep=True)
        reach = min(int(np.ceil(_SIGMAS * sigma_s / step)), _SIGMAS * intervals)
        weights = np.exp(-0.5 * np.square(np.arange(-reach, reach + 1) * step / max(sigma_s, 1e-9)))
        even = _between(grid, times, points[first:end])
        # Turning the path about each end continues it, so that a straight walk keeps its length.
        padded = np.pad(even, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
        even = np.column_stack([convolve(a, weights / weights.sum(), "valid") for a in padded.T])
        result[first + 1 : end - 1] = _between(times[1:-1], grid, even)
    return result


def resampled(
    time: Array, points: Array, jumps: Array, rate_hz: float
) -> tuple[Array, Array, Array]:
    """Return new times, the points at them, and the old row at or before each.

    The last sample is kept, and those on both sides of each jump and of each edge of a gap.
    """
    count = int(time[-1] * rate_hz) + 1
    if count > limits.TRACK_FRAMES:
        raise RodentError(
            f"Resampling {time[-1]:g} s at {rate_hz:g} Hz gives {count:,} samples, and the limit "
            f"is {limits.TRACK_FRAMES:,}. Lower rate_hz."
        )
    breaks = _breaks(points, jumps)
    kept = time[np.unique(np.concatenate([[0, len(time) - 1], breaks, breaks + 1]))]
    grid = np.arange(count) / rate_hz
    before = np.searchsorted(kept, grid + _SAME_TIME_S, "right") - 1
    grid = grid[grid - kept[before] > _SAME_TIME_S]
    grid = grid[~np.isin(np.searchsorted(time, grid, "right") - 1, jumps)]
    times = np.union1d(grid, kept)
    return times, _between(times, time, points), np.searchsorted(time, times, "right") - 1


def _breaks(points: Array, jumps: Array) -> Array:
    """Return the rows after which a gap starts or ends, or the animal was moved."""
    return np.union1d(np.flatnonzero(np.diff(np.isnan(points[:, 0]))), jumps)


def _between(wanted: Array, time: Array, points: Array) -> Array:
    return np.column_stack([np.interp(wanted, time, axis) for axis in points.T])
