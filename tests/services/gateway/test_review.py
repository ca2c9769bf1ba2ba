"""What a viewer reads of a recording, held against the same run in Python."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import rodent
from rodent.analysis.run import run_as_parquet
from rodent.analysis.summary import flatten_summary
from tests.support.protocols import allow_being_sent_on, busy
from tests.support.team import Team, ok, refusal


def uploaded(team, content):
    made = ok(team.http.post(f"{team.experiment}/runs/uploads", content=content))
    return f"/runs/{made['id']}"


@pytest.mark.parametrize(
    ("edits", "steps"),
    [({}, 700), ({"stimuli": []}, 50), ({}, 0), (busy(ends=True), 700)],
    ids=["usual", "no sources", "no steps", "linked, and ended"],
)
@allow_being_sent_on
def test_the_review_and_the_track_equal_the_run(edits, steps, team):
    ok(team.save(document := team.edited(**edits)))
    run = rodent.experiment(document).start().step(steps).to_run()
    path, rows = uploaded(team, run_as_parquet(run)), run.to_dataframe()

    review = ok(team.http.get(f"{path}/review"))
    assert review["measures"] == flatten_summary(run.summary())
    assert review["events"] == run.events
    assert review["provenance"] | {"document": review["document"]} == run.provenance
    arenas = rows.get("arena", pd.Series("main", rows.index))[1:]
    spent = {arena: np.sum(grid["seconds"]) for arena, grid in review["occupancy"].items()}
    assert spent == pytest.approx({"main": 0} | dict(arenas.value_counts() / 10))
    assert ok(team.http.get(path))["steps"] == len(arenas)

    track = pa.ipc.open_stream(team.http.get(f"{path}/track").raise_for_status().content).read_all()
    exposures = [f"{source['id']}.exposure" for source in document["stimuli"]]
    numbers, names = ["x", "z", "elevation", "heading", *exposures], ["region", "dominant_source"]
    names += ["arena"] * ("arenas" in edits)
    assert track.column_names == numbers + names
    for name in numbers:
        np.testing.assert_array_equal(track[name], rows[name].astype("float32"))
    for name in names:
        assert track[name].to_pylist() == [v if isinstance(v, str) else None for v in rows[name]]


def test_occupancy_has_a_row_for_each_z(team):
    document = {"name": "Long", "arena": {"width": 100, "depth": 40}, "rat": {"start": [81, 11]}}
    ok(team.save(document))
    run = team.submit("runs", steps=1)
    occupancy = ok(team.http.get(f"/runs/{run['id']}/review"))["occupancy"]["main"]
    seconds = np.array(occupancy["seconds"])
    assert (seconds.shape, occupancy["cell_cm"]) == ((20, 50), 2)
    end = rodent.experiment(document).run(1, seed=run["seed"]).to_dataframe().iloc[-1]
    assert np.argwhere(seconds).tolist() == [[end.z // 2, end.x // 2]]


def test_a_csv_loads_with_its_header_under_the_names_they_are_served_by(team, tmp_path):
    for part in ("recording?format=csv", "recording/header"):
        reply = team.http.get(f"/runs/{team.run_id}/{part}").raise_for_status()
        (tmp_path / reply.headers["content-disposition"].split('"')[1]).write_bytes(reply.content)
    loaded, local = rodent.load_run(tmp_path / f"run-{team.run_id}.csv"), team.local_run()
    assert (loaded.digest(), loaded.provenance) == (local.digest(), local.provenance)


def test_two_runs_differ_in_their_documents_and_interventions(team):
    def found(other):
        return ok(team.http.get(f"/runs/{first}/differences", params={"other": other["id"]}))

    first = team.submit("runs", steps=40)["id"]
    assert found(team.submit("runs", steps=40, seed=8)) == []
    dim = team.edited()
    dim["stimuli"][0]["intensity"] = 30
    ok(team.save(dim))
    second = team.submit("runs", steps=40, changes={"30": {"doors": {"gate": False}}})
    assert {one["path"]: (one["before"], one["after"]) for one in found(second)} == {
        "changes.30": (None, [{"doors": {"gate": False}}]),
        "document.stimuli.lamp.intensity": (600, 30),
    }


def test_a_run_is_not_compared_with_one_that_the_caller_cannot_read(team, deployment):
    theirs = {"other": Team(deployment).run_id}
    reply = team.http.get(f"/runs/{team.run_id}/differences", params=theirs)
    assert refusal(reply) == (404, "not-found")


@pytest.mark.parametrize(
    "edit",
    [
        lambda header: header["summary"].pop("response"),
        lambda header: header["summary"].update(steps="many"),
        lambda header: header["events"].append({"type": "door"}),
        lambda header: header["events"].append(
            {"step": 1, "time": 0.1, "type": "storm", "id": None, "origin": "schedule"}
        ),
    ],
    ids=["no response", "text for a number", "an event without a step", "no such event"],
)
def test_an_upload_with_an_edited_summary_or_events_is_refused(edit, team):
    table = parquet.read_table(io.BytesIO(run_as_parquet(team.local_run())))
    edit(header := json.loads(table.schema.metadata[b"rodent-run"]))
    table = table.replace_schema_metadata({"rodent-run": json.dumps(header)})
    parquet.write_table(table, content := io.BytesIO())
    reply = team.http.post(f"{team.experiment}/runs/uploads", content=content.getvalue())
    assert refusal(reply) == (422, "invalid-request")
    assert "summary or events" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("arenas", "why"),
    [(None, "not matching"), (["attic"] * 11, "document's arenas"), ([None] * 11, "empty cells")],
)
def test_an_upload_whose_rows_are_not_in_its_arenas_is_refused(arenas, why, team):
    experiment = rodent.experiment("home_cage_open_field")
    ok(team.save(experiment.to_dict()))
    table = parquet.read_table(io.BytesIO(run_as_parquet(experiment.run(10))))
    place, column = table.column_names.index("arena"), table.field("arena")
    table = table.remove_column(place)
    if arenas:
        table = table.add_column(place, column, pa.array(arenas, column.type))
    parquet.write_table(table, content := io.BytesIO())
    reply = team.http.post(f"{team.experiment}/runs/uploads", content=content.getvalue())
    assert refusal(reply) == (422, "invalid-request")
    assert why in reply.json()["detail"]
