"""Triggers, passages and linked arenas: their rules, repairs, reach and limits."""

import json

import pytest
import shapely

import rodent
from rodent.errors import RodentError
from rodent.geometry import whole_plan
from rodent.schemas import Document
from rodent.schemas.differences import differences
from rodent.validation import Edit, EditBus, check_data, reach_by_arena
from rodent.validation.overrides import overridden, overrides_to_patch
from rodent.validation.rewriting import rewrite
from rodent.validation.source_text import SourceText
from tests.support.documents import door
from tests.validation.linked import (
    BACK,
    CAGE,
    CASES,
    FAR,
    GO,
    NEW,
    OPEN_FLAP,
    OUT,
    RETURN,
    SHUT_FLAP,
    SPOT,
    chain,
    linked,
    passage,
    tangled,
    trigger,
)
from tests.validation.support import (
    GONE,
    as_text,
    codes,
    covered,
    edited,
    garbled,
    keys,
    mended,
    mistyped,
    only,
    strip,
)
from tests.validation.test_reading import check_report
from tests.validation.test_repairs import check_every_repair, check_plans

each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.code}{case.pointer}")


@each_case
def test_a_fault_is_reported_alone_and_at_its_place(case):
    text = as_text(faulty := linked(case.changes))
    report = rodent.validate(text.encode())
    assert [found.code for found in report.diagnostics] == [case.code]
    (found,) = report.diagnostics
    assert (found.pointer, found.related) == (case.pointer, case.related)
    assert edited(faulty, {found.pointer: json.loads(covered(text, found))}) == faulty
    assert case.words in found.message
    assert (found.repair and found.repair.safe) is case.safe
    assert (found.category == "broken-passage") == case.code.startswith(("entry", "pass", "arr"))


@pytest.mark.parametrize("case", [c for c in CASES if c.safe is not None], ids=lambda c: c.code)
def test_a_repair_leaves_nothing_wrong(case):
    faulty = linked(case.changes)
    left = codes(mended(faulty, only(faulty, case.code)))
    assert left == (["passage-no-return"] if case.code == "passage-unpaired" else [])
    assert rodent.repair(faulty, unsafe=True).report.diagnostics == []


NEAR = [5, 5, 9, 9]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {f"{CAGE}/entry_points/-": {"id": "home", "position": [40, 9]}},
        {NEW: trigger("same_end", NEAR, passage("inside", "cage"))},
        {NEW: trigger("off", NEAR, passage("home"), enabled=False)},
        {NEW: trigger("later", NEAR, passage("home"), when="stay", stay_s=9)},
        {NEW: trigger("adjoining", [10, 0, 5, 10], passage("home"))},
        {
            NEW: {
                "id": "shared_only_by_the_wall",
                "actions": [passage("home")],
                "zone": {"polygon": [[8, 0], [40, 0], [40, 8]]},
            }
        },
        {f"{OUT}/actions/-": passage("home", "main", delay_s=5, one_way=True)},
        {BACK: GONE, f"{OUT}/actions/-": passage("home", "main", delay_s=5, pair="tube")},
        SHUT_FLAP | {f"{OUT}/actions/-": OPEN_FLAP},
        SHUT_FLAP
        | {f"{CAGE}/entry_points/-": {"id": "bed", "position": [90, 20]}}
        | {NEW: trigger("hop", [40, 0, 9, 9], passage("bed"), arena="cage")},
        {"/treatment": {"condition": "placebo", "administration_step": 9000}}
        | {f"{OUT}/actions/-": {"type": "treatment"}},
    ],
)
def test_a_sound_protocol_passes(changes):
    assert codes(linked(changes)) == []


@pytest.mark.parametrize(
    "key",
    [
        trigger("key", [90, 10, 9, 9], OPEN_FLAP, arena="cage"),
        trigger("key", FAR, OPEN_FLAP, enabled=False),
        trigger("key", FAR, OPEN_FLAP | {"open": False}),
    ],
)
def test_a_door_stays_shut_unless_a_trigger_within_reach_opens_it(key):
    assert only(linked(SHUT_FLAP | {NEW: key}), "region-unreachable").related == ["nest", "flap"]


def test_a_zone_behind_a_door_gets_the_door_opened():
    behind = trigger("key", [90, 10, 9, 9], arena="cage")
    faulty = linked(SHUT_FLAP | {NEW: behind, f"{CAGE}/regions": []})
    assert codes(mended(faulty, only(faulty, "trigger-unreachable"))) == []


def test_the_reachable_floor_is_given_for_each_arena():
    reach = reach_by_arena(check_data(linked(SHUT_FLAP)).subject)
    assert reach["main"].unreachable.is_empty
    assert reach["cage"].reachable.bounds == pytest.approx((2.5, 2.5, 56.5, 37.5), abs=1e-3)
    assert reach["cage"].unreachable.contains(shapely.Point(90, 20))


def test_reach_is_followed_through_the_most_arenas_and_triggers():
    assert codes(chain(16, 200)) == []
    broken = chain(16, 200)
    broken["triggers"] = [t for t in broken["triggers"] if t["actions"][0].get("door") != "d13"]
    assert [d.related[0] for d in rodent.validate(broken).warnings] == ["a14", "a15", "r13", "on14"]


def test_a_row_of_doors_is_opened_one_by_one_as_far_as_the_triggers_go():
    doors = [door((20 * n, 20), id=f"d{n}", wall=f"wall{n}", open=False) for n in range(1, 40)]
    keys_to = [
        {"id": f"t{n}", "region": f"room{n - 1}", "actions": [OPEN_FLAP | {"door": f"d{n}"}]}
        for n in range(1, 38)
    ]
    # This one lies wholly in a doorway, which is floor only once its door has opened.
    keys_to.append(trigger("sill", [739, 10, 2, 20], OPEN_FLAP | {"door": "d38"}))
    found = rodent.validate(strip(40, doors=doors) | {"triggers": keys_to}).diagnostics
    assert [one.related for one in found] == [["room39", "d39"]]


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
@pytest.mark.parametrize("seed", range(12))
def test_a_running_rat_keeps_off_the_floor_that_is_called_unreachable(seed):
    document = rodent.repair(tangled(seed), unsafe=True).document
    for found in rodent.validate(document).errors:
        for one in document["triggers"]:
            one["enabled"] = one.get("enabled", True) and one["id"] != found.related[0]
    document["arenas"][0]["doors"][0]["open"] = False
    rows = rodent.experiment(document).run(steps=8000, seed=seed).to_dataframe()
    for arena, reach in reach_by_arena(check_data(document).subject).items():
        here = rows[rows["arena"] == arena]
        assert shapely.contains_xy(reach.reachable.buffer(0.1), here["x"], here["z"]).all()


def test_a_faulty_action_hides_no_other():
    actions = [{"type": "dor"}, OPEN_FLAP | {"door": "x"}, passage("porch", "cage")]
    found = rodent.validate(linked({f"{OUT}/actions": actions})).diagnostics
    assert [(d.code, d.pointer.split("/")[4]) for d in found] == [
        ("invalid-value", "0"),
        ("unknown-reference", "1"),
        ("entry-point-missing", "2"),
    ]


def test_a_fault_behind_a_removed_trigger_keeps_its_pointer():
    faulty = linked({f"{OUT}/repeat": 3, f"{BACK}/zone": GONE, RETURN: {"type": "x"}})
    assert only(faulty, "missing-field").pointer == BACK


def test_an_arena_without_an_id_clashes_with_the_first():
    faulty = linked({"/arenas/-": {"width": 50, "depth": 50}})
    assert codes(mended(faulty, only(faulty, "duplicate-id"))) == ["arena-unreachable"]


def test_what_a_trigger_names_is_never_removed():
    faulty = linked({"/arena/regions/1/rect": [200, 0, 9, 9]})
    assert only(faulty, "outside-arena").repair is None


@pytest.mark.parametrize("key", ["regions", "until", "regoins"])
def test_what_a_read_out_names_is_never_removed(key):
    away = {"/arena/regions/0/rect": [200, 0, 9, 9]}
    assert only(linked(away), "outside-arena").repair.title == "Remove it"
    named = linked(away | {"/readouts": [{"id": "time", "type": "time", key: ["east"]}]})
    assert only(named, "outside-arena").repair is None


def test_two_passages_that_mirror_each_other_are_paired_without_asking():
    plan = rodent.repair(linked({f"{GO}/pair": GONE, f"{RETURN}/pair": GONE}))
    assert plan.document == linked({f"{GO}/pair": "out", f"{RETURN}/pair": "out"})


def test_a_return_that_has_no_room_says_so():
    everywhere = trigger("all", [0, 0, 120, 40], passage("home", "main"), arena="cage")
    faulty = linked({BACK: everywhere})
    for code, words in [("passage-no-return", "No zone"), ("arrival-retriggers", "cannot be")]:
        assert only(faulty, code).repair is None
        assert words in only(faulty, code).message


def test_several_broken_passages_are_mended_by_one_plan():
    faulty = linked({SPOT: [60, 5], "/arena/entry_points/0/position": [72, 72], BACK: GONE})
    faulty["triggers"] += [
        trigger("lost", [100, 0, 9, 9], passage("porch", "main", pair="side"), arena="cage"),
        trigger("bare", FAR, passage("inside", "cgae", one_way=False)),
        trigger("chute", [30, 0, 9, 9], passage("home", "main"), arena="cage"),
    ]
    plan = rodent.repair(faulty, unsafe=True)
    assert plan.report.diagnostics == []
    assert {found.code for found in plan.repaired} == {
        "unknown-reference",
        "entry-point-missing",
        "entry-point-blocked",
        "passage-unpaired",
        "passage-no-return",
        "arrival-retriggers",
    }
    assert json.loads(rewrite(SourceText(as_text(faulty)), plan.document)) == plan.document


@pytest.mark.parametrize("seed", range(30))
def test_every_repair_of_a_tangle_is_sound_and_a_plan_settles(seed):
    check_every_repair(tangled(seed))
    check_plans(tangled(seed))


@each_case
def test_keys_last_when_triggers_are_reordered(case):
    faulty = linked(case.changes)
    turned = faulty | {"triggers": faulty.get("triggers", [])[::-1]}
    assert keys(rodent.validate(turned).diagnostics) == keys(rodent.validate(faulty).diagnostics)


def test_a_slip_of_the_finger_is_put_back_as_it_was():
    for seed in range(150):
        faulty, clean = mistyped(seed, linked({f"{OUT}/actions/-": OPEN_FLAP}))
        (first, *_), plan = rodent.validate(faulty).errors, rodent.repair(faulty)
        assert plan.document == clean or first.pointer.endswith("/type"), seed


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_a_garbled_document_is_refused_or_has_sound_references(first):
    for seed in range(first, first + 200):
        if check_report(made := garbled(seed, linked({f"{OUT}/actions/-": OPEN_FLAP}))).ok:
            document = Document.model_validate(made)
            plan = whole_plan(document)
            for one in document.triggers:
                assert plan.placed(*document.place_of(one))
                passages = (action for action in one.actions if action.type == "passage")
                assert all(plan.placed(*document.destination_of(one, p)) for p in passages)


@pytest.mark.parametrize(
    ("changes", "pointer", "words"),
    [
        ({"/arenas": [{}] * 16}, "/arenas", "17 arenas"),
        ({"/triggers": [{}] * 201}, "/triggers", "201 triggers"),
        ({f"{OUT}/actions": [{}] * 33}, f"{OUT}/actions", "33 actions"),
        ({f"{CAGE}/walls": [{}] * 2000}, f"{CAGE}/walls", "2,001 walls"),
        ({f"{CAGE}/entry_points": [{}] * 200}, f"{CAGE}/entry_points", "201 entry points"),
        ({f"{CAGE}/doors/0/events": [{}] * 10_001}, "", "10,001 events"),
        ({"/triggers": [{"zone": {"polygon": [0] * 1000}}] * 21}, "/triggers", "21,000 polygon"),
    ],
)
def test_limits_count_over_all_arenas(changes, pointer, words):
    (found,) = rodent.validate(linked(changes)).diagnostics
    assert (found.code, found.pointer, words in found.message) == ("too-large", pointer, True)


def filled(changes=None):
    return Document.model_validate(linked(changes)).to_dict()


def test_overrides_find_objects_in_any_arena():
    overrides = {
        "doors.flap.open": False,
        "triggers.back.enabled": False,
        "arenas.cage.width": 130,
        "arenas.main.label": "Field",
        "entry_points.inside.position": [30, 30],
    }
    after = EditBus(filled()).dry_run(Edit("", overrides_to_patch(filled(), overrides))).document
    assert {found.path: found.after for found in differences(filled(), after)} == {
        "arenas.cage.doors.flap.open": False,
        "triggers.back.enabled": False,
        "arenas.cage.width": 130,
        "arena.label": "Field",
        "arenas.cage.entry_points.inside.position": [30, 30],
    }


def test_overrides_reach_the_fields_that_a_document_leaves_out():
    base, effect = Document.model_validate(linked()).to_dict(), {"factors": {"run_speed": 0.5}}
    made = overridden(base, {"simulation.bin_s": 60, "treatment.effect": effect})
    assert (made["simulation"]["bin_s"], made["treatment"]["effect"]) == (60, effect)


def test_an_override_of_an_entry_point_that_two_arenas_have_must_say_which():
    both = filled({f"{CAGE}/entry_points/0/id": "home"})
    with pytest.raises(RodentError, match="several arenas"):
        overrides_to_patch(both, {"entry_points.home.heading": 9})
    (step,) = overrides_to_patch(both, {"arenas.cage.entry_points.home.heading": 9})
    assert step["path"] == f"{CAGE}/entry_points/0/heading"


def test_the_first_triggers_differ_one_by_one():
    found = differences(filled({"/triggers": GONE}), filled())
    assert [one.path for one in found] == ["triggers.out", "triggers.back"]
