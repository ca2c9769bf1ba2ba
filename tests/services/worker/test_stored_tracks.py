"""A saved run, read back for a fit."""

import numpy as np
import pytest

import rodent
from rodent.analysis.run import run_as_parquet
from rodent_simulation.fits import stored_track
from tests.support.tracks import track_of

TIME = np.arange(41) / 20


@pytest.fixture(scope="module")
def field():
    return rodent.experiment("open_field")


def read_back(run, exp):
    return stored_track(run_as_parquet(run), "run-1.parquet", exp.document.arena)


def test_a_resampled_track_has_the_rate_that_was_stored(field):
    run = field.analyse(track_of(TIME, 10 + 5 * TIME, 50, rate_hz=5))
    with pytest.warns(rodent.RodentWarning, match="imported at 5 Hz"):
        track = read_back(run, field)
    assert (track.record.rate_hz, track.simulated) == (5, False)
    placed = track.placed(100, 100, filtered=False)
    assert placed.x == pytest.approx(10 + np.arange(11))


def test_a_simulated_run_stays_simulated_and_another_floor_is_mentioned(field):
    wider = field.copy()
    wider.arena.width = 150
    with pytest.warns(rodent.RodentWarning, match="100 x 100 cm, and is fitted on one of 150 x"):
        track = read_back(field.run(20), wider)
    assert (track.simulated, track.record.file) == (True, "run-1.parquet")


def test_a_run_of_several_arenas_is_refused(field):
    with pytest.raises(rodent.RodentError, match="several arenas"):
        read_back(rodent.experiment("home_cage_open_field").run(5), field)
