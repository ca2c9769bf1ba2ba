"""Read-outs, against paths worked out by hand and against plain references."""

import json

import numpy as np
import pytest
import shapely

import rodent
from rodent.analysis.summary import flatten_summary
from tests.support.documents import document
from tests.support.tracks import tour, track_of

# Three squares along the top of a 100 cm floor, and a hub from which each is in plain view.
A, B, C, HUB = (10, 10), (50, 10), (90, 10), (50, 80)
SQUARES = [
    {"id": n, "rect": [x - 10, 0, 20, 20]} for n, (x, _) in zip("abc", (A, B, C), strict=True)
]
ARMS = ["a", "b", "c"]


def measuring(regions=SQUARES, arena=None, **readouts):
    exp = rodent.experiment(document((100, 100), HUB, regions=regions, **(arena or {})))
    for name, fields in readouts.items():
        exp.readouts.add(id=name, **fields)
    return exp


def scored(track, **readouts):
    return measuring(**readouts).analyse(track).summary()["readouts"]


def visiting(*places):
    return tour(HUB, *(stop for place in places for stop in (place, HUB)))


def sequence(count, **more):
    return {"type": "sequence", "regions": ARMS, "count": count, **more}


def test_sequences_count_what_a_scorer_would():
    # Triplets: ABC, BCA, CAA, AAB, ABA, BAC.
    found = scored(
        visiting(A, B, C, A, A, B, A, C),
        entries={"type": "entries", "regions": ARMS},
        alternation={"type": "ratio", "of": ["alternations"], "over": ["triplets"]},
        alternations=sequence("alternations"),
        triplets=sequence("triplets"),
        returns=sequence("returns"),
        repeats=sequence("repeats"),
        different=sequence("different"),
        of_two=sequence("different", first=2),
        before_c=sequence("different", regions=["a", "b"], until=["c"]),
    )
    assert found == {
        **{"entries": 8, "alternation": 0.5, "alternations": 3, "triplets": 6, "returns": 1},
        **{"repeats": 5, "different": 3, "of_two": 2, "before_c": 2},
    }


def test_what_never_happens_is_null():
    found = scored(
        visiting(A),
        latency={"type": "latency", "regions": ["c"]},
        choice={"type": "first_choice", "regions": ["b"], "against": ["c"]},
        entries={"type": "entries", "regions": ["c"]},
        share={"type": "ratio", "of": ["entries"], "over": ["entries"]},
    )
    assert found == {"latency": None, "choice": None, "entries": 0, "share": None}


def test_counting_stops_at_the_goal():
    # Straight along z = 10 at 10 cm/s, from x = 0.5: `c` begins at x = 80, so sample 80 is in it.
    track = track_of(np.arange(100) / 10, np.arange(100) + 0.5, 10)
    assert scored(
        track,
        latency={"type": "latency", "regions": ["c"]},
        path={"type": "distance", "until": ["c"]},
        time={"type": "time", "regions": ["b"], "until": ["c"]},
        wrong={"type": "entries", "regions": ["a", "b"], "until": ["c"]},
        crossings={"type": "entries", "regions": ["a", "b"], "count_start": False},
        b_first={"type": "first_choice", "regions": ["b"], "against": ["c"]},
        c_first={"type": "first_choice", "regions": ["c"], "against": ["b"]},
    ) == {
        "latency": 8,
        "path": 80,
        "time": 2,
        "wrong": 2,
        "crossings": 1,
        "b_first": 1,
        "c_first": 0,
    }


def test_a_move_within_a_group_is_no_entry():
    halves = [{"id": "a", "rect": [0, 0, 50, 20]}, {"id": "b", "rect": [50, 0, 50, 20]}]
    exp = measuring(halves, both={"type": "entries", "regions": ["a", "b"]})
    assert exp.analyse(tour(HUB, A, C, A, HUB, C)).summary()["readouts"] == {"both": 2}


@pytest.mark.parametrize("rate", [10, 25, 100])
def test_immobility_does_not_depend_on_the_frame_rate(rate):
    # Still from 2 to 7 s, and for too short a time from 9 to 10 s; else at 10 cm/s.
    time = np.arange(12 * rate + 1) / rate
    x = np.interp(time, [0, 2, 7, 9, 10, 12], [10, 30, 30, 50, 50, 70])
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(time))
    run = measuring(still={"type": "immobility"}).analyse(track_of(time, x, 50 + jitter))
    assert run.summary()["readouts"]["still"] == pytest.approx(5.2, abs=0.21)
    by_bin = run.readouts(bin_s=3)["value"]
    assert by_bin.tolist() == pytest.approx([1, 3, 1, 0], abs=0.21)
    assert by_bin.sum() == pytest.approx(run.summary()["readouts"]["still"])


def test_nearness_to_walls_matches_plain_geometry():
    walls = [
        {"id": "slanted", "start": [20, 30], "end": [70, 60]},
        {"id": "edge", "start": [20, 90], "end": [40, 70], "height": 0},
    ]
    near = {f"within_{cm}": {"type": "near_walls", "within_cm": cm} for cm in (3, 10, 24)}
    run = measuring(arena={"walls": walls}, **near).run(6000)
    points = shapely.points(run.to_dataframe()[["x", "z"]][1:])
    slanted = shapely.LineString([(20, 30), (70, 60)]).buffer(1, cap_style="flat")
    gaps = shapely.distance(points, shapely.box(0, 0, 100, 100).boundary | slanted)
    expected = {name: (gaps <= one["within_cm"]).sum() / 10 for name, one in near.items()}
    assert run.summary()["readouts"] == pytest.approx(expected)
    assert len(set(expected.values())) == 3


def test_an_interval_across_a_bin_edge_is_shared():
    exp = measuring(path={"type": "distance"}, latency={"type": "latency", "regions": ["b"]})
    table = exp.analyse(track_of([0, 1, 4, 5], [25, 35, 50, 75], 10)).readouts(bin_s=2)
    by_name = table.pivot(index="start_s", columns="readout", values="value")
    assert by_name["path"].tolist() == [15, 10, 25]
    assert by_name["latency"].fillna(-1).tolist() == [-1, 2, -1]
    assert table["end_s"].unique().tolist() == [2, 4, 5]


@pytest.mark.parametrize("preset", rodent.templates())
def test_every_way_of_running_gives_the_same_read_outs(preset):
    exp = rodent.experiment(preset)
    exp.simulation.bin_s, steps = 110, 4500
    run, batch = exp.run(steps, seed=5), exp.run_batch(range(1, 20), steps)
    summary = run.summary()
    assert list(summary["readouts"]) == list(summary["definitions"]) == list(exp.readouts) != []
    assert exp.run(steps, seed=5, summary_only=True).summary() == summary
    stepped = exp.start(seed=5).step(7)
    assert stepped.summary()["steps"] == 7
    assert stepped.copy().step(steps - 7).summary() == summary
    row, own = batch.to_dataframe().iloc[4], flatten_summary(summary)
    np.testing.assert_array_equal(row[list(own)].astype(float), np.array([*own.values()], float))

    # Other bins come from the rows, by the way that a real track takes.
    exp.simulation.bin_s = None
    assert exp.run(steps, seed=5).readouts(bin_s=110).equals(run.readouts(bin_s=110))


def test_read_outs_agree_with_the_regions_and_bins_add_up():
    run = rodent.experiment("open_field").run()
    found, centre = run.summary()["readouts"], run.summary()["regions"]["centre"]
    assert found["distance_cm"] == pytest.approx(run.summary()["distance_cm"])
    assert found["centre_time_s"] == centre["time_s"] > 0
    assert found["centre_entries"] == centre["entries"]
    assert found["centre_latency_s"] == centre["first_entry_s"]
    sums = run.readouts(bin_s=7.35).groupby("readout")["value"].sum()
    for name in ("distance_cm", "centre_time_s", "centre_entries", "near_walls_s", "immobile_s"):
        assert sums[name] == pytest.approx(found[name], abs=1e-9)


def test_a_model_is_scored_too():
    exp = measuring(path={"type": "distance"})
    summary = exp.run(9000, model=lambda observation: (0.1, 0.2), summary_only=True).summary()
    assert summary["readouts"]["path"] == pytest.approx(summary["distance_cm"])
    assert summary["distance_cm"] > 5000


def test_a_run_that_is_ended_has_no_later_bins():
    exp = measuring(time={"type": "time"})
    exp.triggers.add(id="found", region="a", actions=[{"type": "end"}])
    exp.simulation.bin_s = 20
    batch = exp.run_batch(range(12), 3000)
    durations, table = batch.to_dataframe()["duration_s"], batch.readouts(bin_s=20)
    assert durations.nunique() > 5
    assert table.groupby("seed")["value"].sum().tolist() == pytest.approx(durations.tolist())
    assert table["value"].isna().equals(table["start_s"] == table["end_s"])
    summary = exp.run(3000, seed=int(durations.idxmin())).summary()
    assert summary["bins"][-1]["end_s"] == summary["duration_s"] < 280


def test_every_output_states_its_definitions(tmp_path, command):
    exp = rodent.experiment("open_field")
    wanted = "Seconds with the animal's centre within 10 cm of a wall."
    batch = exp.run_batch([1, 2], 100)
    for table in (exp.run(100).readouts(), batch.readouts(), batch.readouts(bin_s=5)):
        assert set(table[table["readout"] == "near_walls_s"]["definition"]) == {wanted}
    batch.export(tmp_path / "batch.csv")
    about = json.loads((tmp_path / "batch.meta.json").read_text())
    assert about["provenance"]["definitions"]["near_walls_s"] == wanted
    for arguments in (["run", "--bin-s", 5], ["batch", "--runs", 3]):
        assert wanted in command(*arguments, "open_field", "--steps", 100).out


def test_faults_are_named():
    exp = measuring(
        time={"type": "time", "regions": ["aa"]},
        share={"type": "ratio", "of": ["tme"], "over": ["time"]},
    )
    found = {(d.code, d.pointer) for d in exp.validate().diagnostics}
    assert found == {("unknown-reference", f"/readouts/{p}/0") for p in ("0/regions", "1/of")}
    exp.repair(unsafe=True)
    assert exp.validate().ok
    exp.readouts["share"].of = ["share"]
    assert [d.code for d in exp.validate().diagnostics] == ["ratio-of-ratios"]
    with pytest.raises(rodent.RodentError, match="Use longer bins"):
        rodent.experiment("open_field").run().readouts(bin_s=0.1)
    with pytest.raises(rodent.RodentError, match="declares no read-outs"):
        measuring().run(5).readouts()
