import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import rodent


def test_a_name_a_path_and_a_dict_open_the_same_experiment(tmp_path):
    preset = rodent.experiment("mcsf")
    preset.save(tmp_path / "study.json")
    for source in (tmp_path / "study.json", str(tmp_path / "study.json"), preset.to_dict()):
        assert rodent.experiment(source).to_dict() == preset.to_dict()


def test_the_presets_are_listed_and_know_their_own_names():
    assert {"mcsf", "complex_habitat", "four_room_arena", "light_dark_box"} < {*rodent.templates()}
    assert {"open_field", "t_maze"} < {*rodent.templates()}
    for name in rodent.templates():
        assert rodent.experiment(name).template == name


def test_constant_defaults_are_filled_in_and_followed_values_stay_null(exp):
    document = exp.to_dict()
    assert document["rat"]["radius"] == 2.5
    assert document["arena"]["wall_material"] == "painted_steel"
    assert document["arena"]["doors"][0]["material"] is None
    assert document["arena"]["walls"][0]["height"] is None


def test_edits_reach_the_run_and_the_saved_file(exp, tmp_path):
    exp.stimuli["lamp"].intensity = np.int64(300)
    exp.treatment.condition = "Medicine"
    exp.seed = 11
    saved = json.loads(exp.save(tmp_path / "study.json").read_text())
    assert saved["stimuli"][0]["intensity"] == 300
    assert saved["treatment"]["condition"] == "medicine"
    assert exp.run(10).provenance["document"] == saved
    assert exp.run(10).provenance["seed"] == 11


def test_an_experiment_shares_nothing_with_its_source_its_copies_or_its_runs(two_rooms):
    exp = rodent.experiment(two_rooms)
    simulation, batch, twin = exp.start(), exp.run_batch([7], 50), exp.copy()
    expected = exp.run(50).digest()
    exp.rat.start = [10, 90]
    exp.stimuli["lamp"].intensity = 1
    assert two_rooms["rat"]["start"] == [25, 50]
    assert exp.run(50).digest() != expected
    assert simulation.step(50).to_run().digest() == expected
    assert batch.run(7).digest() == twin.run(50).digest() == expected
    assert rodent.experiment(two_rooms).run(50).digest() == expected


def test_experiments_and_runs_survive_pickling_and_deep_copies(exp):
    run = exp.run(20)
    for twin in (pickle.loads(pickle.dumps(exp)), copy.deepcopy(exp)):
        assert twin.run(20).digest() == run.digest()
    assert pickle.loads(pickle.dumps(run)).digest() == run.digest()


def test_parts_are_added_and_removed_by_id(exp):
    exp.stimuli.add(id="hum", type="sound", position=[25, 40], radius=20, intensity=1)
    del exp.stimuli["tone"]
    assert list(exp.stimuli) == ["lamp", "food", "hum"]
    assert exp.sense([25, 50])["hum"] == pytest.approx([0.5])
    with pytest.raises(rodent.RodentError, match="already a source 'hum'"):
        exp.stimuli.add(id="hum", type="sound", position=[1, 1], radius=1, intensity=1)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda e: rodent.experiment("t_mase"), "Did you mean 't_maze'"),
        (lambda e: rodent.experiment("absent.json"), "Cannot read 'absent.json'"),
        (lambda e: rodent.experiment("mcsf", seed=-1), "seed must be at least 0"),
        (lambda e: e.doors["gat"], "no door named 'gat'. Did you mean 'gate'"),
        (lambda e: setattr(e.stimuli["lamp"], "intensity", -1), "intensity must be at least 0"),
        (lambda e: setattr(e.stimuli["lamp"], "intensty", 1), "Did you mean 'intensity'"),
        (lambda e: setattr(e.doors["gate"], "open", "no"), "open must be true or false"),
        (lambda e: setattr(e, "nme", "Pilot"), "Did you mean 'name'"),
        (lambda e: e.run(steps=0), "steps must be at least 1"),
        (lambda e: e.run(steps=2.5), "steps must be a whole number"),
        (lambda e: e.run(steps=10**12), "steps must be at most 100,000,000"),
        (lambda e: e.run(steps=50_000_000), "keep the summary only"),
        (lambda e: e.run(changes=[1]), "changes must be like"),
        (lambda e: e.run(changes={-1: {}}), "A step in changes must be at least 0"),
        (lambda e: e.run(changes={5: {"door": {}}}), "Did you mean 'doors'"),
        (lambda e: e.run(changes={5: {"doors": {"gat": True}}}), "Did you mean 'gate'"),
        (lambda e: e.run(changes={5: {"stimuli": {"lamp": "off"}}}), "must be true or false"),
        (lambda e: e.run_batch(100), "such as range"),
        (lambda e: e.run_batch([]), "seeds is empty"),
        (lambda e: e.run_batch([1, 2.5]), "A seed must be a whole number"),
        (lambda e: e.run_batch(range(10**15)), "Split it"),
        (lambda e: e.run_batch([1], workers=0), "workers must be at least 1"),
        (lambda e: e.run_batch([1], 5).run(2), "Seed 2 is not in this batch"),
        (lambda e: e.sense([[1, 2, 3]]), r"points must be \[x, z\]"),
        (lambda e: e.sense([[1, float("nan")]]), "finite"),
        (lambda e: e.sense([[101, 2]]), "outside the arena"),
        (lambda e: e.sense([[1, 2]], after_steps=-1), "after_steps must be at least 0"),
        (lambda e: e.stimulus_map("odor"), "Did you mean 'odour'"),
        (lambda e: e.start().step(action=[float("nan"), 1]), "finite"),
        (lambda e: e.start().step(3, action=[[0, 1]] * 2), "2 actions for 3 steps"),
        (lambda e: e.run(5, summary_only=True).to_dataframe(), "without summary_only"),
        (lambda e: e.save("no/such/folder/study.json"), "create the folder"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(exp, mistake, words):
    before = exp.to_dict()
    with pytest.raises(rodent.RodentError, match=words):
        mistake(exp)
    assert exp.to_dict() == before


def test_a_document_with_errors_is_neither_run_nor_saved(exp, tmp_path):
    exp.save(tmp_path / "study.json")
    good = (tmp_path / "study.json").read_bytes()
    exp.doors["gate"].wall = "nowhere"
    for action in (exp.run, exp.start, lambda: exp.save(tmp_path / "study.json")):
        with pytest.raises(rodent.InvalidExperiment) as refusal:
            action()
        assert [found.code for found in refusal.value.diagnostics] == ["unknown-reference"]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [good]


def test_junk_appended_to_a_list_is_a_clear_error(exp):
    exp.arena.walls.append({"id": "barrier", "start": [10, 80], "end": object()})
    with pytest.raises(rodent.RodentError):
        exp.run(5)


def test_a_change_after_the_end_is_pointed_out(exp):
    with pytest.warns(rodent.RodentWarning, match="step 50 never happens"):
        run = exp.run(10, changes={50: {"doors": {"gate": False}}})
    assert run.digest() == exp.run(10).digest()


def test_an_event_is_not_called_late_when_the_run_is_made_long_enough(exp):
    exp.simulation.steps = 1000
    with pytest.warns(rodent.RodentWarning, match="event at step 2,400"):
        exp.run()
    assert exp.run(2401).events[-1]["step"] == 2400


def test_the_schemas_and_checks_load_without_the_heavy_libraries():
    program = (
        "import sys, rodent; assert rodent.validate('mcsf').ok; rodent.experiment('mcsf');"
        "print(sorted({'numba', 'pandas', 'matplotlib', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda exp: exp.run(1, progress=True), "progress must be a function"),
        (lambda exp: exp.run_batch([1], 1, progress=True), "progress must be a function"),
        (lambda exp: exp.doors.__setitem__("gate", False), "Set one of its fields"),
        (lambda exp: exp.plot(ax=[]), "one matplotlib Axes"),
        (lambda exp: rodent.compare(exp.run(1), exp.run(1)), "Name each run"),
    ],
)
def test_a_slip_in_a_call_is_told_its_remedy(exp, slip, remedy):
    with pytest.raises(rodent.RodentError, match=remedy):
        slip(exp)


def test_the_clock_is_set_on_the_experiment_itself(exp):
    exp.steps, exp.dt = 5000, 0.05
    assert (exp.steps, exp.dt, exp.run().summary()["duration_s"]) == (5000, 0.05, 250)


def test_parts_taken_from_another_experiment_are_copies(exp):
    other = rodent.experiment("open_field")
    other.stimuli = exp.stimuli
    assert other.to_dict()["stimuli"] == exp.to_dict()["stimuli"]
    other.stimuli["lamp"].intensity = 1
    assert exp.stimuli["lamp"].intensity != 1


def test_a_region_is_added_to_the_arena_that_it_names():
    exp = rodent.experiment("home_cage_open_field")
    exp.regions.add(id="corner", rect=[80, 80, 20, 20], arena="field")
    exp.regions.add(id="hopper", rect=[40, 0, 10, 5])
    assert [arena.regions[-1].id for arena in exp.document.every_arena] == ["hopper", "corner"]
    with pytest.raises(rodent.RodentError, match="Did you mean 'field'"):
        exp.walls.add(id="screen", start=[0, 0], end=[9, 9], arena="feild")
