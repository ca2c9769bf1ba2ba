"""Each code: a document that fails, where it is said to fail, and the nearest that passes."""

import json
from typing import NamedTuple

import pytest

import rodent
from rodent.validation.checking import CODES
from tests.validation import linked
from tests.validation.support import GONE, as_text, codes, covered, keys, mended, only, rooms

DOOR, WALL, NEST = "/arena/doors/0", "/arena/walls/0", "/arena/regions/2"
NEW_WALL, NEW_REGION = "/arena/walls/-", "/arena/regions/-"
POST = {"id": "post", "start": [70, 70], "end": [80, 70]}
PAD = {"id": "pad", "rect": [70, 70, 20, 20]}
WHOLE_TIME = {"id": "whole", "type": "time"}
SHARE = {"id": "share", "type": "ratio", "of": ["whole"], "over": ["whole"]}
SLOWING = {"factors": {"run_speed": 0.5}}
SHUT = {f"{DOOR}/open": False, f"{DOOR}/events": []}


class Case(NamedTuple):
    code: str
    failing: dict
    passing: dict
    pointer: str
    span: str
    words: str
    related: list
    safe: bool | None = None
    """Of its repair; None if it has none."""


def setting(code, pointer, bad, good, words, related, safe=None):
    return Case(
        code, {pointer: bad}, {pointer: good}, pointer, json.dumps(bad), words, related, safe
    )


def cross_wall(z):
    return {NEW_WALL: {"id": "cross", "start": [50, z], "end": [100, z]}, f"{DOOR}/position/1": 15}


CASES = [
    Case(
        "missing-field",
        {"/rat/start": GONE},
        {"/rat/heading": GONE},
        "/rat/start",
        '{"heading": 0}',
        "rat.start is missing",
        [],
    ),
    setting("invalid-value", f"{WALL}/thickness", -2, 0.001, "not -2", ["divider"]),
    setting("invalid-value", "/rat/heading", float("nan"), 90, "finite", []),
    setting("invalid-value", "/rat/start/0", float("-inf"), 20, "finite", []),
    setting("invalid-value", "/simulation/dt", 1.01, 1, "at most 1,", []),
    setting("invalid-value", "/simulation/dt", 0.0009, 0.001, "at least 0.001", []),
    setting("invalid-value", "/simulation", 5, {}, "an object in { }", []),
    setting("invalid-value", f"{NEST}/id", "unassigned", "Unassigned_", "kept", ["unassigned"]),
    setting("invalid-value", f"{WALL}/material", 7, "Rubber", "cannot be 7", ["divider"]),
    setting("too-large", "/arena/width", 5001, 5000, "5,000", []),
    setting("newer-version", "/schema_version", 2, 1, "Upgrade", []),
    Case(
        "unknown-field",
        {"/rat/raduis": 3},
        {"/rat/radius": 3},
        "/rat/raduis",
        '"raduis"',
        "Did you mean 'radius'?",
        [],
        True,
    ),
    setting("duplicate-id", f"{NEST}/id", "west", "divider", "'west'", ["west"], True),
    setting("unknown-reference", f"{DOOR}/wall", "x", "divider", "'divider'", ["gate", "x"], True),
    setting(
        "unknown-reference", f"{WALL}/material", "ruber", "rubber", "'rubber'", ["divider"], True
    ),
    setting("unknown-reference", "/treatment/chamber", "eats", "east", "'east'", ["eats"], True),
    Case(
        "unknown-reference",
        {"/materials": {"acrylic": {}}},
        {"/materials": {"clear_acrylic": {}}},
        "/materials/acrylic",
        '"acrylic"',
        "'clear_acrylic'",
        [],
        False,
    ),
    Case(
        "unknown-reference",
        {"/arena/bridges": [{"id": "span", "deck": ["nesst"]}]},
        {"/arena/bridges": [{"id": "span", "deck": ["nest"]}]},
        "/arena/bridges/0/deck/0",
        '"nesst"',
        "'nest'",
        ["span", "nesst"],
        True,
    ),
    setting("door-state-conflict", f"{DOOR}/state", "closed", "open", "both", ["gate"], False),
    setting("door-state-conflict", f"{DOOR}/default_state", "closed", "open", "", ["gate"], False),
    setting(
        "door-off-wall", f"{DOOR}/position", [55, 50], [53, 50], "4 cm", ["gate", "divider"], True
    ),
    setting(
        "door-off-wall", f"{DOOR}/position", [90, 50], [47, 50], "39 cm", ["gate", "divider"], False
    ),
    setting("door-wider-than-wall", f"{DOOR}/width", 101, 100, "101 cm", ["gate", "divider"], True),
    setting("outside-arena", f"{NEST}/circle", [7, 12, 10], [10, 10, 10], "3 cm", ["nest"], True),
    setting("outside-arena", f"{WALL}/end", [50, 108], [50, 100], "8 cm", ["divider"], True),
    setting("outside-arena", f"{NEST}/circle", [-20, 50, 5], [20, 50, 5], "25 cm", ["nest"], False),
    setting("start-blocked", "/rat/start", [47.5, 20], [46.5, 20], "by 1 cm", ["divider"], True),
    setting("start-blocked", "/rat/start", [50, 20], [50, 50], "'divider'", ["divider"], False),
    setting("start-blocked", "/rat/start", [1, 50], [2.5, 50], "outer wall by 1.5 cm", [], True),
    setting("start-blocked", "/rat/start", [-6, 50], [6, 50], "6 cm off the floor", [], False),
    Case(
        "region-unreachable",
        {"/arena/doors": [], "/arena/regions/1/material": GONE},
        {"/arena/doors": [], f"{WALL}/enabled": False},
        "/arena/regions/1",
        '{"id": "east", "label": "East room", "rect": [50, 0, 50, 100]}',
        "4,180 cm²",
        ["east", "divider"],
        False,
    ),
    Case(
        "region-cut-off",
        cross_wall(30) | {"/arena/regions/1/material": GONE},
        cross_wall(51),
        "/arena/regions/1",
        '{"id": "east", "label": "East room", "rect": [50, 0, 50, 100]}',
        "72%",
        ["east", "divider"],
        False,
    ),
    Case(
        "door-too-narrow",
        {f"{DOOR}/width": 4.9, f"{WALL}/end": [50, 80]},
        {f"{DOOR}/width": 5.01},
        f"{DOOR}/width",
        "4.9",
        "4.9 cm wide, and the rat, 5 cm",
        ["gate", "divider"],
        False,
    ),
    Case(
        "elevation-mismatch",
        {NEW_REGION: PAD | {"kind": "platform"}},
        {NEW_REGION: PAD},
        "/arena/regions/3/kind",
        '"platform"',
        "0 cm",
        ["pad"],
        False,
    ),
    Case(
        "elevation-mismatch",
        {"/arena/regions": [PAD | {"elevation": 6}], "/rat/start": [80, 80]},
        {"/arena/regions": [PAD | {"elevation": 6, "kind": "platform"}], "/rat/start": [80, 80]},
        "/arena/regions/0/elevation",
        "6",
        "raised 6 cm",
        ["pad"],
        True,
    ),
    setting(
        "stimulus-outside-arena",
        "/stimuli/0/position",
        [103, 104],
        [100, 100],
        "5 cm",
        ["lamp"],
        False,
    ),
    Case(
        "bridge-by-name-only",
        {f"{NEST}/label": "Bridge"},
        {f"{NEST}/label": "Bridge", "/arena/bridges": [{"id": "span", "deck": ["nest"]}]},
        f"{NEST}/label",
        '"Bridge"',
        "will not act as one",
        ["nest"],
    ),
    Case(
        "ratio-of-ratios",
        {"/readouts": [WHOLE_TIME, SHARE | {"over": ["share"]}]},
        {"/readouts": [WHOLE_TIME, SHARE]},
        "/readouts/1/over/0",
        '"share"',
        "a ratio too",
        ["share"],
    ),
    Case(
        "unknown-reference",
        {"/readouts": [WHOLE_TIME | {"until": ["nest", "nset"]}]},
        {"/readouts": [WHOLE_TIME | {"until": ["nest"]}]},
        "/readouts/0/until/1",
        '"nset"',
        "The read-out 'whole' names the region 'nset'",
        ["whole", "nset"],
        True,
    ),
    Case(
        "effect-unused",
        {"/treatment/effect": SLOWING},
        {"/treatment/effect": SLOWING, "/treatment/condition": "medicine"},
        "/treatment/effect",
        json.dumps(SLOWING),
        "'placebo'",
        ["saline"],
    ),
    setting("too-many-bins", "/simulation/bin_s", 0.14, 0.15, "2,143 time bins", [], False),
    setting("invalid-value", f"{NEST}/id", "readout", "nest", "read-outs' columns", ["readout"]),
    setting("event-after-end", f"{DOOR}/events/0/step", 3000, 2999, "3,000", ["gate"]),
    setting("event-after-end", "/stimuli/1/events/1/step", 4000, 901, "4,000", ["tone"]),
    setting("event-after-end", "/treatment/administration_step", 3500, 0, "3,500", ["saline"]),
]
WARNINGS = {
    "region-unreachable",
    "region-cut-off",
    "door-too-narrow",
    "elevation-mismatch",
    "stimulus-outside-arena",
    "bridge-by-name-only",
    "event-after-end",
    "too-many-bins",
    "effect-unused",
}
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.code}{case.pointer}")


def test_every_code_has_a_case():
    in_the_text_alone = {"syntax", "duplicate-key"}
    covered_codes = {case.code for case in (*CASES, *linked.CASES)} | in_the_text_alone
    assert covered_codes == {code.name for code in CODES}


@each_case
def test_a_fault_is_reported_alone_and_at_its_place(case):
    text = as_text(rooms(case.failing))
    report = rodent.validate(text.encode())
    assert [found.code for found in report.diagnostics] == [case.code]
    (found,) = report.diagnostics
    assert (found.pointer, covered(text, found)) == (case.pointer, case.span)
    assert case.words in found.message
    assert found.related == case.related
    assert found.severity == ("warning" if case.code in WARNINGS else "error")
    assert report.ok == (case.code in WARNINGS)


@each_case
def test_a_dict_gets_the_same_diagnostic_without_a_span(case):
    failing = rooms(case.failing)
    no_span = dict.fromkeys(("line", "column", "end_line", "end_column"))
    from_text = only(as_text(failing).encode(), case.code)
    assert only(failing, case.code).to_dict() == from_text.to_dict() | no_span


@each_case
def test_the_nearest_sound_document_passes(case):
    assert codes(rooms(case.passing)) == []


@each_case
def test_a_repair_clears_its_fault_and_adds_no_error(case):
    failing = rooms(case.failing)
    found = only(failing, case.code)
    assert (found.repair and found.repair.safe) is case.safe
    if found.repair:
        assert rodent.validate(mended(failing, found)).ok


MANY = {
    "/name": 5,
    "/rat/heading": "north",
    "/rat/start": [1, 50],
    "/simulation/seed": -1,
    f"{NEST}/circle": [7, 12, 10],
    f"{NEST}/colour": "red",
    f"{DOOR}/position": [55, 50],
    f"{DOOR}/events/-": {"step": 5000, "open": True},
    NEW_WALL: POST | {"end": [120, 70], "material": "ruber"},
    "/stimuli/0/position": [200, 20],
    "/stimuli/2/intensity": 7,
}


def test_one_call_finds_faults_of_structure_and_geometry_in_a_stable_order():
    assert [(d.code, d.pointer) for d in rodent.validate(rooms(MANY)).diagnostics] == [
        ("invalid-value", "/name"),
        ("invalid-value", "/simulation/seed"),
        ("invalid-value", "/rat/heading"),
        ("invalid-value", f"{NEST}/colour"),
        ("invalid-value", "/stimuli/2/intensity"),
        ("unknown-reference", "/arena/walls/1/material"),
        ("door-off-wall", f"{DOOR}/position"),
        ("outside-arena", f"{NEST}/circle"),
        ("outside-arena", "/arena/walls/1/end"),
        ("start-blocked", "/rat/start"),
        ("stimulus-outside-arena", "/stimuli/0/position"),
        ("event-after-end", f"{DOOR}/events/1/step"),
    ]


def test_keys_and_repair_ids_outlast_reordering():
    faulty = rooms(MANY)
    before = rodent.validate(faulty).diagnostics
    arena = faulty["arena"]
    for items in (arena["regions"], arena["walls"], arena["doors"][0]["events"], faulty["stimuli"]):
        items.reverse()
    after = rodent.validate(faulty).diagnostics
    assert len(keys(before)) == len(before)
    assert keys(after) == keys(before)
    assert {d.repair.id for d in after if d.repair} == {d.repair.id for d in before if d.repair}


@pytest.mark.parametrize("pointer", MANY)
def test_a_fault_has_the_same_key_among_others_as_alone(pointer):
    alone = keys(rodent.validate(rooms({pointer: MANY[pointer]})).diagnostics)
    assert alone
    assert alone <= keys(rodent.validate(rooms(MANY)).diagnostics)


def test_corners_that_all_but_coincide_do_not_spoil_a_measurement():
    outline = [[0, 0], [100, 0], [100, 100], [20, 100], [0, 1e-300]]
    found = rodent.validate(rooms({"/arena/outline": outline})).errors[0]
    assert "by 19.61 cm" in found.message


def test_a_key_lasts_while_a_wall_is_dragged_further_out():
    one_end = rooms({f"{WALL}/end": [50, 108]})
    both = rooms({f"{WALL}/end": [50, 130], f"{WALL}/start": [50, -9]})
    assert only(one_end, "outside-arena").key == only(both, "outside-arena").key


IN_DOORWAY = {"/rat/start": [50, 50]}
TWIN = {"id": "divider", "start": [70, 70], "end": [90, 70]}
HATCH = {"id": "hatch", "wall": "divider", "position": [80, 70], "width": 8}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (IN_DOORWAY | {f"{DOOR}/width": "wide"}, ["invalid-value"]),
        (IN_DOORWAY | {f"{DOOR}/wall": "dividr"}, ["unknown-reference"]),
        (IN_DOORWAY | {"/arena/doors": GONE, "/arena/dors": []}, ["unknown-field"]),
        ({f"{WALL}/thickness": None}, ["invalid-value"]),
        ({f"{WALL}/id": GONE}, ["missing-field"]),
        ({"/arena/walls": {}}, ["invalid-value"]),
        ({"/arena/walls": GONE, "/arena/wals": [TWIN]}, ["unknown-field"]),
        ({"/arena/regions": 3, "/treatment/chamber": "east"}, ["invalid-value"]),
        ({NEW_WALL: TWIN, "/arena/doors/-": HATCH}, ["duplicate-id"]),
        ({"/rat/radius": "1", f"{DOOR}/width": 3, "/rat/start": [1, 1]}, ["invalid-value"]),
        ({"/simulation/steps": "9000", f"{DOOR}/events/0/step": 8000}, ["invalid-value"]),
        (SHUT | {f"{DOOR}/evnts": [], f"{DOOR}/events": GONE}, ["unknown-field"]),
        ({f"{NEST}/circle": [1, 2]}, ["invalid-value"]),
        ({f"{DOOR}/open": "yes", f"{DOOR}/state": "open"}, ["invalid-value"]),
    ],
)
def test_what_cannot_be_read_sets_off_no_false_faults(changes, expected):
    assert codes(rooms(changes)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({f"{DOOR}/state": "closed", f"{DOOR}/width": 0}, ["invalid-value", "door-state-conflict"]),
        ({f"{WALL}/end": [50, 0], f"{WALL}/paint": 1}, ["invalid-value", "unknown-field"]),
        ({f"{NEST}/circle": GONE, f"{NEST}/label": 1}, ["missing-field", "invalid-value"]),
        (
            {"/arena/outline": [[0, 0], [150, 0], [0, 100]], f"{WALL}/thickness": 0},
            ["invalid-value", "invalid-value"],
        ),
        ({"/rat/start": [50, 20], f"{NEST}/kind": "den"}, ["invalid-value", "start-blocked"]),
        (SHUT | {"/stimuli/0/radius": 0}, ["invalid-value", "region-unreachable"]),
    ],
)
def test_one_fault_does_not_hide_another(changes, expected):
    assert codes(rooms(changes)) == expected
