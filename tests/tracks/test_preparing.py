"""Gaps, alignment, smoothing and resampling, against hand-worked answers."""

import numpy as np
import pandas as pd
import pytest

import rodent
from tests.support.tracks import track_of

NAN = np.nan


def on_floor(points, **options):
    track = rodent.read_track(pd.DataFrame(points, columns=["x", "y"]), fps=1, **options)
    placed = track.placed(100, 50)
    return np.column_stack([placed.x, placed.z]).round(6).tolist()


def test_short_gaps_are_bridged_and_long_ones_and_the_ends_are_not():
    x = [NAN, 0, NAN, NAN, 6, NAN, NAN, NAN, 9, NAN]
    track = track_of(np.arange(10) / 2, x, 1)
    np.testing.assert_array_equal(track.placed(9, 9).x, [NAN, 0, 2, 4, 6, NAN, NAN, NAN, 9, NAN])
    assert dict(track.record.coverage) == {
        "detected": 0.3,
        "bridged": 0.2,
        "missing": 0.5,
        "longest_gap_s": 1.5,
    }
    assert "30.0% detected, 20.0% bridged, 50.0% missing" in repr(track)
    assert track_of(np.arange(10) / 2, x, 1, max_gap_s=0).record.coverage.bridged == 0
    assert track_of(np.arange(10) / 2, x, 1, max_gap_s=1.5).record.coverage.bridged == 0.5


def test_rows_that_a_steady_clock_skips_are_a_gap():
    time = np.delete(np.arange(100) / 10, [20, *range(50, 70)])
    coverage = track_of(time, time, 1).record.coverage
    assert (coverage.bridged, coverage.missing, coverage.longest_gap_s) == (0.01, 0.2, 2)


def test_17_988_intervals_at_29_98_are_600_s(read):
    rows = "".join(f"{frame},1,1,1\n" for frame in range(17_989))
    head = "scorer,n,n,n\nbodyparts,a,a,a\ncoords,x,y,likelihood\n"
    assert read(head + rows, fps=29.98, cm_per_pixel=1).placed(9, 9).time[-1] == 600


def test_alignment_by_scale():
    points = [(40, 20), (60, 100)]
    assert on_floor(points, cm_per_pixel=0.5) == [[20, 10], [30, 50]]
    assert on_floor(points, cm_per_pixel=0.5, origin=(40, 10)) == [[0, 5], [10, 45]]
    assert on_floor(points, unit="mm", y_up=True) == [[4, 48], [6, 40]]
    assert on_floor(points, unit="mm", y_up=True, origin=(0, 100)) == [[4, 8], [6, 0]]


def test_corners_undo_a_tilted_camera():
    corners = [(100, 0), (300, 0), (400, 300), (0, 300)]
    crossing = (200, 100)  # of the diagonals, which any perspective keeps
    floor = [[0, 0], [100, 0], [100, 50], [0, 50], [50, 25]]
    assert on_floor([*corners, crossing], corners=corners) == floor
    turned = [*corners[2:], *corners[:2]]
    assert on_floor(corners[:2], corners=turned) == floor[2:4]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"corners": [(0, 0), (0, 9), (9, 9), (9, 0)]}, "would mirror"),
        ({"corners": [(0, 0), (9, 0), (0, 9), (9, 9)]}, "sides cross"),
        ({"corners": [(0, 0), (1, 1), (2, 2), (3, 3)]}, "in line"),
        ({"unit": "cm", "cm_per_pixel": 1}, "give only one"),
        ({"cm_per_pixel": -1}, "cm_per_pixel"),
        ({"cm_per_pixle": 1}, "Did you mean 'cm_per_pixel'"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, cause):
    with pytest.raises(rodent.RodentError, match=cause):
        on_floor([(1, 1), (2, 2)], **options)


def test_smoothing_is_a_gaussian_in_time():
    time = np.arange(1001) / 50
    placed = track_of(time, 3 * time, np.sin(2 * np.pi * time), smooth_s=0.1).placed(99, 99)
    np.testing.assert_allclose(placed.x, 3 * time, atol=1e-9)
    gain = np.exp(-0.5 * (2 * np.pi * 0.1) ** 2)
    np.testing.assert_allclose(placed.z, gain * np.sin(2 * np.pi * time), atol=1e-3)


def test_neither_smoothing_nor_resampling_reaches_across_a_gap():
    time = np.arange(102) / 10
    x = np.select([time < 3.25, time > 6.65], [10, 80], NAN)
    placed = track_of(time, x, 1, smooth_s=1, rate_hz=1).placed(99, 99)
    seen = placed.tracked
    assert placed.time[seen].tolist() == [0, 1, 2, 3, 3.2, 6.7, 7, 8, 9, 10, 10.1]
    np.testing.assert_allclose(placed.x[seen], [10] * 5 + [80] * 6)
