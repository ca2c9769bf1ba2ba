import json
import re
import time

import jsonschema
import pytest

import rodent
from infra.generate_docs import DOCS
from rodent.schemas.studies import DEFAULT_VARIATION
from rodent.studies.starter import starter_study


def changed(**overrides):
    made = {name.replace("__", "."): value for name, value in overrides.items()}
    return {"groups": [{"name": "a"}, {"name": "b", "overrides": made}]}


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"animls": 3}, "/animls", "Did you mean 'animals'"),
        ({"animals": 1}, "/animals", "at least 2"),
        ({"groups": [{"name": "a"}]}, "/groups", "at least 2"),
        ({"groups": [{"name": "a"}, {"name": "a"}]}, "/groups/1/name", "Two groups"),
        ({"groups": [{"name": "a"}, {"name": "b\n"}]}, "/groups/1/name", "one line"),
        ({"control": "contrl"}, "/control", "Did you mean 'control'"),
        ({"readouts": ["distance"]}, "/readouts/0", "Did you mean 'distance_cm'"),
        ({"readouts": ["distance_cm"] * 2}, "/readouts/1", "twice"),
        ({"variation": {"run_sped": 0.1}}, "/variation/run_sped", "Did you mean 'run_speed'"),
        ({"variation": {"run_speed": 15}}, "/variation/run_speed", "at most 2"),
        ({"power": {"pool": 500}}, "/power/pool", "makes 2,000"),
        ({"power": {"sizes": [1000], "replicates": 5000}}, "/power/replicates", "over the limit"),
        ({"experiment": 3}, "/experiment", "a preset's name"),
        ({"experiment": "open_feld"}, "/experiment", "Did you mean 'open_field'"),
        ({"experiment": "lost.json"}, "/experiment", "Cannot read"),
        ({"experiment": {"rat": {"start": [1, 1]}}}, "/experiment", "arena is missing"),
        (changed(stimuli__lamp__intensity=1), "/groups/1/overrides", "Group 'b'.*'lamp'"),
        (changed(rat__radius=-1), "/groups/1/overrides", "Group 'b': rat.radius must be"),
        (changed(simulation__steps=5), "/groups/1/overrides", "cannot set simulation.steps"),
        (changed(controller__variation={}), "/groups/1/overrides", "Set variation for all"),
        (changed(readouts=[]), "/groups/1/overrides", "what 'distance_cm' measures"),
    ],
)
def test_a_fault_is_named_with_its_place(design, tmp_path, fields, pointer, words):
    text = json.dumps(design | fields, indent=1)
    (tmp_path / "study.json").write_text(text)
    with pytest.raises(rodent.InvalidExperiment, match=words) as refusal:
        rodent.study(tmp_path / "study.json")
    (fault,) = [one for one in refusal.value.diagnostics if one.severity == "error"]
    assert fault.pointer == pointer
    key = pointer.split("/")[-1]
    assert (f'"{key}"' if not key.isdigit() else "distance") in text.splitlines()[fault.line - 1]


@pytest.mark.parametrize("content", [b"", b"[]", b'{"groups": [],}', b'{"a": 1, "a": 2}', b"\xff"])
def test_what_is_no_study_is_refused(content):
    with pytest.raises(rodent.InvalidExperiment, match="Line 1"):
        rodent.study(content)


def test_too_much_work_or_nothing_to_compare_is_refused_at_once(design):
    design["experiment"]["simulation"]["steps"] = 100_000_000
    began = time.process_time()
    with pytest.raises(rodent.InvalidExperiment, match="1,000,000,000,000 steps, over the limit"):
        rodent.study(design | {"power": {}})
    assert time.process_time() - began < 1
    del design["experiment"]["readouts"]
    with pytest.raises(rodent.InvalidExperiment, match="declares no read-outs"):
        rodent.study(design)


def test_an_experiments_file_is_found_beside_the_study(design, tmp_path):
    (tmp_path / "arena.json").write_text(json.dumps(design["experiment"]))
    (tmp_path / "study.json").write_text(json.dumps(design | {"experiment": "arena.json"}))
    assert rodent.study(tmp_path / "study.json").plan == rodent.study(design).plan


def test_variation_is_the_studys_then_the_experiments_then_a_default(design, result):
    assert result.record.plan.variation == DEFAULT_VARIATION
    assert any("is a default assumption" in one for one in result.assumptions)
    design["experiment"]["controller"]["variation"] = {"bout_s": 0.3}
    for own, expected in (
        (None, ({"bout_s": 0.3}, "experiment")),
        ({"pause_s": 0.1}, ({"pause_s": 0.1}, "study")),
        ({}, ({}, "study")),
    ):
        plan = rodent.study(design | {"variation": own}).plan
        assert (plan.variation, plan.variation_source) == expected


def test_an_unused_effect_is_warned_of_unless_a_control_merely_inherits_it(design):
    assert rodent.study(design).plan.warnings == []
    forgetful = {"name": "own", "overrides": {"treatment.effect.factors.run_speed": 0.5}}
    (warning,) = rodent.study(design | {"groups": [*design["groups"], forgetful]}).plan.warnings
    assert (warning.code, warning.message[:12]) == ("effect-unused", "Group 'own':")
    with pytest.warns(rodent.RodentWarning, match="Every group: The treatment's effect") as shown:
        found = rodent.study(design | changed()).run()
    assert len(shown) == 1
    assert b"Warning: Every group" in found.file("report.html")


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"controller__profile": "explorer"}, "does not change run_speed, wall_following,"),
        ({"controller__parameters": {"run_speed": 9}}, "put wall_following back"),
        ({"treatment__effect__factors": {"wall_following": 0.6}}, "-1, so .* 0.6 raises it"),
        ({"controller__parameters__run_speed": 9}, None),
        ({"controller__profile": "explorer", "controller__parameters": {}}, None),
    ],
)
def test_a_group_that_does_not_differ_as_it_seems_to_is_warned_of(design, overrides, words):
    design["experiment"]["controller"]["parameters"] = {"run_speed": 20, "wall_following": -1}
    groups = changed(treatment__condition="medicine", **overrides)
    found = rodent.study(design | groups).plan.warnings
    assert [bool(re.search(words, one.message)) for one in found] == [True] * bool(words)


def test_the_methods_say_if_runs_can_end_early(design, result):
    ending = {"id": "out", "region": "centre", "actions": [{"type": "end"}]}
    design["experiment"]["triggers"] = [ending]
    assert "could end a run sooner" in rodent.study(design).run().methods
    assert "could end a run sooner" not in result.methods


@pytest.mark.parametrize("preset", rodent.templates())
def test_each_presets_starter_is_sound_by_the_json_schema_too(preset):
    validator = jsonschema.Draft202012Validator(
        json.loads((DOCS / "study.schema.json").read_bytes())
    )
    starter = starter_study(preset)
    validator.validate(starter)
    assert not validator.is_valid(starter | {"animals": 1})
    assert rodent.study(starter).plan.warnings == []
