import pytest

import rodent


def small_study(**fields):
    """One minute in the open field, which leaves many latencies censored."""
    exp = rodent.experiment("open_field")
    exp.steps = 600
    exp.treatment.effect = {"factors": {"run_speed": 0.7}}
    return {
        "experiment": exp.to_dict(),
        "groups": [
            {"name": "control"},
            {"name": "treated", "animals": 9, "overrides": {"treatment.condition": "medicine"}},
        ],
        "readouts": ["distance_cm", "centre_latency_s", "near_walls_share"],
        "power": {"sizes": [4, 8, 12], "replicates": 200, "pool": 300},
    } | fields


@pytest.fixture
def design():
    return small_study()


@pytest.fixture(scope="session")
def result():
    return rodent.study(small_study()).run()
