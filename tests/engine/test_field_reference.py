"""The engine's tables of light and sound, against a slow reference on random arenas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rodent
from tests.support.arenas import SOURCE_KINDS, free_points, random_document
from tests.support.fields import reference_field
from tests.support.shapes import open_doors

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

RAYS = SOURCE_KINDS[:-1]
REACTIONS = {"light": (-0.45 * 0.55, 0.10), "odour": (0.55 * 0.55, 0.05), "sound": (-0.1575, 0.15)}


def direction_of(degrees):
    return np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]


@pytest.mark.parametrize("seed", range(18))
def test_exposure_anywhere_as_doors_and_sources_move(seed):
    walls, doors = [(2, 2), (8, 6), (12, 40)][seed // 6]
    document = random_document(seed, walls=walls, doors=doors, sources=RAYS)
    arena, random = document["arena"], np.random.default_rng([seed, 1])
    points, simulation = free_points(random, arena, 800), rodent.experiment(document).start()
    opened = open_doors(arena)
    for _ in range(2):
        exposures = simulation.sense(points)
        for source in document["stimuli"]:
            expected = reference_field(document, source, points, opened)["exposure"]
            assert_allclose(exposures[source["id"]], expected, atol=1e-9, err_msg=source["id"])
        doors = {name: bool(random.integers(2)) for name in simulation.doors}
        opened = {name for name, is_open in doors.items() if is_open}
        lamp = document["stimuli"][1]
        lamp["position"] = free_points(random, arena, 1)[0].tolist()
        simulation.change(doors=doors, stimuli={lamp["id"]: {"position": lamp["position"]}})


@pytest.mark.parametrize("seed", range(20, 28))
def test_recorded_columns(seed):
    document = random_document(seed, sources=SOURCE_KINDS, controller={"profile": "explorer"})
    rows = rodent.experiment(document).run(3000).to_dataframe()[::5]
    response, haste, sizes = 0, 1, {}
    for source in document["stimuli"]:
        name, (steering, speed_change) = source["id"], REACTIONS[source["type"]]
        exposure, toward = rows[f"{name}.exposure"], direction_of(rows[f"{name}.direction"])
        if source["type"] != "odour":
            expected = reference_field(document, source, rows[["x", "z"]].to_numpy())
            assert_allclose(toward, expected.pop("toward"), atol=1e-8, err_msg=name)
            for column, values in expected.items():
                assert_allclose(rows[f"{name}.{column}"], values, atol=1e-9, err_msg=column)
        assert_allclose(rows[f"{name}.contribution"], exposure * steering)
        # Odour with no slope has no direction, which a row shows as 0.
        toward[(rows[f"{name}.direction"] == 0) & (source["type"] == "odour")] = np.nan
        response = response + toward * steering * exposure.to_numpy()[:, None]
        haste, sizes[name] = haste + exposure * speed_change, abs(exposure * steering)

    recorded = direction_of(rows.response_direction) * rows[["response_magnitude"]].to_numpy()
    known = ~np.isnan(response[:, 0])
    assert known.mean() > 0.5
    assert_allclose(recorded[known], response[known], atol=1e-8)
    assert_allclose(rows.speed_multiplier, haste)
    strongest = np.array(["", *sizes])[np.argmax([0 * haste, *sizes.values()], axis=0)]
    assert rows.dominant_source.fillna("").tolist() == strongest.tolist()
