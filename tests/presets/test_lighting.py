"""Each preset is lit as its apparatus is, wherever the rat goes."""

import pytest

import rodent


def lux_by_region(preset):
    experiment = rodent.experiment(preset)
    experiment.controller.profile = "explorer"
    rows = experiment.run(50_000).to_dataframe()
    lights = [source for source in experiment.stimuli.values() if source.type == "light"]
    lux = sum(rows[f"{light.id}.exposure"] * light.response_reference for light in lights)
    return lux.groupby(rows.region).agg(["min", "max"])


def test_the_mcsf_is_bright_on_the_bridge_dark_in_the_corner_and_dim_elsewhere():
    lux = lux_by_region("mcsf")
    assert lux.loc["bridge"].between(540, 660).all()
    assert lux.loc["dark_room", "max"] < 0.5
    assert lux.drop(["bridge", "bridge_entrance"])["max"].max() < 30


@pytest.mark.parametrize(
    ("preset", "region", "least", "most"),
    [
        ("light_dark_box", "light", 65, 330),
        ("light_dark_box", "dark", 0, 0),
        ("elevated_plus_maze", "open_west", 10, 25),
        ("elevated_plus_maze", "closed_north", 10, 25),
        ("t_maze", "left_arm", 20, 30),
        ("t_maze", "right_arm", 20, 30),
    ],
)
def test_a_region_has_no_shadow_or_glare(preset, region, least, most):
    assert lux_by_region(preset).loc[region].between(least, most).all()
