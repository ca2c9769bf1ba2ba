"""The words in which the schema refuses a value."""

import jsonschema
import pytest

import rodent
from rodent.schemas import json_schema
from tests.support.documents import PRESETS
from tests.validation.support import GONE, preset, rooms


@pytest.mark.parametrize(
    ("pointer", "value", "words"),
    [
        ("/rat", [], "rat must be an object in { }, not []."),
        ("/materials", "rubber", "materials must be an object in { }"),
        ("/stimuli/0", 5, "stimuli[0] must be an object in { }"),
        ("/stimuli", {}, "must be a list in [ ]"),
        ("/rat/start", [1], "rat.start must be a list of 2 numbers, not [1]."),
        ("/rat/start", [1, 2, 3], "a list of 2 numbers"),
        ("/rat/radius", "2.5", "must be a number, not '2.5'."),
        ("/rat/radius", True, "must be a number, not true."),
        ("/simulation/steps", 1.5, "a whole number"),
        ("/arena/doors/0/open", None, "arena.doors['gate'].open must be true or false, not null."),
        ("/arena/doors/0/state", "ajar", "'open' or 'closed'"),
        ("/arena/regions/0/id", "west room", "letters, digits, _ and - only"),
        ("/arena/regions/0/colour", "red", "like '#4c78a8'"),
        ("/arena/outline", [[0, 0], [9, 9], [9, 0], [0, 9]], "sides cross"),
        ("/stimuli/2/type", "odor", "Did you mean 'odour'?"),
        ("/stimuli/2/type", GONE, "Choose from: light, sound, odour."),
        ("/stimuli/1/mount", "floor", "stimuli['tone'].mount is not a known field."),
        ("/controller/profile", "explore", "Did you mean 'explorer'?"),
        ("/name", "x" * 501, "over the limit of 500 characters"),
        ("/a~1b", 1, "['a/b'] is not a known field"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_field_and_what_it_takes(pointer, value, words):
    (found,) = rodent.validate(rooms({pointer: value})).diagnostics
    assert found.pointer == pointer
    assert words in found.message


def test_an_assignment_is_refused_in_the_same_words(exp):
    with pytest.raises(rodent.InvalidExperiment, match="rat must be an object"):
        exp.rat = 5
    with pytest.raises(rodent.InvalidExperiment, match=r"radius must be at least 0\.1, not 0"):
        exp.rat.radius = 0


@pytest.mark.parametrize("name", PRESETS)
def test_the_json_schema_accepts_a_preset_and_refuses_a_slip(name):
    validator = jsonschema.Draft202012Validator(json_schema())
    assert validator.is_valid(preset(name))
    assert not validator.is_valid(preset(name) | {"nmae": "x"})
