"""Elementary functions and random numbers, from basic arithmetic alone."""

import math

import numpy as np

from rodent.engine.kernels.compiling import inline

TINY = 1e-300
"""Added to a length before dividing by it, so that a zero vector stays zero."""
DEGREES = 180 / math.pi
_TAN_22_5 = math.sqrt(2) - 1


@inline
def least(a: float, b: float) -> float:
    """Unlike the processor's own minimum, this treats signed zeros alike everywhere."""
    return a if a < b else b


@inline
def most(a: float, b: float) -> float:
    return a if a > b else b


@inline
def clamp(value: float, low: float, high: float) -> float:
    return least(most(value, low), high)


@inline
def norm(x: float, z: float) -> float:
    return math.sqrt(x * x + z * z)


@inline
def cos_sin(angle: float) -> tuple[float, float]:
    """For angles within half a turn, to 1e-12: Taylor series at a quarter, doubled twice."""
    a = angle * 0.25
    s = a * a
    s2 = s * s
    sine = (1 - s * (1 / 6)) + s2 * (
        (1 / 120 - s * (1 / 5040))
        + s2 * ((1 / 362880 - s * (1 / 39916800)) + s2 * (1 / 6227020800))
    )
    cosine = (1 - s * 0.5) + s2 * (
        (1 / 24 - s * (1 / 720)) + s2 * ((1 / 40320 - s * (1 / 3628800)) + s2 * (1 / 479001600))
    )
    sine *= a
    cosine, sine = 1 - 2 * sine * sine, 2 * sine * cosine
    return 1 - 2 * sine * sine, 2 * sine * cosine


@inline
def bearing(x: float, z: float) -> float:
    """The direction of a vector in degrees, from 0 up to 360; 0 for a zero vector."""
    small, large = least(abs(x), abs(z)), most(abs(x), abs(z))
    folded = small > _TAN_22_5 * large
    t = ((small - large) if folded else small) / (((small + large) if folded else large) + TINY)
    s = t * t
    s2 = s * s
    s4 = s2 * s2
    series = (1 - s * (1 / 3)) + s2 * (1 / 5 - s * (1 / 7))
    middle = (1 / 9 - s * (1 / 11)) + s2 * (1 / 13 - s * (1 / 15))
    tail = (1 / 17 - s * (1 / 19)) + s2 * (1 / 21 - s * (1 / 23))
    angle = t * (series + s4 * (middle + s4 * tail)) * DEGREES + (45.0 if folded else 0.0)
    angle = 90 - angle if abs(z) > abs(x) else angle
    angle = 180 - angle if x < 0 else angle
    angle = 360 - angle if z < 0 else angle
    return angle if angle < 360 else 0.0


@inline
def saturate(amount: float) -> float:
    """1 - exp(-amount), to 1e-10: a Taylor series at 1/32 of it, doubled five times."""
    a = least(amount, 32.0) * (1 / 32)
    a2 = a * a
    value = a * (
        (1 - a * 0.5)
        + a2 * ((1 / 6 - a * (1 / 24)) + a2 * ((1 / 120 - a * (1 / 720)) + a2 * (1 / 5040)))
    )
    for _ in range(5):
        value *= 2 - value
    return value


@inline
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64's mixing function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def random_bits(seed: np.uint64, beat: int, draw: int) -> np.uint64:
    """64 bits that depend only on the seed, the beat and which of its four draws this is."""
    counter = np.uint64(beat * 4 + draw + 1) * np.uint64(0x9E3779B97F4A7C15)
    return scramble(scramble(seed) + counter)


@inline
def uniform(bits: np.uint64, first: int, count: int) -> float:
    """Turn `count` of the bits into a number strictly between 0 and 1."""
    field = (bits >> np.uint64(first)) & np.uint64((1 << count) - 1)
    return (float(np.int32(field)) + 0.5) * (1 / (1 << count))


@inline
def noise(bits: np.uint64, first: int) -> float:
    """Turn 18 of the bits into a triangular number of mean 0 and variance 1."""
    return (uniform(bits, first, 9) - uniform(bits, first + 9, 9)) * math.sqrt(6.0)
