"""The mazes' read-outs, on paths whose answers can be counted by hand."""

import numpy as np
import pandas as pd
import pytest
import shapely

import rodent
from rodent.geometry import whole_plan


def scored(preset, *stops):
    """Walk from the middle of one region to the next, taking 2 s for each leg."""
    exp = rodent.experiment(preset)
    middles = {zone.region.id: zone.shape.centroid for zone in whole_plan(exp.document).zones}
    corners = shapely.get_coordinates([middles[stop] for stop in stops])
    time = np.arange(100 * len(stops) - 99) / 50
    x, y = (np.interp(time, 2 * np.arange(len(stops)), values) for values in corners.T)
    track = rodent.read_track(pd.DataFrame({"time": time, "x": x, "y": y}), unit="cm")
    return exp.analyse(track).summary()["readouts"]


def by_way_of(hub, arms):
    return [stop for arm in arms for stop in (hub, arm)]


@pytest.mark.parametrize("preset", rodent.templates())
def test_every_preset_has_read_outs_that_its_rat_scores_on(preset):
    table = rodent.experiment(preset).run_batch(range(16)).readouts()
    silent = table.groupby("readout")["value"].max().loc[lambda most: ~(most > 0)]
    assert set(silent.index) <= {"same_arm_returns"}


def test_the_plus_maze():
    arms = ["open_west", "closed_north", "closed_south", "closed_north"]
    found = scored("elevated_plus_maze", *by_way_of("centre", arms), "centre")
    assert (found["open_entries"], found["closed_entries"]) == (1, 3)
    assert found["open_entries_share"] == 0.25
    assert found["open_time_s"] == pytest.approx(4 * 25 / 30, abs=0.02)
    assert found["open_time_share"] == pytest.approx(0.25, abs=0.005)


def test_the_y_maze():
    found = scored("y_maze", *by_way_of("centre", [f"arm_{arm}" for arm in "abcabaacb"])[1:])
    assert (found["arm_entries"], found["alternations"], found["same_arm_returns"]) == (9, 4, 1)
    assert found["alternation_share"] == 4 / 7


def test_the_radial_maze():
    found = scored("radial_arm_maze", *by_way_of("hub", [f"arm_{arm}" for arm in "1231453278"]))
    assert found["baited_reentries"] == 2
    assert found["unbaited_entries"] == 4
    assert found["different_in_first_eight"] == 5


def test_the_barnes_maze():
    holes = ["hole_3", "hole_9", "hole_3", "escape", "hole_5"]
    found = scored("barnes_maze", *by_way_of("platform", holes))
    assert found["wrong_holes"] == 3
    assert found["escape_path_cm"] == pytest.approx(7 * 53 - 4.75, abs=0.6)
    assert found["escape_latency_s"] == pytest.approx(14 - 2 * 4.75 / 53, abs=0.02)


def mean_of(preset, readout, **parameters):
    exp = rodent.experiment(preset)
    exp.controller.parameters = parameters
    return exp.run_batch(range(64)).to_dataframe()[f"readout.{readout}"].mean()


def test_the_liking_for_walls_keeps_the_rat_off_the_open_arms():
    assert 0.05 < mean_of("elevated_plus_maze", "open_time_share") < 0.25
    assert 0.45 < mean_of("elevated_plus_maze", "open_time_share", wall_following=0) < 0.55


def test_curiosity_makes_the_rat_alternate():
    assert 0.45 < mean_of("y_maze", "alternation_share") < 0.55
    assert mean_of("y_maze", "alternation_share", curiosity=4, memory_s=15) > 0.65
