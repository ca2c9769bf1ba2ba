"""Odour: its grid, its walls, and how it is sampled."""

import itertools
import math

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose

import rodent
from rodent import engine
from tests.support.arenas import random_document
from tests.support.documents import build, divider, door, source, turned, wall
from tests.support.fields import MATERIALS, segments, transmission
from tests.support.shapes import standing

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

AIRTIGHT = {"painted_steel": {"odour_transmission": 0}}


def food(position=(26, 51), radius=60, **fields):
    return source("odour", position, radius, **fields)


def gas_after(experiment, steps):
    """Return the amount of the first source's gas in each (row, column) of its grid."""
    simulation = engine.Simulation(experiment.document, [1])
    simulation.advance(steps)
    grid, state = simulation.arrays.air.grid, simulation.state
    held = state.gas[state.senses["frame"][0, 0]].reshape(-1, grid.columns)[1:-1]
    return held.astype(float) * grid.cell_width * grid.cell_depth


def concentration(experiment, points, steps):
    return -np.log1p(-experiment.sense(points, after_steps=steps)["odour"])


@pytest.mark.parametrize("gas", ["light", "heavy"])
@pytest.mark.parametrize("dt", [0.001, 0.013, 0.04, 0.1, 0.37, 1])
def test_without_decay_gas_is_conserved_and_never_negative(dt, gas):
    released = round(5 / dt)
    document = random_document(round(dt * 1000), sources=["odour"], events=4 * released, dt=dt)
    stop = [{"step": released, "active": False}]
    document["stimuli"][0] |= {"decay": 0, "release_rate": 7, "gas": gas, "events": stop}
    for steps in (2 * released, 12 * released):
        amounts = gas_after(rodent.experiment(document), steps)
        assert amounts.sum() == pytest.approx(7 * released * dt, rel=1e-5)
        assert amounts.min() >= 0


@pytest.mark.parametrize("diffusion", [0, 1e-3, 14.0625, 1e4])
def test_any_diffusion_is_stable(diffusion):
    odour = food(diffusion=diffusion, decay=0, release_rate=1)
    amounts = gas_after(build((100, 60), stimuli=[odour], dt=1), 10)
    assert amounts.sum() == pytest.approx(10, rel=1e-4)
    assert amounts.min() >= 0


@pytest.mark.parametrize("seed", range(4))
def test_the_grid_agrees_with_a_slow_reference(seed):
    document = random_document(seed, walls=6, doors=0)
    arena = document["arena"]
    for each in arena["walls"]:
        each["thickness"] = 0.001  # so that no cell's centre is inside one
    size = np.array([arena["width"], arena["depth"]])
    columns, rows = counts = np.round(40 * size / size.max()).astype(int)
    cell = size / counts
    centres = (np.dstack(np.meshgrid(range(columns), range(rows))) + 0.5) * cell
    position = centres[rows // 2, columns // 2].tolist()
    document["stimuli"] = [food(position, diffusion=4, decay=0.04, release_rate=3)]
    parts = [part for part in standing(arena) if part.height > 0]

    def openness(here, there):
        links = segments(here.reshape(-1, 2), there.reshape(-1, 2))
        through, crossed = transmission(
            parts, "odour", lambda p: shapely.intersects(links, p.shape)
        )
        return (through * 0.08**crossed).reshape(here.shape[:2])

    east = openness(centres[:, :-1], centres[:, 1:]) * 4 * 0.1 / cell[0] ** 2
    south = openness(centres[:-1], centres[1:]) * 4 * 0.1 / cell[1] ** 2
    expected = np.zeros((rows, columns))
    for _ in range(600):
        expected[rows // 2, columns // 2] += 3 * 0.1
        across = np.diff(east * np.diff(expected, axis=1), axis=1, prepend=0, append=0)
        down = np.diff(south * np.diff(expected, axis=0), axis=0, prepend=0, append=0)
        expected = (expected + across + down) * math.exp(-0.04 * 1.25 * 0.1)

    experiment = rodent.experiment(document)
    assert_allclose(gas_after(experiment, 600), expected, rtol=1e-3, atol=1e-12)
    sampled = concentration(experiment, centres.reshape(-1, 2), 600)
    assert_allclose(sampled, expected.ravel() / cell.prod(), rtol=1e-3, atol=1e-10)


def leak(walls, doors=()):
    """Return the share that has reached the far quarter, once the gas has mixed on each side."""
    odour = food((10, 30), diffusion=2000, decay=0, events=[{"step": 1, "active": False}])
    amounts = gas_after(build(start=(10, 10), stimuli=[odour], walls=walls, doors=doors), 20)
    return amounts[:, 30:].sum() / amounts.sum()


@pytest.mark.parametrize("thickness", [0.001, 2.5, 7, 30])
def test_a_wall_of_any_thickness_counts_once(thickness):
    assert leak([divider(thickness=thickness)]) == pytest.approx(leak([divider()]), rel=1e-3)


@pytest.mark.parametrize("thickness", [2.5, 7, 20])
@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("stem_end", [(0, 50), (100, 50)])
def test_thick_walls_that_meet_count_once(thickness, reverse, stem_end):
    def junction(thickness):
        walls = [divider(thickness=thickness), wall((50, 50), stem_end, "b", thickness=thickness)]
        return walls[::-1] if reverse else walls

    assert leak(junction(thickness)) == pytest.approx(leak(junction(0.1)), rel=0.02)


@pytest.mark.parametrize(("name", "material"), MATERIALS.items())
def test_a_wall_scales_exchange_by_its_material(name, material):
    odour = food((48, 51), diffusion=5)
    amounts = gas_after(build(stimuli=[odour], walls=[divider(material=name)]), 1)
    assert amounts[20, 20] / amounts[20, 18] == pytest.approx(0.08 * material.odour, rel=1e-5)


def test_open_doorways_and_open_edges_leave_exchange_whole():
    assert leak([divider()], [door((50, 50), 100)]) == leak([divider(height=0)]) == leak([])
    assert leak([divider()], [door((50, 50), open=False)]) == leak([divider()])


@pytest.mark.parametrize("angle", [0, 30, 90])
@pytest.mark.parametrize("offset", [0, 11, 23, 37])
def test_gas_finds_a_doorway_narrower_than_a_cell(angle, offset):
    def at(x, z):
        return turned((x, z), angle, about=(1000, 1000))

    def beyond(is_open):
        corners = [at(700, 700), at(1000, 700), at(1000, 1300), at(700, 1300)]
        sides = enumerate(itertools.pairwise([*corners, corners[0]]))
        experiment = build(
            (2000, 2000),
            walls=[wall(*ends, f"side{number}") for number, ends in sides],
            doors=[door(at(1000, 1000 + offset), 10, wall="side1", open=is_open)],
            stimuli=[food(at(900, 1000), 1000)],
            materials=AIRTIGHT,
        )
        return concentration(experiment, [at(1100, 1000)], 300)[0]

    assert beyond(False) == 0
    assert beyond(True) > 1e-3


@pytest.mark.parametrize("side", [100, 5000])
@pytest.mark.parametrize("seed", range(8))
def test_nothing_is_sampled_beyond_an_airtight_wall(seed, side):
    random = np.random.default_rng(seed)
    top, bottom = random.uniform(0.3, 0.7, 2) * side
    thickness = (0.001, 2, 0.03 * side, 0.1 * side)[seed % 4]
    barrier = wall((top, 0), (bottom, side), thickness=thickness)
    z = np.r_[0.01, side - 0.01, random.uniform(0, side, 2000)]
    face = 0.5 * thickness * math.hypot(1, (bottom - top) / side) + 0.01
    middle, out = top + (bottom - top) * z / side, face + random.exponential(side / 100, len(z))
    odour = food(((top + bottom) / 2 - face, side / 2), 2 * side)
    experiment = build((side, side), (5, 5), walls=[barrier], stimuli=[odour], materials=AIRTIGHT)
    simulation = experiment.start().step(300)
    assert simulation.sense(np.c_[middle + out, z])["odour"].max() == 0
    assert simulation.sense(np.c_[middle - out, z])["odour"].min() > 0


def test_gas_lingers_and_decays_once_the_source_stops():
    odour = food(gas="heavy", decay=0.04, events=[{"step": 100, "active": False}])
    experiment = build(stimuli=[odour])
    early, late = (gas_after(experiment, steps).sum() for steps in (100, 300))
    assert late / early == pytest.approx(math.exp(-0.04 * 0.75 * 20), rel=1e-4)
    row = experiment.run(150).to_dataframe().iloc[-1]
    assert row["odour.exposure"] > 0
    assert not row["odour.active"]


def test_moving_a_door_changes_later_exchange_only():
    gate = door((50, 50), events=[{"step": 200, "open": False}])
    experiment = build(stimuli=[food(decay=0)], walls=[divider()], doors=[gate], materials=AIRTIGHT)
    before, after = (gas_after(experiment, steps)[:, 20:].sum() for steps in (200, 600))
    assert before > 0
    assert after == pytest.approx(before, rel=1e-5)


def test_heavy_gas_reaches_further_and_lasts_longer():
    heavy, light = (build(stimuli=[food(gas=gas)]) for gas in ("heavy", "light"))
    assert gas_after(heavy, 900).sum() > 1.2 * gas_after(light, 900).sum()
    assert concentration(heavy, [(85, 50)], 900) > 1.5 * concentration(light, [(85, 50)], 900)


@pytest.mark.parametrize("radius", [30, 100, 1000])
def test_a_steady_plume_fades_near_its_radius(radius):
    experiment = build((4 * radius, 4 * radius), stimuli=[food((2 * radius, 2 * radius), radius)])
    points = [((2 + share) * radius, 2 * radius) for share in (0.1, 0.5, 1, 1.5)]
    near, halfway, edge, beyond = experiment.sense(points, after_steps=3000)["odour"]
    assert near > 0.5 > halfway > 0.1 > 0.04 > edge > 0.01 > beyond


def test_exposure_saturates_against_the_detection_reference():
    usual, keen = (build(stimuli=[food(detection_reference=scale)]) for scale in (1, 0.25))
    expected = 1 - math.exp(-4 * concentration(usual, [(40, 40)], 300)[0])
    assert keen.sense([(40, 40)], after_steps=300)["odour"] == pytest.approx([expected])


def test_the_plume_does_not_depend_on_dt():
    plumes = [
        concentration(build(stimuli=[food()], dt=dt), [(40, 40), (70, 60)], round(60 / dt))
        for dt in (0.1, 0.005, 0.04, 1)
    ]
    assert_allclose(plumes[1:], [plumes[0]] * 3, rtol=0.03)


def test_uphill_leads_to_the_doorway_not_through_the_wall():
    fields = {"walls": [divider()], "doors": [door((50, 20))], "materials": AIRTIGHT}
    simulation = build(start=(54, 80), stimuli=[food((45, 80), 150)], **fields).start()
    row = simulation.step(600, action=(0, 0)).to_run().to_dataframe().iloc[-1]
    assert row["odour.direction"] == pytest.approx(270, abs=15)
    assert (row["odour.walls_crossed"], row["odour.distance"]) == (1, 9)
