"""The measures of gait, on paths whose answers are known."""

import numpy as np
import pytest

from rodent.fitting.gait import GAIT, gait_of, velocities

TIME = np.arange(30_001) / 50


def measured(x, z, time=TIME):
    return dict(zip(GAIT, gait_of(*velocities(time, x[None], z[None]))[0], strict=True))


def test_a_steady_circle():
    found = measured(30 * np.cos(TIME / 2), 30 * np.sin(TIME / 2))
    for name in ("mean_speed_cm_s", "median_speed_cm_s", "top_speed_cm_s"):
        assert found[name] == pytest.approx(15, rel=0.005)
    assert found["slow_share"] == 0
    assert found["turning_deg_s"] < 0.5
    assert found["course_memory_s"] == pytest.approx(2 * np.arccos(1 / np.e), rel=0.01)


def test_a_speed_that_swings():
    found = measured(10 * TIME + 10 * np.sin(TIME), 0 * TIME)
    assert found["mean_speed_cm_s"] == pytest.approx(10, rel=0.005)
    assert found["top_speed_cm_s"] == pytest.approx(10 + 10 * np.cos(0.05 * np.pi), rel=0.005)
    assert found["slow_share"] == pytest.approx(np.arccos(0.8) / np.pi, rel=0.02)
    assert found["speed_memory_s"] == pytest.approx(np.arccos(1 / np.e), rel=0.01)


def test_a_heading_that_swings():
    heading = 0.5 * np.sin(TIME)
    found = measured(*(np.cumsum(part(heading)) / 5 for part in (np.cos, np.sin)))
    assert found["turning_deg_s"] == pytest.approx(np.degrees(0.5) / np.sqrt(2), rel=0.01)
    assert found["turning_memory_s"] == pytest.approx(np.arccos(1 / np.e), rel=0.01)


def test_gaps_do_not_shorten_a_memory():
    x = np.where(TIME % 8.3 < 5, 10 * TIME + 10 * np.sin(TIME), np.nan)
    assert measured(x, 0 * x)["speed_memory_s"] == pytest.approx(np.arccos(1 / np.e), rel=0.02)


def test_a_gap_adds_no_speed():
    x = np.where(TIME < 300, 5 * TIME, 5 * TIME + 1000)
    x[14_990:15_010] = np.nan
    assert measured(x, 0 * x)["mean_speed_cm_s"] == pytest.approx(5)
