"""The kernels' own elementary functions and random numbers."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

from rodent.engine.kernels import maths


def test_cosine_and_sine():
    angles = np.linspace(-np.pi, np.pi, 10_001)
    assert_allclose(maths.cos_sin.py_func(angles), [np.cos(angles), np.sin(angles)], 0, 1e-11)
    assert maths.cos_sin.py_func(0.0) == (1, 0)


@pytest.fixture(scope="module")
def bearing():
    return np.vectorize(numba.njit(lambda x, z: maths.bearing(x, z)))


@pytest.mark.parametrize("length", [1e-20, 1, 1e4])
def test_bearing(bearing, length):
    degrees = np.arange(0, 360, 0.05)
    x, z = length * np.cos(np.radians(degrees)), length * np.sin(np.radians(degrees))
    assert_allclose(bearing(x, z), degrees, 0, 1e-8)


def test_bearing_is_exact_on_the_axes_and_never_360(bearing):
    x, z = [1.0, 0, -1, 0, 0, 1, -1], [0.0, 1, 0, -1, 0, -1e-20, -0.0]
    assert bearing(x, z).tolist() == [0, 90, 180, 270, 0, 0, 180]


def test_saturation():
    amounts = np.r_[0, np.geomspace(1e-30, 1e30, 2000), np.linspace(0, 40, 2000)]
    values = np.vectorize(numba.njit(lambda amount: maths.saturate(amount)))(amounts)
    assert_allclose(values, -np.expm1(-amounts), 1e-9)
    assert values.max() <= 1


def test_random_numbers_are_even_and_unrelated():
    @numba.njit
    def draw(seed, beat):
        bits = maths.random_bits(np.uint64(seed), beat, 0)
        return maths.uniform(bits, 36, 28), maths.noise(bits, 0), maths.noise(bits, 18)

    chance, *noises = np.vectorize(draw)(*np.mgrid[:200, :200])
    assert_allclose(np.histogram(chance, 10, (0, 1))[0], 4000, rtol=0.06)
    assert_allclose([np.mean(noises), np.var(noises)], [0, 1], atol=0.015)
    neighbours = [chance, *noises, np.roll(chance, 1, axis=0), np.roll(chance, 1, axis=1)]
    assert_allclose(np.corrcoef(np.reshape(neighbours, (5, -1))), np.eye(5), atol=0.02)
