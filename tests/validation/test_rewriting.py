"""Writing an edited document back into its text."""

import json
import random

import pytest

from rodent.validation.rewriting import rewrite
from rodent.validation.source_text import SourceText
from tests.validation.support import as_text, rooms
from tests.validation.test_edits import random_patch

LAYOUTS = {
    "by hand": as_text,
    "minified": lambda data: json.dumps(data, separators=(",", ":")),
    "tabs": lambda data: json.dumps(data, indent="\t").replace("\n", "\r\n"),
    "spaced": lambda data: f" {json.dumps(data, indent=3, separators=(' , ', ' : '))}\n\n",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_the_new_text_holds_the_edited_document(layout):
    text = layout(rooms({}))
    assert rewrite(SourceText(text), rooms({})) == text
    for seed in range(40):
        _, edited = random_patch(random.Random(seed), rooms({}), 5)
        assert json.loads(rewrite(SourceText(text), edited)) == edited


@pytest.mark.parametrize(
    ("text", "edited", "expected"),
    [
        ('{"a": 1.50, "b": "\\u00e9", "c": 1}', {"c": 2, "b": "é", "a": 1.5}, ('"c": 1', '"c": 2')),
        ('{"widht":  1e2, "z": 0}', {"z": 0, "width": 100.0}, ("widht", "width")),
        ("[\n\t1.0,\n\t2.00,\n\t3.000\n]", [1.0, 3.0], ("\t2.00,\n", "")),
        ('{\r\n\t"a": 1\r\n}', {"a": 1, "b": "é"}, ("1", '1,\r\n\t"b": "é"')),
    ],
)
def test_only_what_changed_is_touched(text, edited, expected):
    assert rewrite(SourceText(text), edited) == text.replace(*expected)


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_what_is_added_is_laid_out_like_the_rest(indent):
    before = {"arena": {"walls": [{"id": "a"}], "doors": []}}
    after = {"arena": {"walls": [{"id": "a"}, {"id": "b"}], "doors": [{"id": "c"}], "more": [1]}}
    text = json.dumps(before, indent=indent)
    assert rewrite(SourceText(text), after) == json.dumps(after, indent=indent)
