"""Tracking files over REST. The walk is 50 cm in 10 s along z = 25, unseen from 4 s to 6 s."""

import io
import json
import pickle
import signal
import time
from functools import partial

import h5py
import numpy as np
import psycopg
import pyarrow as pa
import pytest

import rodent
from rodent.analysis.run import run_as_parquet, run_from_parquet
from rodent_gateway.tracks.isolation import isolated
from rodent_service.problems import Problem
from tests.support.team import Team, ok, refusal
from tests.support.tracks import track_upload, walk_as_deeplabcut

INVALID = (422, "invalid-request")


@pytest.fixture(scope="module")
def lab(deployment):
    return Team(deployment)


def imported(team, *content, params=None, headers=None, **options):
    form = track_upload(*content, **options)
    return team.http.post(f"{team.experiment}/tracks", params=params, headers=headers, **form)


def preview(team, **options):
    return ok(team.http.post(f"{team.experiment}/tracks/preview", **track_upload(**options)))


@pytest.fixture(scope="module")
def real(lab):
    return ok(imported(lab))


def test_a_file_becomes_a_real_run_like_the_librarys_own(lab, real, tmp_path):
    facts = "origin", "state", "simulated", "seed", "track_file", "steps", "warnings"
    assert [real[name] for name in facts] == ["track", "done", False, None, "rat7.csv", 100, []]
    assert real["summary"]["distance_cm"] == pytest.approx(40)
    (file := tmp_path / "rat7.csv").write_bytes(walk_as_deeplabcut())
    track = rodent.read_track(file, fps=10, cm_per_pixel=0.25)
    local = rodent.experiment(lab.document).analyse(track)
    stored = run_from_parquet(lab.http.get(f"/runs/{real['id']}/recording").content)
    assert (stored.digest(), stored.provenance) == (local.digest(), local.provenance)
    listed = {run["id"]: run for run in ok(lab.http.get(f"{lab.project}/runs"))["items"]}
    assert listed[real["id"]].items() <= real.items()
    trail = [entry["details"] for entry in ok(lab.http.get(f"{lab.project}/audit"))["items"]]
    assert (real["id"], "track") in [(told.get("id"), told.get("origin")) for told in trail]


def test_viewers_get_its_times_and_gaps(lab, real):
    rows = pa.ipc.open_stream(lab.http.get(f"/runs/{real['id']}/track").content).read_all()
    assert rows["time"].to_pylist() == pytest.approx(np.arange(101) / 10)
    assert np.flatnonzero(rows["tracked"].to_numpy() == 0).tolist() == list(range(41, 60))
    review = ok(lab.http.get(f"/runs/{real['id']}/review"))
    assert np.sum(review["occupancy"]["main"]["seconds"]) == pytest.approx(8)
    found = ok(lab.http.get(f"/runs/{real['id']}/differences", params={"other": lab.run_id}))
    assert {"path": "simulated", "before": False, "after": True} in found


def test_a_preview_goes_as_far_as_its_options_allow(team):
    bare = preview(team, fps=None, cm_per_pixel=None)
    assert bare["contents"]["body_parts"] == ["centre", "nose"]
    assert (len(bare["points"]), bare["points"][-1], bare["aligned"]) == (82, [240, 100], None)
    assert "no frame rate" in bare["problem"]

    whole = preview(team, body_part="nose")
    ends = [[stroke[0], stroke[-1]] for stroke in whole["aligned"]["strokes"]]
    assert ends == [[[10, 27.5], [30, 27.5]], [[40, 27.5], [60, 27.5]]]
    assert whole["aligned"]["record"]["coverage"]["missing"] == pytest.approx(19 / 101)
    assert (whole["aligned"]["distance_cm"], whole["problem"]) == (40, None)

    corners = [[40, 0], [240, 0], [240, 200], [40, 200]]
    (stroke,) = preview(team, cm_per_pixel=None, corners=corners, max_gap_s=3)["aligned"]["strokes"]
    assert np.allclose(stroke, [(x, 50) for x in range(101)])

    too_large = preview(team, cm_per_pixel=1)
    assert too_large["aligned"]["strokes"][-1][-1] == [240, 100]
    assert too_large["problem"] == imported(team, cm_per_pixel=1).json()["detail"]
    assert ok(team.http.get(f"{team.experiment}/runs"))["items"] == []


def test_a_previewed_file_is_held_for_its_sender_alone(team):
    options = track_upload()["data"]["options"]
    form = {"held": (None, preview(team)["sha256"]), "options": (None, options)}
    reply = team.add("researcher").http.post(f"{team.experiment}/tracks", files=form)
    assert refusal(reply) == (409, "not-held")
    assert ok(team.http.post(f"{team.experiment}/tracks", files=form))["track_file"] == "rat7.csv"


def test_a_repeat_makes_one_run_and_warnings_are_passed_on(team):
    table, key = b"time,x,y\n0,10,10\n1,20,10\n", {"Idempotency-Key": "rat7"}
    first, again = (ok(imported(team, table, headers=key)) for _ in range(2))
    assert first == again
    assert "fps is not used" in first["warnings"][0]
    assert refusal(imported(team, table, headers=key, fps=5)) == (422, "idempotency-key-reused")


def test_a_simulated_run_stays_marked_as_one(team):
    run = ok(imported(team, run_as_parquet(team.local_run()), fps=None, cm_per_pixel=None))
    assert (run["simulated"], run["seed"]) == (True, None)


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (track_upload(pickle.dumps([1, 2])), "never loaded"),
        (track_upload(b""), "Cannot read 'rat7.csv'"),
        (track_upload(b"\x89HDF\r\n\x1a\n" + bytes(900)), "damaged"),
        (track_upload(fps=None), "no frame rate"),
        (track_upload(body_part="noze"), "Did you mean 'nose'"),
        (track_upload(unit="cm"), "both set the scale"),
        (track_upload(fps=0.1, rate_hz=1000), "holds 714,286"),
        (track_upload() | {"params": {"arena": "attic"}}, "no arena named"),
        (track_upload() | {"data": {"options": "fps=30"}}, "not JSON"),
        (track_upload() | {"data": {"fps": "30"}}, "Send a form"),
        ({"content": walk_as_deeplabcut()}, "Send a form"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_imported_is_refused_in_words(lab, sent, words):
    reply = lab.http.post(f"{lab.experiment}/tracks", **sent)
    assert refusal(reply) == INVALID
    assert words in reply.json()["detail"]


def test_size_and_storage_are_limited(team, second_gateway):
    assert refusal(imported(team, bytes(201_000_000))) == (413, "too-large")
    full = second_gateway(quota_storage_bytes=1).http(team.lead.token)
    reply = full.post(f"{team.experiment}/tracks", **track_upload())
    assert refusal(reply) == (403, "quota-exceeded")


def test_a_crash_a_hang_or_a_hunger_for_memory_ends_only_its_own_process():
    with pytest.raises(rodent.RodentError, match="crashed"):
        isolated(partial(signal.raise_signal, signal.SIGKILL))
    with pytest.raises(Problem, match=r"took over 0\.2 s"):
        isolated(partial(time.sleep, 60), seconds=0.2)
    with pytest.raises(Problem, match="3 GB of memory"):
        isolated(partial(bytes, 4_000_000_000))
    assert isolated(partial(bytes, 3)) == (b"\0\0\0", [])


def test_the_database_lets_no_queued_run_be_called_real(lab):
    query = """insert into runs
        (project_id, experiment_id, version, origin, seed, steps, changes, start, simulated)
        values (%s, %s, 1, 'queued', 1, 5, '{}', 'experiment', false)"""
    with pytest.raises(psycopg.errors.CheckViolation), lab.lead.sql() as db:
        db.execute(query, [lab.id, lab.experiment_id])


def test_nwb_asks_for_a_real_animals_details(lab, real):
    def subject_in(reply):
        assert reply.is_success, reply.text
        with h5py.File(io.BytesIO(reply.content)) as file:
            return file["general/subject/subject_id"][()].decode()

    assert "simulated" in subject_in(lab.http.get(f"/runs/{lab.run_id}/recording?format=nwb"))
    path = f"/runs/{real['id']}/recording"
    assert "Post `subject`" in lab.http.get(f"{path}?format=nwb").json()["detail"]
    subject = {"subject_id": "rat7", "species": "Rattus norvegicus", "sex": "F", "age": "P90D"}
    details = {"subject": subject, "session_start": "2025-03-14T09:30:00+01:00"}
    assert subject_in(lab.http.post(f"{path}/nwb", json=details)) == "rat7"
    assert json.loads(lab.http.get(f"{path}?format=json").content)["provenance"]["seed"] is None
