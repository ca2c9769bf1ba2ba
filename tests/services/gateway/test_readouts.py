"""Read-outs of hosted runs and batches, against those of the library."""

import pandas as pd
import pytest

import rodent
from rodent.analysis.run import run_as_parquet
from tests.support.documents import action, trigger
from tests.support.team import Team, ok, refusal
from tests.support.tracks import track_upload

READOUTS = [
    {"id": "east_s", "label": "In the east", "type": "time", "regions": ["east"]},
    {"id": "all_s", "type": "time"},
    {"id": "share", "type": "ratio", "of": ["east_s"], "over": ["all_s"]},
    {"id": "wait", "type": "latency", "regions": ["east"]},
    {"id": "walls", "type": "near_walls"},
]
OVER = 422, "over-limit"


@pytest.fixture(scope="module")
def team(deployment):
    """Its runs end soon after the rat goes east, so that they have different numbers of bins."""
    team = Team(deployment)
    ending = trigger("over", "east", action("end", delay_s=5))
    clock = team.document["simulation"] | {"bin_s": 25}
    made = team.edited(readouts=READOUTS, triggers=[ending], simulation=clock)
    team.document = ok(team.save(made))["document"]
    return team


@pytest.fixture(scope="module")
def hosted(team):
    with rodent.login(team.deployment.url, token=team.lead.token) as client:
        yield client.project(team.id).experiment(team.experiment_id)


def test_a_batch_in_several_jobs_equals_the_local_one(team, hosted, tmp_path):
    job = hosted.submit_batch(seeds=range(300), steps=1200)
    found, local = job.wait(), rodent.experiment(team.document).run_batch(range(300), steps=1200)
    assert local.to_dataframe()["steps"].nunique() > 10
    pd.testing.assert_frame_equal(found.to_dataframe(), local.to_dataframe(), check_exact=True)
    for bin_s in (None, 25):
        tables = found.readouts(bin_s=bin_s), local.readouts(bin_s=bin_s)
        pd.testing.assert_frame_equal(*tables, check_exact=True)
    with pytest.raises(rodent.RodentError, match=r"bins of 25 s.*Set simulation\.bin_s to 10"):
        found.readouts(bin_s=10)
    path = f"/batches/{job.id}"
    csv = team.http.get(f"{path}/results", params={"format": "csv"}).content
    assert csv == local.export(tmp_path / "local.csv").read_bytes()
    told = ok(team.http.get(f"{path}/results"))["provenance"]["definitions"]
    listed = ok(team.http.get(f"{path}/readouts"))
    assert told == {one["id"]: one["definition"] for one in listed} == local.definitions
    assert found.definitions == told
    assert [one["unit"] for one in listed] == ["s", "s", "", "s", "s"]
    measure = "readout.east_s.from_100s"
    assert measure in ok(team.http.get(f"{path}/measures"))
    (spread,) = ok(team.http.get(f"{path}/distribution", params={"measure": measure}))["variants"]
    assert spread["mean"] == pytest.approx(local.to_dataframe()[measure].mean())


def test_each_variant_has_its_own_read_outs_and_definitions(team, hosted):
    variants = {"control": {}, "close": {"readouts.walls.within_cm": 4}, "bare": {"readouts": []}}
    job = hosted.submit_batch(seeds=[1, 2], steps=300, variants=variants)
    batch, local = job.wait(), rodent.experiment(team.document)
    local.readouts["walls"].within_cm = 4
    table = batch.readouts(bin_s=25)
    assert list(table["variant"].unique()) == ["control", "close"]
    pd.testing.assert_frame_equal(
        table[table["variant"] == "close"].drop(columns="variant").reset_index(drop=True),
        local.run_batch([1, 2], steps=300).readouts(bin_s=25),
    )
    own = batch.provenance["variant_definitions"]
    assert (list(own), "within 4 cm" in own["close"]["walls"]) == (["close", "bare"], True)
    listed = ok(team.http.get(f"/batches/{job.id}/readouts"))
    assert [(one["id"], one["variants"]) for one in listed[-3:]] == [
        ("wait", ["control", "close"]),
        ("walls", ["control"]),
        ("walls", ["close"]),
    ]
    opened = ok(team.http.get(f"/runs/{job.run(2, 'close').id}/readouts"))
    assert opened["readouts"][-1]["definition"] == own["close"]["walls"]


def test_a_run_has_its_read_outs_whole_and_by_bin(team):
    made = team.submit("runs", seed=3, steps=600)
    found = ok(team.http.get(f"/runs/{made['id']}/readouts"))
    summary = rodent.experiment(team.document).run(seed=3, steps=600).summary()
    assert {one["id"]: one["value"] for one in found["readouts"]} == summary["readouts"]
    assert {one["id"]: one["definition"] for one in found["readouts"]} == summary["definitions"]
    assert summary["bins"][1:]
    assert summary["bins"] == [
        span | {"readouts": {one["id"]: one["by_bin"][number] for one in found["readouts"]}}
        for number, span in enumerate(found["bins"])
    ]


def test_a_track_has_them_too(team):
    made = ok(team.http.post(f"{team.experiment}/tracks", **track_upload()))
    found = ok(team.http.get(f"/runs/{made['id']}/readouts"))
    seen = found["readouts"][1]  # it lasts 10 s, and goes unseen for 2
    assert (seen["value"], seen["by_bin"]) == (8, [8])
    assert found["bins"] == [{"start_s": 0, "end_s": 10}]


def test_an_upload_cannot_word_its_own_definitions(team):
    run = team.local_run()
    run._summary |= {"definitions": {"east_s": "Whatever I say"}, "bins": []}
    made = ok(team.http.post(f"{team.experiment}/runs/uploads", content=run_as_parquet(run)))
    first = ok(team.http.get(f"/runs/{made['id']}/readouts"))["readouts"][0]
    assert (first["definition"], first["by_bin"]) == (
        "Seconds with the animal's centre in east.",
        [None],
    )


@pytest.mark.parametrize(
    ("kind", "asked", "words"),
    [
        ("runs", {"steps": 500_001}, "2,001 time bins"),
        ("runs", {"steps": 250_000}, "5,005 values"),
        ("batches", {"seeds": [1], "steps": 250_000}, "5,005 values"),
        ("batches", {"seeds": {"count": 6_000}, "steps": 240_000}, "runs, not 6,000"),
        (
            "batches",
            {"seeds": [1], "steps": 150_000, "variants": {"a": {}, "b": {"simulation.bin_s": 24}}},
            "6,130 values",
        ),
    ],
)
def test_time_bins_count_toward_the_limits(team, kind, asked, words):
    reply = team.http.post(f"{team.experiment}/{kind}", json=asked)
    assert (refusal(reply), words in reply.json()["detail"]) == (OVER, True)


def test_a_draft_gets_the_definitions_of_its_sound_read_outs(team):
    lost = {"id": "lost", "type": "entries", "regions": ["nowhere"]}
    found = ok(team.http.post("/inspect", json=team.edited(readouts=[READOUTS[1], lost])))
    assert (found["document"], found["definitions"]) == (None, {"all_s": "Seconds observed."})
