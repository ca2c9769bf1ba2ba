import copy

import pytest

import rodent
from rodent.schemas import Document
from rodent.schemas.messages import Merge
from rodent_validation.merging import merge
from tests.validation.linked import linked


@pytest.fixture
def sides(exp):
    return [copy.deepcopy(exp.to_dict()) for _ in range(3)]


def merged(sides, *keep_theirs):
    base, mine, theirs = copy.deepcopy(sides)
    return merge(Merge(base=base, mine=mine, theirs=theirs, keep_theirs=list(keep_theirs)))


def test_edits_of_different_values_are_both_kept_wherever_their_objects_stand(sides):
    _, mine, theirs = sides
    mine["stimuli"][-1]["radius"] = 7
    theirs["stimuli"][-1]["position"] = [1, 2]
    del theirs["stimuli"][0]
    mine["notes"] = theirs["notes"] = "The same"
    found = merged(sides)
    theirs["stimuli"][-1]["radius"] = 7
    assert (found.document, found.clashes) == (theirs, [])


def test_a_clash_is_mine_unless_theirs_is_chosen(sides):
    _, mine, theirs = sides
    mine["rat"]["start"], theirs["rat"]["start"] = [20, 50], [25, 60]
    mine["arena"]["doors"] = []
    theirs["arena"]["doors"][0]["width"] = 20
    assert [dict(clash) for clash in merged(sides).clashes] == [
        {"path": "rat.start", "mine": [20, 50], "theirs": [25, 60]},
        {"path": "arena.doors.gate", "mine": None, "theirs": theirs["arena"]["doors"][0]},
    ]
    assert merged(sides).document == mine
    assert merged(sides, "rat.start", "arena.doors.gate").document == theirs


def test_two_new_walls_with_one_id_are_both_kept_with_their_doors(sides):
    for side, z in zip(sides[1:], (20, 80), strict=True):
        side["arena"]["walls"].append({"id": "new", "start": [60, z], "end": [90, z]})
        side["arena"]["doors"].append({"id": "new", "wall": "new", "position": [75, z], "width": 8})
    found = merged(sides)
    doors = found.document["arena"]["doors"][1:]
    assert [(d["id"], d["wall"], d["position"][1]) for d in doors] == [
        ("new", "new", 80),
        ("new_2", "new_2", 20),
    ]
    assert found.clashes == []
    assert [tuple(dict(one).values()) for one in found.renamed] == [
        ("wall", "new", "new_2"),
        ("door", "new", "new_2"),
    ]
    assert rodent.validate(found.document).diagnostics == []


def test_a_region_that_changed_its_shape_is_not_mixed_with_the_old_shape(sides):
    _, mine, theirs = sides
    mine["arena"]["regions"][0] |= {"rect": None, "circle": [25, 50, 20]}
    theirs["arena"]["regions"][0]["rotation"] = 10
    found = merged(sides)
    assert ([clash.path for clash in found.clashes], found.document) == (
        ["arena.regions.west"],
        mine,
    )


def test_my_new_order_is_kept(sides):
    _, mine, theirs = sides
    mine["arena"]["regions"].reverse()
    theirs["arena"]["regions"][0]["label"] = "Theirs"
    assert merged(sides).document["arena"]["regions"] == theirs["arena"]["regions"][::-1]


def test_two_new_arenas_with_one_id_are_both_kept_with_their_passages():
    base = linked({"/arenas": [], "/triggers": [], "/stimuli": [], "/arena/entry_points": []})
    mine = linked({"/arenas/0/depth": 41, "/arena/entry_points/0/position": [30, 30]})
    mine["triggers"][0] |= {"region": None, "zone": {"rect": [0, 90, 10, 10]}}
    found = merged([Document.model_validate(side).to_dict() for side in (base, mine, linked())])
    assert found.clashes == []
    assert [one.after for one in found.renamed] == [
        *("cage_2", "nest_2", "screen_2", "flap_2", "home_2", "sound_2", "out_2", "back_2"),
        "tube_2",
    ]
    passages = [trigger["actions"][-1] for trigger in found.document["triggers"]]
    assert [(p["arena"], p["entry_point"], p["pair"]) for p in passages] == [
        ("cage", "inside", "tube"),
        ("main", "home", "tube"),
        ("cage_2", "inside", "tube_2"),
        ("main", "home_2", "tube_2"),
    ]
    assert rodent.validate(found.document).diagnostics == []


def test_two_first_read_outs_with_one_id_are_both_kept_with_their_regions_and_ratios(sides):
    for side, x in zip(sides[1:], (10, 60), strict=True):
        side["arena"]["regions"].append({"id": "new", "rect": [x, 70, 20, 20]})
        side["readouts"] = [
            {"id": "time_1", "type": "time", "regions": ["new"], "until": ["east", "new"]},
            {"id": "ratio_1", "type": "ratio", "of": ["time_1"], "over": ["time_1"]},
        ]
    found = merged(sides)
    assert found.clashes == []
    assert found.document["readouts"] == [
        *sides[2]["readouts"],
        {"id": "time_1_2", "type": "time", "regions": ["new_2"], "until": ["east", "new_2"]},
        {"id": "ratio_1_2", "type": "ratio", "of": ["time_1_2"], "over": ["time_1_2"]},
    ]


def test_my_new_read_out_follows_a_region_that_they_renamed(sides):
    _, mine, theirs = sides
    mine["readouts"] = [{"id": "time_1", "type": "time", "regions": ["east"]}]
    theirs["arena"]["regions"][1]["id"] = "far"
    assert merged(sides).document["readouts"][0]["regions"] == ["far"]
    assert merged([sides[0], theirs, mine]).document["readouts"][0]["regions"] == ["far"]


def test_an_edit_and_a_new_ratio_follow_a_read_out_that_they_renamed(sides):
    for side in sides:
        side["readouts"] = [{"id": "near", "type": "near_walls", "within_cm": 10.0}]
    _, mine, theirs = sides
    theirs["readouts"] = [{"id": "edge", "type": "near_walls", "within_cm": 10}]
    mine["readouts"][0]["within_cm"] = 5
    mine["readouts"].append({"id": "one", "type": "ratio", "of": ["near"], "over": ["near"]})
    found = merged(sides)
    assert (found.clashes, found.document["readouts"]) == (
        [],
        [
            {"id": "edge", "type": "near_walls", "within_cm": 5},
            {"id": "one", "type": "ratio", "of": ["edge"], "over": ["edge"]},
        ],
    )
