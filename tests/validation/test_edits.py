"""The edit bus."""

import json
import random

import jsonpatch
import pytest

import rodent
from rodent.validation import Edit, EditBus
from tests.validation.support import ODD_VALUES, codes, rooms

START = {"a": [1, {"b": 2}, [3]], "c/~": {"-": True}, "text": "abc"}


def op(name, path, **fields):
    return {"op": name, "path": path} | {key.rstrip("_"): value for key, value in fields.items()}


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (op("add", "/a/1", value=9), START | {"a": [1, 9, {"b": 2}, [3]]}),
        (op("add", "/a/-", value=9), START | {"a": [1, {"b": 2}, [3], 9]}),
        (op("add", "/text", value=None), START | {"text": None}),
        (op("add", "/c~1~0/-", value=0), START | {"c/~": {"-": 0}}),
        (op("add", "", value=[1]), [1]),
        (op("remove", "/a/0"), START | {"a": [{"b": 2}, [3]]}),
        (op("replace", "/a/1/b", value=[]), START | {"a": [1, {"b": []}, [3]]}),
        (op("move", "/a/2", from_="/a/0"), START | {"a": [{"b": 2}, [3], 1]}),
        (op("move", "/text", from_="/a/2"), START | {"a": [1, {"b": 2}], "text": [3]}),
        (op("move", "", from_="/a/1"), {"b": 2}),
        (op("move", "/a", from_="/a"), START),
        (op("copy", "/a/2/-", from_="/a/2"), START | {"a": [1, {"b": 2}, [3, [3]]]}),
        (op("test", "/a", value=[1.0, {"b": 2}, [3]]), START),
    ],
)
def test_each_operation_and_its_inverse(operation, expected):
    bus = EditBus(START)
    undo = bus.apply(Edit("test", [operation]))
    assert bus.document == expected
    redo = bus.apply(undo)
    assert bus.document == START
    bus.apply(redo)
    assert bus.document == expected


@pytest.mark.parametrize(
    "operation",
    [
        *(None, 5, "add", [], {}, {"op": "add"}, {"path": "/a"}, {"op": [], "path": "/a"}),
        op("swap", "/a"),
        op("add", "/new"),
        op("add", "new", value=1),
        op("add", 5, value=1),
        op("add", "/~2", value=1),
        op("add", "/a/4", value=1),
        op("add", "/a/-1", value=1),
        op("add", "/a/01", value=1),
        op("add", "/text/0", value=1),
        op("add", "/no/where", value=1),
        op("add", "/new", value=object()),
        op("remove", "/a/-"),
        op("remove", ""),
        op("replace", "/new", value=1),
        op("move", "/new"),
        op("move", "/new", from_=3),
        op("move", "/a/1/0", from_="/a/1"),
        op("copy", "/new", from_="/text/0"),
        op("test", "/a/0", value=2),
        op("test", "/a/0", value=True),
    ],
)
def test_a_bad_operation_is_refused_and_nothing_before_it_is_kept(operation):
    bus = EditBus(START)
    with pytest.raises(rodent.RodentError):
        bus.apply(Edit("first", [op("add", "/z", value=1)]), Edit("second", [operation]))
    assert bus.document == START


@pytest.mark.parametrize(
    "patch",
    [
        op("remove", "/a"),
        [op("copy", "/a/-", from_="/a")] * 60,
        [op("copy", "/a", from_="")] * 2000,
        [op("test", "/a/0", value=1)] * 10_001,
        [op("add", "/a", value="x" * 2_000_001)],
    ],
    ids=["not a list", "doubling", "deepening", "too many", "too long"],
)
def test_a_patch_past_a_limit_is_refused(patch):
    with pytest.raises(rodent.RodentError):
        EditBus(START | {"a": [1, "x" * 1000]}).apply(Edit("test", patch))


def pointers(value, above=""):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield (pointer := f"{above}/{key}")
        if isinstance(value[key], dict | list):
            yield from pointers(value[key], pointer)


def random_patch(rng, data, length):
    """Return a patch, and what another implementation makes of it."""
    values = [v for v in ODD_VALUES if v == v and v != "\ud800"]
    patch = []
    while len(patch) < length:
        path, start = rng.choices([*pointers(data), "/spare"], k=2)
        if rng.random() < 0.2:
            path = path.rpartition("/")[0] + rng.choice(("/0", "/é"))
        name = rng.choice(("add", "remove", "replace", "move", "copy"))
        step = op(name, path, from_=start, value=rng.choice(values))
        if name == "move" and path.startswith(start):
            continue
        try:
            data = jsonpatch.apply_patch(data, json.loads(json.dumps([step])))
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
            continue
        patch.append(step)
    return patch, data


@pytest.mark.parametrize("seed", range(40))
def test_a_random_patch_is_previewed_applied_and_undone(seed):
    original = rooms({})
    patch, expected = random_patch(random.Random(seed), original, 8)
    bus, edit = EditBus(original), Edit("builder", patch)
    preview = bus.dry_run(edit)
    assert bus.document == original
    assert bus.apply(edit) == preview.inverse
    assert bus.document == preview.document == expected
    bus.apply(preview.inverse)
    assert bus.document == original == rooms({})


def test_a_preview_gives_the_diff_and_both_reports_and_changes_nothing(exp):
    before = exp.to_dict()
    preview = exp.preview([op("replace", "/arena/doors/0/width", value=101)], "builder")
    assert preview.diff == [
        {"source": "builder", "path": "/arena/doors/0/width", "before": 12, "after": 101}
    ]
    assert preview.before.diagnostics == []
    assert [found.code for found in preview.after.diagnostics] == ["door-wider-than-wall"]
    assert exp.to_dict() == before


def test_an_experiment_is_edited_and_restored(exp):
    before = exp.to_dict()
    undo = exp.edit([op("remove", "/arena/doors/0")])
    assert codes(exp.to_dict()) == ["region-unreachable"]
    exp.edit(undo)
    with pytest.raises(rodent.InvalidExperiment):
        exp.edit([op("replace", "/name", value="New"), op("remove", "/rat")])
    assert exp.to_dict() == before
