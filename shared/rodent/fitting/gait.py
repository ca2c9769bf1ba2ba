"""How an animal moves, measured alike for real and simulated ones."""

import math

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter1d

from rodent.analysis.tables import Array

RATE_HZ = 20
SMOOTH_S = 0.1
SLOW_CM_S = 2.0
LONGEST_LAG_S = 30
GAIT = (
    "mean_speed_cm_s",
    "median_speed_cm_s",
    "top_speed_cm_s",
    "slow_share",
    "turning_deg_s",
    "speed_memory_s",
    "turning_memory_s",
    "course_memory_s",
)


def velocities(time: Array, x: Array, z: Array) -> tuple[Array, Array]:
    """Resample and smooth (path, sample) positions. Whatever a NaN reaches is NaN."""
    grid = np.arange(int(time[-1] * RATE_HZ + 1e-6) + 1) / RATE_HZ
    before = (np.searchsorted(time, grid, "right") - 1).clip(0, len(time) - 2)
    share = ((grid - time[before]) / (time[before + 1] - time[before])).astype(np.float32)

    def along(positions: Array) -> Array:
        start, end = (positions.take(rows, axis=1) for rows in (before, before + 1))
        moves = np.diff(start + share * (end - start)) * RATE_HZ
        return np.asarray(gaussian_filter1d(moves, SMOOTH_S * RATE_HZ, mode="nearest"))

    return along(x), along(z)


def gait_of(vx: Array, vz: Array, animals: int = 1) -> Array:
    """Return (animal, GAIT) from velocities. Each animal has as many of the paths, in turn."""
    vx, vz = (np.pad(v, ((0, 0), (0, 1)), constant_values=np.nan) for v in (vx, vz))
    pairs = zip(vx.reshape(animals, -1), vz.reshape(animals, -1), strict=True)
    return np.array([_measure(*pair) for pair in pairs])


def _measure(vx: Array, vz: Array) -> list[float]:
    speed = np.sqrt(vx * vx + vz * vz)
    is_seen = ~np.isnan(speed)
    seen = speed[is_seen]
    mean, (median, top) = seen.mean(dtype=float), np.percentile(seen, [50, 95])
    turns = np.arctan2(vx[:-1] * vz[1:] - vz[:-1] * vx[1:], vx[:-1] * vx[1:] + vz[:-1] * vz[1:])
    is_moving = np.minimum(speed[:-1], speed[1:]) > SLOW_CM_S
    turning = math.degrees(turns[is_moving].std()) * RATE_HZ if is_moving.any() else 0.0
    pairs = np.maximum(_lagged_sums(is_seen.astype(np.float32)), 1)
    return [
        *(mean, median, top, float(np.mean(seen < SLOW_CM_S)), turning),
        _memory(pairs, np.where(is_seen, speed - np.float32(mean), 0)),
        _memory(pairs, np.where(is_moving, turns, 0)),
        _memory(pairs, np.where(is_seen, vx, 0), np.where(is_seen, vz, 0)),
    ]


def _lagged_sums(*components: Array) -> Array:
    """Return, for each lag, the sum of the products of samples that far apart."""
    lags = LONGEST_LAG_S * RATE_HZ
    length = fft.next_fast_len(len(components[0]) + lags, real=True)
    spectra = (fft.rfft(component, length) for component in components)
    powers = sum(part.real**2 + part.imag**2 for part in spectra)
    return np.asarray(fft.irfft(powers, length)[:lags])


def _memory(pairs: Array, *components: Array) -> float:
    """Return the lag at which the autocorrelation first falls to 1/e.

    `pairs` counts the samples seen at both ends of each lag, so that gaps do not shorten it.
    """
    products = _lagged_sums(*components) / pairs
    above = products - products[0] / math.e
    if not (lag := int(np.argmax(above < 0))):
        return float(LONGEST_LAG_S)
    return float(lag + above[lag] / (above[lag - 1] - above[lag])) / RATE_HZ
