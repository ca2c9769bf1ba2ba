"""Fitting simulated rats, whose parameters are known."""

import json

import numpy as np
import pandas as pd
import pytest

import rodent
from rodent.fitting.measures import NEAR_WALLS, Bench
from rodent.fitting.variation import estimate_variation
from tests.support.documents import build

LIVELY = {"run_speed": 22, "pause_s": 1, "wall_following": 0.5, "turn_noise": 120}


def with_parameters(exp, **parameters):
    exp = exp.copy()
    exp.controller.parameters = parameters
    return exp


def table_of(exp, seed, steps=None):
    rows = exp.run(steps, seed=seed).to_dataframe()
    return pd.DataFrame({"time": rows["time"], "x": rows["x"], "y": rows["z"]})


def track_of(exp, seed, steps=None, **options):
    return rodent.read_track(table_of(exp, seed, steps), unit="cm", **options)


def means(exp):
    return exp.run_batch(range(100, 228)).readouts().groupby("readout")["value"].mean()


@pytest.fixture(scope="module")
def field():
    return rodent.experiment("open_field")


@pytest.fixture(scope="module")
def cohort(field):
    """24 rats that differ in speed and in pauses, and a fit to them."""
    spread = np.random.default_rng(1).normal(size=(24, 2))
    factors = np.exp((spread - spread.mean(axis=0)) / spread.std(axis=0, ddof=1) * [0.2, 0.4])
    tracks = [
        track_of(with_parameters(field, **LIVELY | {"run_speed": 22 * a, "pause_s": b}), seed)
        for seed, (a, b) in enumerate(factors)
    ]
    parts = []
    return field.fit(tracks, progress=parts.append), sum(parts)


def test_it_recovers_the_read_outs_of_a_known_rat(field, cohort):
    fitted, parts = cohort
    found, wanted = means(fitted), means(with_parameters(field, **LIVELY))
    for name in ("distance_cm", "near_walls_s", "centre_time_s", "centre_entries"):
        assert found[name] == pytest.approx(wanted[name], rel=0.05 if "dist" in name else 0.15)
    assert abs(means(field)["centre_time_s"] / wanted["centre_time_s"] - 1) > 0.5
    assert parts == 1000
    assert field.controller.fit is None


def test_it_recovers_the_variation_and_a_study_uses_it(cohort):
    fitted, _ = cohort
    variation = fitted.controller.variation
    assert variation["run_speed"] == pytest.approx(0.2, abs=0.04)
    assert variation["pause_s"] == pytest.approx(0.4, abs=0.12)
    assert variation["turn_noise"] < 0.1
    design = {"experiment": fitted, "groups": [{"name": "a"}, {"name": "b"}]}
    design["power"] = {"sizes": [3], "pool": 100, "replicates": 100}
    result = rodent.study(design).run()
    assert set(result.to_dataframe()["assumed_variation"]) == {"experiment"}
    assert "fitted to 24 tracks. On held-out data" in result.to_dict()["methods"]


def test_a_few_short_tracks_never_show_that_animals_are_all_alike(field):
    field = field.copy()
    field.readouts = [NEAR_WALLS]
    bench, parameters = Bench(field.document, 600, 1, None, None), {"run_speed": 14.0}
    one_animal_thrice = bench.measure({"run_speed": np.array([14.0])}, 1, 0).repeat(3, axis=0)
    assert 0.05 < estimate_variation(bench, parameters, one_animal_thrice, 1, 0)["run_speed"] < 0.15


def test_the_report_is_saved_with_it_and_is_void_once_a_parameter_changes(cohort, tmp_path):
    saved = rodent.experiment(cohort[0].save(tmp_path / "fitted.json"))
    report = saved.fit_report()
    assert report.equals(cohort[0].fit_report())
    speed = report.loc["mean_speed_cm_s"]
    assert speed["error"] == pytest.approx(
        abs(speed["simulated"] / speed["held_out"] - 1), abs=1e-3
    )
    saved.controller.parameters.run_speed = 5
    with pytest.raises(rodent.RodentError, match="changed since the fit"):
        saved.fit_report()


def test_held_out_animals_that_differ_are_missed(field, command):
    for name, speed in (("slow", 8), ("fast", 20)):
        table_of(with_parameters(field, run_speed=speed), 1).to_csv(f"{name}.csv")
    arguments = "slow.csv", "--held-out", "fast.csv", "--unit", "cm", "--out", "fitted.json"
    assert "missed: " in command("fit", "open_field", *arguments).out
    fitted = rodent.experiment("fitted.json")
    speed = fitted.fit_report().loc["mean_speed_cm_s"]
    assert speed["missed"]
    assert speed["simulated"] == pytest.approx(speed["fitted_to"], rel=0.05)
    assert speed["held_out"] > 2 * speed["simulated"]
    assert fitted.controller.variation is None
    assert [(t.file, t.held_out) for t in fitted.controller.fit.tracks] == [
        ("slow.csv", False),
        ("fast.csv", True),
    ]
    assert json.loads(command("run", "fitted.json", "--json").out)["distance_cm"] < 3500


def test_a_fast_animal_in_a_hall_filmed_slowly_and_smoothed():
    hall = build((1000, 800), (500, 400), rat={"max_speed": 300}, simulation={"steps": 6000})
    table = table_of(with_parameters(hall, run_speed=90, pause_s=1, speed_variation=0.3), 1)
    track = rodent.read_track(table[::2], unit="cm", smooth_s=1)
    fitted = build((1000, 800), (500, 400), dt=0.01).fit(track)
    report = fitted.fit_report()[:-1]
    assert report["fitted_to"]["top_speed_cm_s"] > 100
    assert (abs(report["simulated"] / report["fitted_to"] - 1) < 0.15).all()
    walked = fitted.run_batch(range(8), 60_000).to_dataframe()["distance_cm"].mean()
    assert walked == pytest.approx(np.hypot(table.x.diff(), table.y.diff()).sum(), rel=0.1)


def test_a_spinning_rat_is_not_fitted_though_smoothing_hides_its_circles(field):
    field = field.copy()
    field.rat.max_turn_rate = 1500
    spinning = with_parameters(field, run_speed=26, turn_noise=700, turn_persistence_s=3)
    found = field.fit(track_of(spinning, 1)).controller.parameters
    assert found.turn_noise * min(found.turn_persistence_s, 0.5) < 120


def test_a_quarter_of_the_tracked_time_is_held_out_however_late_it_begins(field, monkeypatch):
    """Round a circle at 10 cm/s from 60 s on, but at 80 cm/s in the blocks to be held out."""
    monkeypatch.setattr("rodent.fitting.search.GENERATIONS", 1)
    time = np.arange(4500) / 25
    angle = np.cumsum(np.where(np.isin((time - 60) // 10, (1, 6, 10)), 80, 10)) / 25 / 40
    x, y = (np.where(time < 60, np.nan, 50 + 40 * part(angle)) for part in (np.cos, np.sin))
    with pytest.warns(rodent.RodentWarning, match="stays"):
        fitted = field.fit(
            rodent.read_track(pd.DataFrame({"time": time, "x": x, "y": y}), unit="cm")
        )
    speed = fitted.fit_report().loc["mean_speed_cm_s"]
    assert [speed["fitted_to"], speed["held_out"]] == pytest.approx([10, 80], rel=0.03)
    assert fitted.rat.max_speed == field.rat.max_speed


def test_it_learns_where_the_time_goes():
    box = rodent.experiment("light_dark_box")
    bold = with_parameters(box, shelter_pull=0, shelter_rest=0.5)
    fitted = box.fit([track_of(bold, seed, 6000) for seed in range(6)])
    found, wanted, unfitted = (means(exp)["light_time_s"] for exp in (fitted, bold, box))
    assert found == pytest.approx(wanted, rel=0.15)
    assert unfitted < 0.6 * wanted


def test_what_cannot_be_fitted_is_refused_by_name(field):
    track, table = track_of(field, 1, 600), table_of(field, 1, 600)
    again = rodent.read_track(table, unit="cm", smooth_s=0.2)
    late, holed, still = (
        rodent.read_track(table.assign(x=x, y=20), unit="cm", max_gap_s=0)
        for x in (table.x.where(table.time > 40), table.x.where(table.index % 7 > 0), 20)
    )
    for exp, tracks, held_out, cause in [
        (field, "rat.csv", None, "must come from rodent.read_track"),
        (field, [], None, "must come from rodent.read_track"),
        (field, [track] * 201, None, "at most 200 tracks"),
        (field, track, again, "both fitted to and held out"),
        (field, [track, again], None, "the same as an earlier track"),
        (field, late, None, "needs 30 s outside its gaps"),
        (field, holed, None, "Raise max_gap_s"),
        (field, still, None, "hardly ever moves"),
        (field, track_of(field, 1, 200), None, "needs 30 s"),
        (field, rodent.read_track(table[::20], unit="cm", max_gap_s=5), None, "1 frame a second"),
        (field, rodent.read_track(table, unit="m"), None, "does not fit the arena"),
        (rodent.experiment("home_cage_open_field"), track, None, "takes one arena"),
    ]:
        with pytest.raises(rodent.RodentError, match=cause):
            exp.fit(tracks, held_out=held_out)
    with pytest.raises(rodent.RodentError, match="has not been fitted"):
        field.fit_report()
