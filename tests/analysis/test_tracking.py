"""A track, measured as a run."""

import json

import numpy as np
import pandas as pd
import pytest
import shapely

import rodent
from rodent.analysis.placing import path_on_floor
from rodent.analysis.summary import flatten_summary
from rodent.schemas import Document
from tests.support.documents import document, source
from tests.support.tracks import tour, track_of

HALVES = [{"id": "west", "rect": [0, 0, 50, 100]}, {"id": "east", "rect": [50, 0, 50, 100]}]


@pytest.fixture
def field():
    return rodent.experiment("open_field")


def test_a_straight_path_is_its_length_however_it_is_divided(field):
    run = field.analyse(track_of(np.linspace(0, 11, 331), np.linspace(0.5, 99.5, 331), 50))
    summary, table = run.summary(), run.readouts(bin_s=1.7)
    assert summary["distance_cm"] == pytest.approx(99)
    assert sum(r["distance_cm"] for r in summary["regions"].values()) == pytest.approx(99)
    assert table[table["readout"] == "distance_cm"]["value"].sum() == pytest.approx(99)
    assert summary["mean_speed_cm_s"] == pytest.approx(9)
    assert summary.keys() == field.run(5).summary().keys()
    assert flatten_summary(summary).keys() == flatten_summary(field.run(5).summary()).keys()


def test_a_visit_with_dropped_frames_and_jitter_is_one_entry(field):
    time = np.arange(421) / 30
    x = np.interp(time, [0, 2, 12, 14], [15, 25, 25, 15])
    x += np.random.default_rng(1).uniform(-0.2, 0.2, len(x))
    x[200:205] = np.nan
    summary = field.analyse(track_of(time, x, 50)).summary()
    assert summary["regions"]["centre"]["entries"] == summary["readouts"]["centre_entries"] == 1


def test_time_comes_from_the_frame_rate(field):
    frames = pd.DataFrame({"frame": np.arange(17_989), "x": 10 + np.arange(17_989) % 9, "y": 10})
    summary = field.analyse(rodent.read_track(frames, fps=29.98, unit="cm")).summary()
    assert summary["duration_s"] == summary["regions"]["periphery"]["time_s"] == 600
    assert summary["regions"]["centre"]["first_entry_s"] is None
    assert summary["readouts"]["centre_latency_s"] is None


def test_uneven_samples_count_by_their_time(field):
    track = track_of([0, 0.1, 0.2, 0.5, 0.8, 0.9], [10, 10, 10, 50, 50, 10], 50, max_gap_s=5)
    regions = field.analyse(track).summary()["regions"]
    assert (regions["centre"]["time_s"], regions["periphery"]["time_s"]) == pytest.approx(
        (0.6, 0.3)
    )


def test_a_long_gap_adds_neither_time_nor_distance(field, tmp_path):
    time = np.arange(101) / 10
    x = np.where(time < 5, 10 + time, 50 + time)
    x[(time < 0.95) | ((time > 3.05) & (time < 6.95))] = np.nan
    run = field.analyse(track_of(time, x, 50))
    summary, regions = run.summary(), run.summary()["regions"]
    assert (summary["duration_s"], summary["readouts"]["observed_s"]) == (10, 5)
    assert (summary["distance_cm"], summary["mean_speed_cm_s"]) == pytest.approx((5, 1))
    assert [(r["time_s"], r["first_entry_s"]) for r in regions.values()][:2] == [(2, 1), (3, 7)]
    assert summary["readouts"]["centre_latency_s"] == 7
    observed = run.readouts(bin_s=2).query("readout == 'observed_s'")["value"]
    assert observed.fillna(-1).tolist() == [1, 1, -1, 1, 2]
    assert run.to_dataframe()["tracked"].tolist() == (~np.isnan(x)).tolist()
    assert np.nansum(run.heatmap().axes[0].images[0].get_array()) == pytest.approx(5)
    for suffix in (".csv", ".json", ".parquet"):
        again = rodent.load_run(run.export(tmp_path / f"run{suffix}"))
        assert (again.digest(), again.summary()) == (run.digest(), summary)
        assert again.provenance == run.provenance
    assert run.animate(tmp_path / "run.gif").exists()


def test_a_real_run_says_so(field):
    run = field.analyse(tour((10, 10), (90, 90)))
    assert "(real," in run.title
    assert "(real," in run.plot().axes[0].get_title("left") + run.plot().axes[0].get_title()
    assert not run.provenance["simulated"]
    assert not run.to_dataframe()["simulated"].any()
    assert not run.readouts()["simulated"].any()
    table = rodent.compare(real=run, model=field.run(10))
    assert table.loc[["duration_s", "simulated"]].to_numpy().tolist() == [[1, 1], [0, 1]]


def test_straying_past_a_wall_is_no_visit_to_the_next_room():
    wall = {"id": "divider", "start": [50, 0], "end": [50, 80]}
    exp = rodent.experiment(document((100, 100), (20, 20), regions=HALVES, walls=[wall]))

    def entries(*stops):
        return [r["entries"] for r in exp.analyse(tour(*stops)).summary()["regions"].values()]

    assert entries((20, 20), (53, 20), (53, 40), (20, 40), (-3, 40), (-3, -2), (20, 20)) == [
        1,
        0,
        0,
    ]
    assert entries((20, 90), (53, 90), (20, 90)) == [2, 1, 0]
    # One that climbs over is in the other room from the moment that it crossed.
    over = exp.analyse(track_of(np.arange(100) / 10, np.arange(100) + 0.5, 20)).summary()
    assert over["regions"]["east"]["distance_cm"] == 50


def test_a_track_that_does_not_fit_is_refused(field):
    with pytest.raises(rodent.RodentError, match=r"does not fit.*x 10 to 300 cm.*Check the scale"):
        field.analyse(tour((10, 10), (300, 200)))
    with pytest.raises(rodent.RodentError, match="does not fit"):
        rodent.experiment("t_maze").analyse(tour((5, 40), (30, 55)))
    with pytest.warns(rodent.RodentWarning, match="hardly moves"):
        field.analyse(tour((0.1, 0.1), (0.9, 0.9), seconds=100, samples=200))
    with pytest.raises(rodent.RodentError, match="read_track"):
        field.analyse("rat7.csv")


@pytest.mark.parametrize("preset", ["t_maze", "y_maze", "barnes_maze"])
def test_exactly_the_points_far_from_an_outline_are_left_out(preset):
    document = Document.model_validate(rodent.experiment(preset).to_dict())
    arena = document.arena
    x, z = np.random.default_rng(0).uniform(-20, (arena.width + 20, arena.depth + 20), (9000, 2)).T
    placed = track_of(np.arange(9000), x, z).placed(arena.width, arena.depth)
    path, _ = path_on_floor(document, arena, placed, simulated=False)
    away = shapely.distance(shapely.Polygon(arena.outline), shapely.points(x, z))
    assert np.isnan(path.moved).tolist() == (away > 5).tolist()
    np.testing.assert_allclose(np.hypot(path.x - x, path.z - z)[away <= 5], away[away <= 5])


def test_a_lone_point_far_off_the_floor_is_left_out(field):
    x = np.where(np.arange(201) == 100, 400, 50.0)
    run = field.analyse(track_of(np.arange(201) / 10, x, 50))
    assert run.summary()["distance_cm"] == 0
    assert run.provenance["track"]["off_floor"] == pytest.approx(1 / 201)


def test_schedules_and_triggers_keep_to_the_track_s_time():
    tone = source("sound", (50, 50), id="tone", events=[{"step": 30, "active": False}])
    exp = rodent.experiment(document((100, 100), (20, 20), regions=HALVES, stimuli=[tone]))
    on = {"type": "source", "source": "tone", "active": True}
    exp.triggers.add(id="crossed", region="east", actions=[on, {"type": "end"}])
    run = exp.analyse(track_of(np.arange(251) / 25, np.linspace(10.1, 60.1, 251), 50))
    assert [(e["type"], e["time"]) for e in run.events] == [
        *(("source", 3), ("trigger", 8), ("source", 8))
    ]
    assert run.summary()["stimuli"]["tone"]["steps_exposed"] == 5 * 25


@pytest.mark.parametrize("preset", rodent.templates())
def test_a_simulated_run_read_back_as_a_track_gives_the_same(preset, tmp_path):
    exp = rodent.experiment(preset)
    run = exp.run(4000)
    again = exp.analyse(rodent.read_track(run.export(tmp_path / "run.csv")))
    assert flatten_summary(again.summary()) == pytest.approx(flatten_summary(run.summary()))
    assert again.to_dataframe()["region"].equals(run.to_dataframe()["region"])
    assert "(simulated, run.csv" in again.title


def test_the_command(command, tmp_path):
    rows = pd.DataFrame({"frame": range(11), "x": np.arange(11) * 20 + 100, "y": 200})
    for name in ("rat1.csv", "=rat2.csv"):
        rows.to_csv(tmp_path / name, index=False)
    scale = "--fps", 5, "--cm-per-pixel", 0.25
    done = command("analyse", "open_field", "rat1.csv", *scale, "--json", "--plot", "path.png")
    assert (json.loads(done.out)["distance_cm"], json.loads(done.out)["duration_s"]) == (50, 2)
    assert (tmp_path / "path.png").exists()

    corners = "--corners", 0, 0, 400, 0, 400, 400, 0, 400
    both = "analyse", "open_field", "rat1.csv", "=rat2.csv", "--fps", 5
    assert "Open field (real, =rat2.csv" in command(*both, *corners, "--table", "all.csv").out
    table = pd.read_csv(tmp_path / "all.csv")
    assert table["track"].tolist() == ["rat1.csv", "'=rat2.csv"]
    assert table["readout.distance_cm"].tolist() == pytest.approx([50, 50])
    assert "already used" in command(*both, *corners, "--table", "rat1.csv").err
    assert "rat1.csv: The track does not fit" in command(*both, "--cm-per-pixel", 1).err
