"""Runs written as NWB."""

import json

import numpy as np
import pytest
from nwbinspector import Importance, inspect_nwbfile, load_config
from pynwb import NWBHDF5IO

import rodent
from tests.support.tracks import track_of
from tests.tracks import files

RAT = {"subject_id": "r7", "species": "Rattus norvegicus", "sex": "M", "age": "P12W"}
DETAILS = {"subject": RAT, "session_start": "2025-03-14T09:30:00+01:00"}
PEOPLE = {"experimenter": "Family, Given", "institution": "An institute"}


def findings(path):
    """Under the DANDI archive's rules, which are the stricter."""
    found = inspect_nwbfile(path, config=load_config("dandi"))
    return {message.check_function_name: message.importance for message in found}


@pytest.fixture
def real():
    time = np.cumsum(np.tile([0.04, 0.05, 0.03], 50))
    x = np.where((time > 2) & (time < 4), np.nan, 10 * time)
    return rodent.experiment("open_field").analyse(track_of(time, x, 40))


@pytest.mark.parametrize("preset", ["open_field", "complex_habitat", "home_cage_open_field"])
def test_a_simulated_run_passes_the_inspector_and_says_what_it_is(preset, tmp_path):
    run = rodent.experiment(preset).run(600)
    path = run.export(tmp_path / "run.nwb", **PEOPLE)
    # It suggests booleans for any column of numbers that happens to hold only 0 and 1.
    assert findings(path).keys() <= {"check_column_binary_capability"}
    with NWBHDF5IO(path) as reader:
        file = reader.read()
        assert file.subject.subject_id.startswith("simulated")
        assert "not an animal" in file.subject.description
        position = file.processing["behavior"]["Position"]["position"]
        rows = run.to_dataframe()
        np.testing.assert_allclose(position.get_data_in_units(), rows[["x", "z"]] / 100)
        np.testing.assert_allclose(position.get_timestamps(), rows["time"])
    again = rodent.load_run(path)
    assert (again.digest(), again.summary()) == (run.digest(), run.summary())
    assert (again.provenance, again.events) == (run.provenance, run.events)


def test_a_real_animal_has_only_the_facts_that_were_given(real, tmp_path):
    path = real.export(tmp_path / "rat.nwb", **DETAILS)
    suggested = Importance.BEST_PRACTICE_SUGGESTION
    assert findings(path) == {
        "check_experimenter_exists": suggested,
        "check_institution": suggested,
    }
    with NWBHDF5IO(path) as reader:
        file = reader.read()
        told = {name: value for name, value in file.subject.fields.items() if name in RAT}
        assert (told, file.subject.strain, file.experimenter) == (RAT, None, None)
        assert file.session_start_time.isoformat() == DETAILS["session_start"]
        unknown = np.isnan(file.processing["behavior"]["Position"]["position"].data[:, 0])
        assert unknown.tolist() == (~real.to_dataframe()["tracked"]).tolist()
    assert rodent.load_run(path).digest() == real.digest()
    track = rodent.read_track(path)
    assert not track.simulated
    assert rodent.experiment("open_field").analyse(track).summary() == real.summary()


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({}, "subject=.*session_start="),
        ({"subject": RAT}, "form: session_start="),
        (DETAILS | {"subject": RAT | {"age": None}}, "give its age"),
        (DETAILS | {"subject": RAT | {"species": "rat"}}, "species"),
        (DETAILS | {"session_start": "2025-03-14T09:30:00"}, "timezone|time zone"),
    ],
)
def test_facts_that_are_missing_are_asked_for(details, cause, real, tmp_path):
    with pytest.raises(rodent.RodentError, match=cause):
        real.export(tmp_path / "rat.nwb", **details)
    assert not list(tmp_path.iterdir())


def test_what_does_not_belong_is_refused(exp, tmp_path):
    with pytest.raises(rodent.RodentError, match="no real subject"):
        exp.run(5).export(tmp_path / "run.nwb", **DETAILS)
    with pytest.raises(rodent.RodentError, match=r"Only an \.nwb file"):
        exp.run(5).export(tmp_path / "run.csv", **PEOPLE)
    for content, cause in ((files.nwb_pose(), "with read_track"), (b"text", "Export it again")):
        (tmp_path / "other.nwb").write_bytes(content)
        with pytest.raises(rodent.RodentError, match=cause):
            rodent.load_run(tmp_path / "other.nwb")


def test_the_commands(command, tmp_path):
    assert command("run", "open_field", "--steps", 9, "--out", "run.nwb").status == 0
    assert command("analyse", "open_field", "run.nwb", "--out", "again.nwb").status == 0
    assert rodent.load_run("again.nwb").provenance["simulated"]

    (tmp_path / "rat.csv").write_bytes(files.plain())
    analyse, given = ("analyse", "open_field", "rat.csv"), ("--nwb-details", "rat.json")
    assert "--nwb-details" in command(*analyse, "--out", "rat.nwb").err
    assert "ending in .nwb" in command(*analyse, *given).err
    (tmp_path / "rat.json").write_text("{subject")
    assert "not JSON" in command(*analyse, "--out", "rat.nwb", *given).err
    (tmp_path / "rat.json").write_text(json.dumps(DETAILS))
    assert command(*analyse, "--out", "rat.nwb", *given).status == 0
    assert rodent.load_run("rat.nwb").summary()["distance_cm"] == 35
