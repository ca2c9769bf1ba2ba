import json
import re
import shlex
from pathlib import Path

import jsonschema
import pytest

import rodent
from infra.generate_docs import DOCS, generated_files
from rodent_presets import preset_paths

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh|json)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def test_generated_docs_are_current():
    stale = [
        path.name for path, text in generated_files().items() if path.read_text("utf-8") != text
    ]
    assert not stale, "Run `make docs`."


def test_the_json_schema_accepts_what_the_product_does_and_refuses_a_slip(two_rooms):
    schema = json.loads((DOCS / "experiment.schema.json").read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    for name, path in preset_paths().items():
        validator.validate(json.loads(path.read_bytes()))
        validator.validate(rodent.experiment(name).to_dict())
    two_rooms["arena"]["doors"][0]["state"] = "open"
    validator.validate(two_rooms)
    for slip in ({"dt": 2}, {"steps": 0}, {"sede": 1}, {"seed": "1"}):
        assert not validator.is_valid(two_rooms | {"simulation": slip})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere_and_its_examples_run(page, command):
    text, names = page.read_text("utf-8"), {}
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists()
    for language, example in EXAMPLE.findall(text):
        if language == "python":
            exec(compile(example, page.name, "exec"), names)
        elif language == "json":
            Path("study.json").write_text(example)
            if "groups" in json.loads(example):
                assert rodent.study("study.json").plan.warnings == []
            else:
                assert rodent.validate("study.json").diagnostics == []
        else:
            lines = [shlex.split(line, comments=True) for line in example.splitlines()]
            for line in lines:
                assert line[:1] != ["rodent"] or command(*line[1:]).status == 0, line
