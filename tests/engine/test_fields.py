"""Light and sound, against cases worked by hand."""

import math

import pytest
from pytest import approx  # noqa: PT013

from tests.support.documents import bridge, build, divider, door, source, wall
from tests.support.fields import MATERIALS

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")


def sensed(stimulus, at=(20, 50), **fields):
    """Return the source's columns for a rat that starts at a point."""
    row = build(start=at, stimuli=[stimulus], **fields).run(1).to_dataframe().iloc[0]
    return row.rename(lambda name: name.removeprefix(f"{stimulus['id']}."))


def overhead(position=(50, 50), radius=1000, **fields):
    """Its cone is 100 cm in radius at eye height."""
    lamp = {"mount": "overhead", "height": 104, "beam_angle": 90}
    return source("light", position, radius, **(lamp | fields))


SPEAKER, LAMP = source("sound", (80, 50)), source("light", (80, 50))


def test_sound_fades_in_a_straight_line_to_its_radius():
    experiment = build(stimuli=[source("sound", (10, 10), 50, intensity=0.8)])
    exposures = experiment.sense([(10, 10), (25, 30), (40, 50), (90, 90)])["sound"]
    assert exposures == approx([0.8, 0.4, 0, 0])


def test_a_row_explains_its_sound():
    row = sensed(source("sound", (20, 10), intensity=0.5))
    assert (row.distance, row.direction, row.falloff) == approx((40, 270, 0.6))
    assert (row.direct, row.reflected, row.exposure) == approx((0.6, 0, 0.3))
    assert (row.walls_crossed, row.line_of_sight, row.active) == (0, True, True)
    assert row.contribution == approx(0.3 * -0.35 * 0.45)
    assert (row.response_direction, row.response_magnitude) == approx((90, 0.3 * 0.35 * 0.45))
    assert (row.speed_multiplier, row.dominant_source) == (approx(1 + 0.3 * 0.15), "sound")


@pytest.mark.parametrize(("name", "material"), MATERIALS.items())
def test_each_material_transmits_and_reflects_its_share(name, material):
    fields = {"walls": [divider(material=name, height=40)], "wall_height": 0}
    assert sensed(SPEAKER, **fields).exposure == approx(0.4 * material.sound)
    assert sensed(LAMP, **fields).exposure == approx(0.4 * material.light)
    # From x = 80 to the face at 51, and back to 60.
    assert sensed(LAMP, (60, 50), **fields).reflected == approx(0.62 * material.reflection)


def test_an_override_changes_one_value_of_one_material():
    fields = {
        "walls": [divider(material="wire_mesh"), wall((40, 0), (40, 100), "b", material="rubber")],
        "materials": {"rubber": {"light_transmission": 0.5}},
    }
    assert sensed(LAMP, **fields).exposure == approx(0.4 * 0.6 * 0.5)
    row = sensed(SPEAKER, **fields)
    assert (row.exposure, row.walls_crossed) == (approx(0.4 * 0.9 * 0.15), 2)
    assert not row.line_of_sight


@pytest.mark.parametrize(
    ("wall_fields", "door_fields", "through"),
    [
        ({}, {}, 1),
        ({}, {"open": False}, 0.2),
        ({}, {"open": False, "material": "wire_mesh"}, 0.9),
        ({"material": "rubber"}, {"open": False}, 0.15),
        ({}, {"enabled": False, "material": "wire_mesh"}, 0.2),
        ({"enabled": False}, {"open": False}, 1),
        ({"height": 0}, {"open": False}, 1),
        ({"height": 1}, {"open": False}, 0.2),
        ({"thickness": 30}, {"open": False}, 0.2),
    ],
)
def test_sound_through_a_doorway(wall_fields, door_fields, through):
    row = sensed(SPEAKER, walls=[divider(**wall_fields)], doors=[door((50, 50), **door_fields)])
    assert row.exposure == approx(0.4 * through)


@pytest.mark.parametrize("door_z", [44, 56])
def test_no_light_slips_along_the_joint_of_a_closed_door(door_z):
    fields = {"walls": [divider()], "doors": [door((50, door_z), open=False)]}
    assert sensed(LAMP, **fields).exposure == 0
    assert sensed(SPEAKER, **fields).exposure == approx(0.4 * 0.2)


@pytest.mark.parametrize("slant", [0, 17])
def test_no_light_slips_between_walls_that_meet_end_to_end(slant):
    walls = [wall((50 - slant, 0), (50, 50), "a"), wall((50 + slant, 100), (50, 50), "b")]
    assert sensed(LAMP, walls=walls).exposure == 0


def test_no_light_slips_through_a_corner_of_the_outline():
    notched = [(0, 0), (100, 0), (100, 100), (70, 100), (70, 50), (50, 20), (30, 50), (30, 100)]
    row = sensed(LAMP, outline=[*notched, (0, 100)])
    assert (row.direct, row.walls_crossed) == (0, 2)


def test_a_wall_and_its_door_weaken_a_path_once_by_the_denser():
    gate = door((50, 56), open=False, material="wire_mesh")
    row = sensed(source("sound", (80, 90), 200), (20, 10), walls=[divider()], doors=[gate])
    assert (row.exposure, row.walls_crossed) == (approx(0.5 * 0.2), 1)


def test_floor_light_adds_its_strongest_bounce():
    row = sensed(source("light", (20, 10), intensity=500), (50, 30))
    direct, reflected = 1 - math.hypot(30, 20) / 100, 0.5 * 0.6  # the image is at [20, -10]
    assert (row.direct, row.reflected) == approx((direct, reflected))
    assert row.exposure == approx(0.5 * (direct + reflected))
    assert row.direction == approx(180 + math.degrees(math.atan2(20, 30)))


def test_light_round_a_corner_is_sensed_from_the_bounce():
    row = sensed(source("light", (70, 30), 200), (30, 30), walls=[wall((50, 10), (50, 100))])
    assert (row.direct, row.reflected) == approx((0, 0.6 * (1 - math.hypot(40, 60) / 200)))
    assert row.direction == approx(360 - math.degrees(math.atan2(30, 20)))


def test_a_bounce_does_not_pass_even_a_clear_wall():
    row = sensed(source("light", (80, 50), 500), walls=[divider(material="clear_acrylic")])
    assert (row.direct, row.reflected) == approx((0.88 * 0.85, 0))


@pytest.mark.parametrize(("is_open", "reflected"), [(True, 0), (False, 0.62 * 0.35)])
def test_only_a_closed_door_reflects(is_open, reflected):
    gate = door((50, 50), open=is_open, material="solid_floor")
    row = sensed(LAMP, (60, 50), walls=[divider(height=40)], doors=[gate], wall_height=0)
    assert row.reflected == approx(reflected)


@pytest.mark.parametrize(("height", "direct", "reflected"), [(3.9, 0.4, 0), (4, 0, 0.62 * 0.6)])
def test_walls_below_the_eye_neither_shade_nor_reflect(height, direct, reflected):
    fields = {"walls": [divider(height=height)], "wall_height": 0}
    assert sensed(LAMP, **fields).direct == approx(direct)
    assert sensed(LAMP, (60, 50), **fields).reflected == approx(reflected)


def test_light_is_measured_against_its_reference_up_to_one():
    assert sensed(LAMP | {"response_reference": 2000}).exposure == approx(0.2)
    assert sensed(LAMP | {"intensity": 50_000}).exposure == 1


@pytest.mark.parametrize(
    ("lamp", "exposure"),
    [
        (overhead((20, 50)), 1),
        (overhead(), 0.7),
        (overhead(radius=60), 0.5),
        (overhead(height=44), 0.25),
        (overhead(beam_angle=30), 0),
        (overhead((20, 50), height=3), 0),
    ],
)
def test_overhead_light_ends_at_its_cone_or_its_radius(lamp, exposure):
    row = sensed(lamp)
    assert (row.exposure, row.reflected) == approx((exposure, 0))


@pytest.mark.parametrize(("height", "through"), [(52, 1), (53, 0.6), (500, 0.6)])
def test_a_wall_shades_overhead_light_only_below_its_top(height, through):
    """The ray falls 100 cm in 60, so it leaves the wall, 29 cm from the rat, at 52.3 cm."""
    walls = [divider(height=height, material="wire_mesh")]
    assert sensed(overhead((80, 50)), walls=walls).exposure == approx(0.4 * through)


def test_a_raised_eye_is_nearer_the_lamp_and_sees_over_walls():
    """At the wall, the ray to an eye on the ground is 51.5 cm up, and to one on the deck 62."""
    lamp, walls = overhead((100, 60)), [wall((60, 80), (140, 80), height=60)]
    assert sensed(lamp, (100, 100), walls=walls, **bridge(20)).exposure == approx(1 - 40 / 80)
    assert sensed(lamp, (100, 100), walls=walls, size=(200, 200)).exposure == 0


def test_cover_keeps_out_overhead_light_alone():
    nest = {"id": "nest", "kind": "shelter", "circle": [20, 50, 10]}
    row = sensed(overhead(), regions=[nest])
    assert (row.exposure, row.line_of_sight) == (0, False)
    assert sensed(overhead(), regions=[nest | {"covered": False}]).exposure == approx(0.7)
    assert sensed(LAMP, regions=[nest]).direct == approx(0.4)


@pytest.mark.parametrize("kind", ["light", "sound", "odour"])
@pytest.mark.parametrize(
    "off", [{"active": False}, {"enabled": False, "events": [{"step": 1, "active": True}]}]
)
def test_a_source_that_is_off_gives_nothing(kind, off):
    rows = build(stimuli=[source(kind, (25, 50), **off)]).run(20).to_dataframe()
    assert not rows[[f"{kind}.exposure", f"{kind}.active", "response_magnitude"]].any(axis=None)
    assert rows.dominant_source.isna().all()


@pytest.mark.parametrize("stimulus", [SPEAKER, LAMP, overhead(), source("odour", (80, 50))])
def test_a_moved_source_is_as_if_it_had_stood_there(stimulus):
    fields = {"walls": [divider()], "doors": [door((50, 50))]}
    move = {0: {"stimuli": {stimulus["id"]: {"position": (30, 20)}}}}
    moved = build(stimuli=[stimulus], **fields).run(300, changes=move).to_dataframe()
    placed = build(stimuli=[stimulus | {"position": (30, 20)}], **fields).run(300).to_dataframe()
    assert moved[1:].equals(placed[1:])


def test_the_response_can_be_overridden_or_switched_off():
    overridden = {"stimulus_response": {"sound": {"preference": 1, "speed_change": -0.5}}}
    row = sensed(SPEAKER, controller=overridden)
    assert (row.contribution, row.speed_multiplier) == approx((0.4 * 0.45, 0.8))
    deaf = build(stimuli=[SPEAKER], controller={"stimulus_response": {"enabled": False}})
    assert deaf.run(300).to_dataframe().x.equals(build().run(300).to_dataframe().x)
