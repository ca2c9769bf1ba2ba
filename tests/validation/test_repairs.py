"""Repairs one by one, and plans of them."""

import jsonpatch
import pytest
import shapely

import rodent
from rodent.geometry import plan_of
from rodent.schemas import Document
from rodent.validation.structure.spelling import is_slip
from tests.support.documents import divider, document, door, wall
from tests.validation.support import (
    codes,
    edited,
    keys,
    mended,
    misplaced,
    mistyped,
    only,
    plain,
    preset,
    rooms,
    strip,
)


def measured(data):
    """Return the shapes on the floor that decide what a run measures."""
    plan = plan_of(Document.model_validate(data).arena)
    shapes = {f"region {name}": shape for name, shape in plan.territories.items()}
    for name in (None, *plan.working_doors):
        solids = [s.box.shape() for s in plan.solids if s.door == name and s.kind != "outer"]
        # A trimmed wall ends square, so it may differ right at the boundary.
        inner = plan.floor.buffer(-max((w.thickness for w in plan.arena.walls), default=0) / 2)
        shapes[f"solid {name}"] = shapely.union_all(solids).intersection(inner)
    return shapes


def assert_measures_the_same(before, after):
    old, new = measured(before), measured(after)
    assert old.keys() == new.keys()
    for name in old:
        # Repairs round to a hundredth of a millimetre, and circles become polygons.
        assert old[name].symmetric_difference(new[name]).buffer(-0.03).is_empty, name
    assert before.get("stimuli") == after.get("stimuli")


def check_every_repair(faulty):
    report = rodent.validate(faulty)
    for found in report.diagnostics:
        if found.repair:
            result = mended(faulty, found)
            assert keys(rodent.validate(result).errors) <= keys(report.errors), found
            if found.repair.safe:
                assert_measures_the_same(faulty, result)


def check_plans(faulty):
    for unsafe in (False, True):
        plan = rodent.repair(faulty, unsafe=unsafe)
        assert jsonpatch.apply_patch(plain(faulty), plan.patch) == plan.document
        assert plan.report == rodent.validate(plan.document)
        assert keys(plan.report.errors) <= keys(rodent.validate(faulty).errors)
        assert unsafe or all(found.repair.safe for found in plan.repaired)
        assert rodent.repair(plan.document, unsafe=unsafe).patch == []


@pytest.mark.parametrize("seed", range(80))
def test_every_repair_of_a_misplaced_object_is_sound(seed):
    check_every_repair(misplaced(seed))


@pytest.mark.parametrize("seed", range(100, 130))
def test_a_plan_settles_and_its_patch_gives_its_document(seed):
    check_plans(misplaced(seed))


@pytest.mark.parametrize("seed", range(80))
def test_a_slip_of_the_finger_is_put_back_as_it_was(seed):
    faulty, clean = mistyped(seed)
    report = rodent.validate(faulty)
    assert not report.ok
    assert {found.category for found in report.errors} <= {"structure", "reference"}
    plan = rodent.repair(faulty)
    # Without a source's type, its other fields cannot be judged.
    assert plan.document == clean or report.errors[0].pointer.endswith("/type")


@pytest.mark.parametrize(
    ("given", "meant", "slip"),
    [
        ("widht", "width", True),
        ("color", "colour", True),
        ("maxSpeed", "max_speed", True),
        ("wire mesh", "wire_mesh", True),
        ("min_speed", "max_speed", False),
        ("inactive", "active", False),
        ("radius_mm", "radius", False),
        ("width_m", "width", False),
        ("room_3", "room_1", False),
        ("arm_b", "arm_a", False),
    ],
)
def test_only_a_slip_is_mended_without_asking(given, meant, slip):
    assert is_slip(given, meant) is slip


@pytest.mark.parametrize(
    "changes",
    [
        {"/rat/min_speed": 5},
        {"/rat/radius_mm": 25},
        {"/stimuli/0/inactive": True},
        {"/arena/regions/0/uncovered": True},
        {"/arena/doors/0/position": [55, 98]},
        {"/arena/regions/2/id": "west", "/treatment/chamber": "west"},
        {"/arena/regions/2/circle": None, "/arena/regions/2/rect": [-500, 0, 520, 20]},
    ],
)
def test_a_guess_or_a_change_to_the_measures_needs_consent(changes):
    faulty = rooms(changes)
    plan = rodent.repair(faulty)
    assert (plan.document, plan.patch, plan.repaired) == (faulty, [], [])
    assert plan.withheld
    assert rodent.repair(faulty, unsafe=True).repaired


@pytest.mark.parametrize(
    "changes",
    [
        {"/arena/regions/2/rotaton": 30},
        {"/arena/regions/2/rectt": [0, 0, 9, 9]},
        {"/rat/raduis": "big"},
        {"/rat/headng": 90},
    ],
)
def test_no_rename_is_offered_that_would_be_refused_or_overwrite(changes):
    assert only(rooms(changes), "unknown-field").repair is None


def test_a_start_is_not_silently_moved_into_another_region():
    faulty = rooms({"/arena/regions/-": {"id": "rim", "rect": [0, 40, 2.4, 20]}})
    faulty["rat"]["start"] = [2, 50]
    assert not only(faulty, "start-blocked").repair.safe


@pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
def test_calling_a_raised_shelter_a_platform_leaves_the_run_as_it_was():
    raised = rooms({"/arena/regions/2/elevation": 5, "/rat/start": [12, 12]})
    repaired = rodent.repair(raised).document
    assert repaired["arena"]["regions"][2]["kind"] == "platform"
    before, after = (rodent.experiment(d).run(steps=400).summary() for d in (raised, repaired))
    assert before == after


def test_a_renamed_wall_keeps_its_own_doors():
    faulty = document(
        walls=[divider(), wall((70, 0), (70, 100))],
        doors=[door((50, 50)), door((70, 50), id="far")],
    )
    plan = rodent.repair(faulty)
    assert [d["wall"] for d in plan.document["arena"]["doors"]] == ["wall", "wall_2"]
    assert plan.report.diagnostics == []


def test_a_wall_across_a_notch_becomes_two_and_shares_out_its_doors():
    outline = [[0, 0], [100, 0], [100, 100], [60, 100], [60, 40], [40, 40], [40, 100], [0, 100]]
    faulty = document(
        outline=outline,
        walls=[wall((0, 70), (100, 70))],
        doors=[door((20, 70)), door((62, 70), 20, id="far")],
    )
    result = mended(faulty, only(faulty, "outside-arena"))
    assert codes(result) == []
    assert result["arena"]["doors"][1] == door([66, 70], 12, id="far", wall="wall_2")
    assert_measures_the_same(plain(faulty), result)


def doorways(faulty):
    plan = rodent.repair(faulty, unsafe=True)
    assert plan.report.diagnostics == []
    assert jsonpatch.apply_patch(plain(faulty), plan.patch) == plan.document
    return sorted(made["wall"] for made in plan.document["arena"]["doors"])


@pytest.mark.parametrize("fields", [{}, {"doors": []}])
def test_regions_behind_one_wall_share_one_doorway(fields):
    regions = [{"id": f"bay{n}", "rect": [50, 25 * n, 50, 25]} for n in range(4)]
    assert doorways(document(regions=regions, walls=[divider()], **fields)) == ["wall"]


def test_nested_rooms_get_a_doorway_each():
    assert doorways(strip(4)) == ["wall1", "wall2", "wall3"]
    furthest = rodent.validate(strip(4)).diagnostics[-1]
    assert codes(mended(strip(4), furthest)) == []


@pytest.mark.parametrize("count", [2, 120])
def test_separate_rooms_behind_one_wall_get_a_doorway_each(count):
    faulty = document(
        (20 * count, 60),
        (10, 10),
        regions=[{"id": f"cage{n}", "rect": [20 * n, 30, 20, 30]} for n in range(count)],
        walls=[wall((0, 30), (20 * count, 30), "front")]
        + [wall((20 * n, 30), (20 * n, 60), f"side{n}") for n in range(1, count)],
    )
    assert doorways(faulty) == ["front"] * count


def test_a_doorway_goes_through_both_walls_where_two_rooms_each_have_one():
    faulty = rooms({"/arena/doors": [], "/arena/walls/-": wall((50, 100), (50, 0), "twin")})
    assert doorways(faulty) == ["divider", "twin"]


def test_a_closed_door_is_opened_before_a_doorway_is_cut():
    faulty = strip(2, doors=[door((20, 20), wall="wall1", state="closed")])
    assert doorways(faulty) == ["wall1"]


def test_many_objects_are_removed_in_one_plan():
    strays = [wall((200, n), (300, n), f"stray{n}") for n in range(150)]
    faulty = document(walls=[*strays[:70], divider(), *strays[70:]])
    assert rodent.repair(faulty, unsafe=True).document["arena"]["walls"] == [plain(divider())]


def test_a_plan_makes_the_safe_repairs_and_names_those_withheld():
    faulty = edited(
        preset("mcsf"),
        {
            "/rat/raduis": 2.5,
            "/arena/doors/0/wall": "center_west",
            "/arena/doors/0/position": [19, 62],
            "/arena/doors/1/wall": "center_north",
            "/arena/doors/3/open": False,
        },
    )
    plan = rodent.repair(faulty)
    assert [found.code for found in plan.repaired] == ["unknown-field", "unknown-reference"]
    assert [found.pointer for found in plan.withheld] == ["/arena/doors/0/wall"]
    assert rodent.repair(faulty, unsafe=True).report.diagnostics == []


def test_an_experiment_repairs_itself(exp):
    exp.doors["gate"].position = (54, 50)
    exp.doors["gate"].width = 4.5
    assert [found.code for found in exp.repair().repaired] == ["door-off-wall"]
    assert exp.doors["gate"].position == (50, 50)
    exp.repair(unsafe=True)
    assert exp.validate().diagnostics == []
