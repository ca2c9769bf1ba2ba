"""The summary against a plain count over the rows, and when events take effect."""

import numpy as np
import pytest
import shapely
from pytest import approx  # noqa: PT013
from shapely import affinity

import rodent
from tests.support.arenas import SOURCE_KINDS, random_document
from tests.support.documents import build, case, divider, door, source
from tests.support.shapes import floor_of

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")


def shape_of(region):
    if "circle" in region:
        return shapely.Point(region["circle"][:2]).buffer(region["circle"][2], quad_segs=512)
    if "polygon" in region:
        return shapely.Polygon(region["polygon"])
    x, z, width, depth = region["rect"]
    return affinity.rotate(shapely.box(x, z, x + width, z + depth), region["rotation"])


def territories(arena):
    left = floor_of(arena)
    for region in sorted(arena["regions"], key=lambda region: shape_of(region).area):
        yield region["id"], left & shape_of(region)
        left -= shape_of(region)
    yield "unassigned", left


def count_entries(gaps, margin):
    entries, away = 0, True
    for gap in gaps:
        entries += away and gap == 0
        away = gap > margin or (away and gap > 0)
    return entries


@pytest.mark.parametrize("seed", range(9))
def test_regions_agree_with_the_rows(seed):
    margin = (0, 1, 6)[seed // 3]
    settings = {"entry_margin": margin}
    document = random_document(seed, walls=2, doors=2, regions=14, simulation=settings)
    run = rodent.experiment(document).run(4000)
    rows, summary = run.to_dataframe(), run.summary()
    moved = np.hypot(rows.x.diff(), rows.z.diff()).fillna(0)
    assert rows.moved.to_numpy() == approx(moved.to_numpy())
    assert (summary["steps"], summary["duration_s"]) == (4000, 400)
    assert summary["distance_cm"] == approx(moved.sum())
    assert summary["mean_speed_cm_s"] == approx(moved.sum() / 400)
    for measure in ("steps", "distance_cm"):
        assert sum(each[measure] for each in summary["regions"].values()) == approx(
            summary[measure]
        )

    points = shapely.points(rows[["x", "z"]])
    for name, territory in territories(document["arena"]):
        gaps = np.nan_to_num(shapely.distance(territory, points), nan=np.inf)
        inside = gaps == 0
        assert ((rows.region == name) == inside).all()
        assert summary["regions"][name] == {
            "steps": inside[1:].sum(),
            "time_s": approx(inside[1:].sum() * 0.1),
            "distance_cm": approx(moved[inside].sum()),
            "entries": count_entries(gaps, margin),
            "first_entry_s": rows.time[inside].min() if inside.any() else None,
        }, name


@pytest.mark.parametrize(("seed", "threshold"), [(0, 0.01), (1, 0.01), (2, 0), (3, 0.1)])
def test_stimuli_agree_with_the_rows(seed, threshold):
    settings = {"exposure_threshold": threshold}
    document = random_document(
        seed, sources=SOURCE_KINDS, events=2000, simulation=settings, dt=0.05
    )
    run = rodent.experiment(document).run(3000)
    rows, summary = run.to_dataframe()[1:], run.summary()
    for name, measures in summary["stimuli"].items():
        exposure = rows[f"{name}.exposure"]
        exposed = rows.step[exposure > threshold]
        assert measures == {
            "first_exposure_step": exposed.min() if len(exposed) else None,
            "steps_exposed": len(exposed),
            "mean_exposure": approx(exposure.mean()),
            "max_exposure": exposure.max(),
            "exposure_auc": approx(exposure.sum() * 0.05),
        }
    names = [each["id"] for each in document["stimuli"]]
    assert summary["response"] == {
        "affected_steps": (rows.response_magnitude > threshold).sum(),
        "mean_magnitude": approx(rows.response_magnitude.mean()),
        "max_magnitude": rows.response_magnitude.max(),
        "cumulative_magnitude": approx(rows.response_magnitude.sum()),
        "dominant_counts": {name: (rows.dominant_source == name).sum() for name in names},
    }


@pytest.mark.parametrize(("beyond", "entries"), [(0.9, 1), (1.1, 2)])
@pytest.mark.parametrize(
    "other", [{"rect": [50, 0, 50, 100]}, {"circle": [60, 50, 10]}], ids=["beside", "nested"]
)
def test_a_return_is_an_entry_only_from_beyond_the_margin(other, beyond, entries):
    regions = [{"id": "home", "rect": [0, 0, 100, 100]}, {"id": "other", **other}]
    experiment = build(start=(48, 50), dt=1, rat={"max_speed": 10}, regions=regions)
    there = (2 + beyond) / 10
    summary = experiment.start().step(2, action=[(0, there), (1, there)]).summary()["regions"]
    assert (summary["home"]["entries"], summary["home"]["first_entry_s"]) == (entries, 0)
    assert (summary["other"]["entries"], summary["other"]["first_entry_s"]) == (1, 1)


def test_what_never_happened_is_null():
    regions = [{"id": "far", "circle": [90, 90, 5]}]
    summary = build(regions=regions, stimuli=[source("sound", (90, 90), 5)]).run(3).summary()
    assert summary["regions"]["far"]["first_entry_s"] is None
    assert summary["stimuli"]["sound"]["first_exposure_step"] is None


def test_a_row_is_recorded_before_the_events_of_its_step():
    events = [{"step": 0, "active": False}, {"step": 2, "active": True}]
    gate = door((50, 50), events=[{"step": 4, "open": False}])
    speaker = source("sound", (80, 50), events=events)
    experiment = build(stimuli=[speaker], walls=[divider()], doors=[gate])
    rows = experiment.start().step(6, action=(0, 0)).to_run().to_dataframe()
    assert rows["sound.exposure"].tolist() == approx([0.4, 0, 0, 0.4, 0.4, 0.08, 0.08])
    assert rows["sound.active"].tolist() == [True, False, False, True, True, True, True]


@pytest.mark.parametrize(("opens_at", "x"), [(5, 50), (6, 46.5)])
def test_an_event_comes_before_the_next_step(opens_at, x):
    gate = door((50, 50), open=False, events=[{"step": opens_at, "open": True}])
    simulation = build(walls=[divider()], doors=[gate]).start().step(6, action=(0, 1))
    assert simulation.position == approx((x, 50), abs=1e-5)


def test_events_count_in_order_of_step_and_an_intervention_comes_last():
    events = [
        {"step": 3, "active": True},
        {"step": 1, "active": False},
        {"step": 5, "active": True},
    ]
    experiment = build(stimuli=[source("sound", (80, 50), events=events)])
    rows = experiment.run(6, changes={5: {"stimuli": {"sound": False}}}).to_dataframe()
    assert rows["sound.active"].tolist() == [True, True, False, False, True, True, False]


def test_events_are_listed_in_order_with_their_times():
    events = rodent.experiment(case("two_rooms")).run().events
    assert [(event["step"], event["time"], event["id"]) for event in events] == [
        (100, 10, "saline"),
        (600, 60, "tone"),
        (900, 90, "tone"),
        (2400, 240, "gate"),
    ]
