"""A treatment's assumed effect, and rats with parameters of their own."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest

import rodent
from rodent.engine import simulate_batch


def treated(factors=None, step=0, **course):
    exp = rodent.experiment("open_field")
    effect = {"factors": factors or {"run_speed": 0.5}, **course}
    exp.treatment = {"condition": "medicine", "administration_step": step, "effect": effect}
    return exp


def course_of(run):
    """The effect by the second at which each step began."""
    return run.to_dataframe()["assumed_effect"].to_numpy()[1::10]


@pytest.mark.parametrize(
    ("course", "expected"),
    [
        ({}, [0, 0, 1, 1, 1, 1, 1]),
        ({"onset_s": 2, "half_life_s": 1}, [0, 0, 0, 0.5, 1, 0.5, 0.25]),
        ({"onset_s": 4, "head_start_s": 1}, [0, 0, 0.25, 0.5, 0.75, 1, 1]),
        ({"onset_s": 60, "half_life_s": 1, "head_start_s": 61}, [0, 0, 1 / 2, 1 / 4, 1 / 8]),
    ],
)
def test_it_rises_evenly_and_then_halves(course, expected):
    run = treated(step=20, **course).run(10 * len(expected))
    assert course_of(run) == pytest.approx(expected)


def test_a_shorter_step_keeps_the_course():
    exp = treated(onset_s=2, half_life_s=1)
    exp.dt = 0.02
    assert course_of(exp.run(250))[::5] == pytest.approx([0, 0.5, 1, 0.5, 0.25])


def test_the_rat_is_untreated_before_the_dose_and_at_full_effect_has_the_changed_parameters():
    plain = rodent.experiment("open_field")
    late, untreated = treated(step=300).run(600).to_dataframe(), plain.run(600).to_dataframe()
    assert late["x"][:301].equals(untreated["x"][:301])
    assert not late["x"].equals(untreated["x"])
    plain.controller.parameters = {"run_speed": 7, "curiosity": 3}
    exp = treated({"run_speed": 0.5, "curiosity": 3})
    assert exp.run(600).to_dataframe()["x"].equals(plain.run(600).to_dataframe()["x"])


def test_a_trigger_doses_each_rat_in_its_own_time_alone_or_in_a_batch():
    exp = treated({"run_speed": 0}, half_life_s=20)
    exp.triggers.add(id="dose", region="centre", repeat=True, actions=[{"type": "treatment"}])
    table = exp.run_batch(range(20)).to_dataframe()
    assert table["dose.first_firing_s"].nunique() > 10
    for seed in (0, 7, 19):
        run = exp.run(seed=seed)
        assert run.summary()["distance_cm"] == table["distance_cm"][seed]
        doses = [event["step"] for event in run.events if event["type"] == "treatment"]
        effect = run.to_dataframe()["assumed_effect"].to_numpy()
        assert (np.flatnonzero(effect == 1) - 1).tolist() == doses != []


def test_a_copy_and_another_profile_keep_the_course():
    exp, change = treated(onset_s=30, half_life_s=30), {"controller": {"profile": "explorer"}}
    twin = exp.start().step(200).copy()
    twin.change(**change)
    whole = exp.run(900, changes={200: change})
    assert twin.step(700).to_run().digest() == whole.digest()
    assert course_of(whole)[[15, 30, 60]] == pytest.approx([0.5, 1, 0.5])


def test_only_a_medicine_has_it():
    exp = treated()
    exp.treatment.condition = "placebo"
    with pytest.warns(rodent.RodentWarning, match="effect-unused"):
        assert exp.run(500).digest() == rodent.experiment("open_field").run(500).digest()


def test_every_output_calls_it_an_assumption(command):
    exp = treated(onset_s=60, half_life_s=300)
    run, batch = exp.run(100), exp.run_batch([1, 2], 100)
    said = run.summary()["assumptions"]["treatment_effect"]
    assert "researcher's assumption, not a prediction: run_speed x 0.5, reached over 60 s" in said
    assert "assumed effect" in run.title
    tables = run.to_dataframe(), run.readouts(bin_s=5), batch.to_dataframe(), batch.readouts()
    assert all("assumed_effect" in table for table in tables)
    exp.save("treated.json")
    for arguments in (["run"], ["batch", "--runs", 2]):
        assert "researcher's assumption" in command(*arguments, "treated.json", "--steps", 9).out


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet", "nwb"])
def test_a_run_read_back_as_a_track_is_still_marked(tmp_path, suffix):
    field, run = rodent.experiment("open_field"), treated().run(50)
    for _ in range(2):
        run = field.analyse(rodent.read_track(run.export(tmp_path / f"run.{suffix}")))
        assert "assumed effect" in run.title
    plain = treated().analyse(rodent.read_track(field.run(50).export(tmp_path / f"run.{suffix}")))
    table = rodent.compare(treated=run, plain=plain)
    assert table.loc["assumed_effect"].tolist() == [1, 0]


def test_files_say_in_words_what_was_assumed(tmp_path):
    batch = treated().run_batch([1, 2], 10)
    written = json.loads(Path(batch.export(tmp_path / "batch.json")).read_bytes())
    assert written["provenance"]["assumptions"] == batch.assumptions
    with h5py.File(batch.run(1).export(tmp_path / "run.nwb")) as file:
        assert batch.assumptions["treatment_effect"] in file["session_description"].asstr()[()]


def test_what_the_baseline_never_moved_claims_no_effect():
    def model(observation):
        return [0.3, 0.5]

    with pytest.warns(rodent.RodentWarning, match="not on a model"):
        run, batch = treated().run(20, model=model), treated().run_batch([1], 20, model=model)
    steered = treated().start().step(20, action=[0.3, 0.5])
    for one in (run, steered.to_run()):
        assert "assumptions" not in one.summary()
        assert "assumed_effect" not in one.to_dataframe()
    assert "assumed_effect" not in batch.to_dataframe()
    assert "assumptions" in steered.step(1).summary()


def test_the_course_runs_on_while_the_rat_is_steered():
    simulation = treated(half_life_s=1).start().step(20, action=[0, 0]).step(20)
    assert course_of(simulation.to_run()) == pytest.approx([1, 1 / 2, 1 / 4, 1 / 8])


def test_an_unknown_parameter_is_named():
    document = treated().to_dict()
    document["treatment"]["effect"]["factors"] = {"run_sped": 2}
    (fault,) = rodent.validate(document).diagnostics
    assert "run_speed" in fault.message


def test_a_rat_with_its_own_parameters_runs_as_one_whose_document_has_them():
    exp, speeds = treated(onset_s=20), np.linspace(5, 30, 150)
    totals = simulate_batch(exp.document, range(150), 600, individuals={"run_speed": speeds})
    for rat in (0, 77, 149):
        exp.controller.parameters.run_speed = speeds[rat]
        assert exp.run(600, seed=rat).summary()["distance_cm"] == totals.distance[rat]
