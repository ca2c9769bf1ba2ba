"""Batches, runs and uploads."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import rodent
from rodent.analysis.run import run_as_parquet, run_from_parquet
from tests.support.protocols import allow_being_sent_on, busy
from tests.support.team import Person, Team, ok, refusal
from tests.support.tracks import tour

CHANGES = {"30": {"doors": {"gate": False}, "stimuli": {"lamp": False}}}
INVALID = 422, "invalid-request"


def table_of(team, batch, form="parquet"):
    reply = team.http.get(f"/batches/{batch['id']}/results", params={"format": form})
    content = io.BytesIO(reply.raise_for_status().content)
    if form == "json":
        return pd.DataFrame(reply.json()["rows"])
    if form == "csv":
        return pd.read_csv(content, engine="pyarrow")
    return pd.read_parquet(content)


@pytest.mark.parametrize("options", [{}, {"changes": CHANGES, "start": "random"}])
def test_a_batch_of_several_chunks_equals_the_local_one_in_every_format(options, team):
    batch = team.submit("batches", seeds={"first": 5, "count": 4200}, steps=40, **options)
    local = rodent.experiment(team.document).run_batch(range(5, 4205), 40, workers=1, **options)
    for form in ("parquet", "json", "csv"):
        found, expected = table_of(team, batch, form), local.to_dataframe()
        if form != "parquet":  # text keeps every digit, and no types
            found = found.astype(expected.dtypes)
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


@allow_being_sent_on
def test_runs_that_triggers_end_equal_the_local_ones_and_keep_their_real_length(team):
    ok(team.save(document := busy(ends=True)))
    experiment, asked = rodent.experiment(document), {"steps": 300, "changes": CHANGES}
    variants = {"control": {}, "endless": {"triggers.over.enabled": False}}
    expected = experiment.run_batch(range(1, 9), **asked)
    batch = team.submit("batches", seeds={"first": 1, "count": 8}, variants=variants, **asked)
    table = table_of(team, batch)
    found = table[:8].drop(columns="variant")
    pd.testing.assert_frame_equal(found, expected.to_dataframe(), check_exact=True)
    assert set(table.steps[8:]) == {300}

    seed = int(found.seed[(found.steps < 300) & (found["out.firings"] > 0)].iloc[0])
    local = experiment.run(seed=seed, **asked)
    opened = ok(team.http.get(f"/batches/{batch['id']}/runs/{seed}?variant=control"))
    for run in (team.submit("runs", seed=seed, **asked), team.finished("runs", opened)):
        recording = run_from_parquet(team.http.get(f"/runs/{run['id']}/recording").content)
        assert (run["steps"], recording.digest()) == (local.summary()["steps"], local.digest())


def test_variants_cross_the_seeds_and_an_observer_opens_any_run(team):
    variants = {"dim": {"stimuli.lamp.intensity": 30}, "control": {}, "bare": {"stimuli": []}}
    batch = team.submit("batches", seeds=[9, 2, 9], steps=60, variants=variants)
    ok(team.save(team.edited(stimuli=[])))  # the batch stays with its version
    table = table_of(team, batch)
    assert list(zip(table.variant, table.seed, strict=True)) == [
        (name, seed) for name in variants for seed in (9, 2, 9)
    ]
    dim = rodent.experiment(team.document)
    dim.stimuli["lamp"].intensity = 30
    expected = dim.run_batch([9, 2, 9], 60).to_dataframe()
    pd.testing.assert_frame_equal(table[:3][expected.columns], expected, check_dtype=False, rtol=0)

    observer, runs = team.add("observer").http, f"/batches/{batch['id']}/runs"
    run = team.finished("runs", ok(observer.get(f"{runs}/2?variant=dim")))
    assert ok(observer.get(f"{runs}/2?variant=dim"))["id"] == run["id"]
    recording = run_from_parquet(observer.get(f"/runs/{run['id']}/recording").content)
    assert recording.digest() == dim.run(60, seed=2).digest()
    for absent in ("3?variant=dim", "2?variant=other", "2"):
        assert refusal(observer.get(f"{runs}/{absent}")) == (404, "not-found")


@pytest.mark.parametrize(
    ("asked", "code", "named"),
    [
        ({"variants": {"v": {"stimuli.lanp.intensity": 1}}}, "invalid-request", "lamp"),
        ({"variants": {"v": {"stimuli.lamp.intensity": -1}}}, "invalid-experiment", "Variant 'v'"),
        ({"variants": {"v": {"simulation.seed": 3}}}, "invalid-request", "seed"),
        ({"variants": {"v": {"rat": {}, "rat.heading": 1}}}, "invalid-request", "within"),
        ({"variants": {"=1+1": {}}}, "invalid-request", "variants"),
        ({"changes": {"1": {"doors": {"gat": True}}}}, "invalid-request", "gate"),
        ({"seeds": {"count": 10**6}, "steps": 10**6}, "over-limit", "Split"),
        ({"seeds": []}, "invalid-request", "seeds"),
    ],
)
def test_a_faulty_batch_is_refused_with_its_cause(asked, code, named, team):
    reply = team.http.post(f"{team.experiment}/batches", json={"seeds": [1]} | asked)
    assert refusal(reply) == (422, code)
    assert named in reply.json()["detail"]


def test_the_largest_seed_is_one_that_workers_can_run(team):
    assert team.submit("runs", seed=2**63 - 1, steps=5)["seed"] == 2**63 - 1
    assert table_of(team, team.submit("batches", seeds=[2**63 - 1], steps=5)).seed[0] == 2**63 - 1


def test_progress_is_streamed_until_the_batch_ends(team):
    asked = {"seeds": {"count": 5000}, "steps": 20}
    batch = ok(team.http.post(f"{team.experiment}/batches", json=asked))
    reply = team.http.get(f"/batches/{batch['id']}/events")
    assert reply.headers["content-type"].startswith("text/event-stream")
    events = [json.loads(event.removeprefix("data: ")) for event in reply.text.split("\n\n")[:-1]]
    assert (done := [event["runs_done"] for event in events]) == sorted(done)
    assert (events[-1]["state"], done[-1]) == ("done", 5000)


def test_a_researcher_cancels_their_own_batch(team):
    author, asked = team.add("researcher", []).http, {"seeds": {"count": 10_000}, "steps": 100_000}
    path = f"/batches/{ok(author.post(f'{team.experiment}/batches', json=asked))['id']}"
    assert ok(author.post(f"{path}/cancel"))["state"] == "cancelled"
    assert refusal(author.get(f"{path}/results")) == (409, "not-done")
    assert ok(team.http.post(f"/batches/{team.batch_id}/cancel"))["state"] == "done"


@pytest.mark.parametrize("kind", ["batches", "runs", "runs/uploads"])
def test_a_repeated_key_makes_one_thing_even_when_repeats_arrive_together(kind, team):
    def request(seed):
        if kind == "runs/uploads":
            return {"content": run_as_parquet(team.local_run(seed=seed))}
        return {"json": {"steps": 5} | ({"seed": seed} if kind == "runs" else {"seeds": [seed]})}

    def post(body):
        return team.http.post(f"{team.experiment}/{kind}", headers={"Idempotency-Key": "k"}, **body)

    with ThreadPoolExecutor(5) as pool:
        [made] = {ok(reply)["id"] for reply in pool.map(post, [request(1)] * 5)}
    assert len(ok(team.http.get(f"{team.project}/{kind.split('/')[0]}"))["items"]) == 1
    assert refusal(post(request(2))) == (422, "idempotency-key-reused")
    ok(team.save(team.edited(notes="Edited since")))
    assert ok(post(request(1)))["id"] == made


def test_a_repeat_is_answered_although_the_newest_version_would_refuse_it(team):
    asked = {"seeds": [1], "steps": 40, "changes": CHANGES}
    request = {"url": f"{team.experiment}/batches", "headers": {"Idempotency-Key": "k"}}
    first = ok(team.http.post(json=asked, **request))
    ok(team.save(team.edited(stimuli=[])))
    assert ok(team.http.post(json=asked, **request))["id"] == first["id"]


def test_a_queued_run_equals_the_local_one_and_its_link_is_for_members(team, deployment):
    run = team.submit("runs", steps=50, seed=4, changes=CHANGES)
    local = rodent.experiment(team.document).run(50, seed=4, changes=CHANGES)
    path = f"/runs/{run['id']}/recording"
    assert (run["origin"], run["summary"]) == ("queued", local.summary())
    assert run_from_parquet(team.http.get(path).content).digest() == local.digest()
    assert ok(team.http.get(f"{path}?format=json"))["rows"]["x"] == list(local.to_dataframe().x)
    visitors = team.add("observer").http, Person(deployment).http, deployment.http()
    # The link opens the portal for anyone, which then asks for these.
    for part in ("", "/review", "/track"):
        replies = [http.get(f"/runs/{run['id']}{part}") for http in visitors]
        assert [reply.status_code for reply in replies] == [200, 404, 401]


def test_no_text_in_a_csv_is_a_formula(team):
    document = team.edited(name="=1+1")
    document["arena"]["regions"][0] |= {"id": "-A1", "label": "@SUM(A1)"}
    document["stimuli"][0]["id"] = "-B2"
    ok(team.save(document))
    for path in (f"/runs/{team.run_id}/recording", f"/batches/{team.batch_id}/results"):
        text = team.http.get(f"{path}?format=csv").text
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert any("-A1" in cell for cell in cells)
        assert not [c for c in cells if c.startswith(tuple("=+-@\t\r")) and not c[1].isdigit()]


def forged(team, edit_header=None, edit_table=None, real=False):
    exp = rodent.experiment(team.document)
    run = exp.analyse(tour((10, 50), (30, 50))) if real else team.local_run()
    table = parquet.read_table(pa.BufferReader(run_as_parquet(run)))
    header = json.loads(table.schema.metadata[b"rodent-run"])
    if edit_table:
        table = edit_table(table)
        header["columns"] = {n: header["columns"].get(n, "bool") for n in table.column_names}
    if edit_header:
        part, changes = edit_header
        header[part] = header[part] | changes if changes else {}
    content = io.BytesIO()
    parquet.write_table(table.replace_schema_metadata({"rodent-run": json.dumps(header)}), content)
    return content.getvalue()


def with_column(name, value):
    return lambda table: table.set_column(table.column_names.index(name), name, [[value] * 21])


def with_regions(value):
    return with_column("region", value)


FORGERIES = {
    "formula in a cell": {"edit_table": with_regions("=1+1")},
    "comma in a cell": {"edit_table": with_regions("a,b")},
    "huge cells": {"edit_table": with_regions("a" * 100_000)},
    "lists in cells": {"edit_table": with_regions([1, 2])},
    "formula as a name": {"edit_table": lambda t: t.append_column("=1+1", t["simulated"])},
    "rows cut": {"edit_table": lambda table: table.slice(1)},
    "no rows": {"edit_header": ("columns", None)},
    "not simulated": {"edit_header": ("provenance", {"simulated": False})},
    "no seed": {"edit_header": ("provenance", {"seed": None})},
    "rows said to be real": {"edit_table": with_column("simulated", False)},
    "time stands still": {"edit_table": with_column("time", 0.0)},
    "track with a seed": {"real": True, "edit_header": ("provenance", {"seed": 1})},
    "track with a model": {"real": True, "edit_header": ("provenance", {"controller": {}})},
    "track said to be simulated": {
        "real": True,
        "edit_header": ("provenance", {"simulated": True}),
    },
    "track without gaps' marks": {"real": True, "edit_table": lambda t: t.drop_columns("tracked")},
    "track never tracked": {"real": True, "edit_table": with_column("tracked", False)},
    "huge engine": {"edit_header": ("provenance", {"engine_version": 2**40})},
    "other checksum": {"edit_header": ("provenance", {"document_sha256": "0" * 64})},
    "odd changes": {"edit_header": ("provenance", {"changes": {"1": [{"stimuli": 3}]}})},
    "NUL": {"edit_header": ("provenance", {"controller": {"type": "\0"}})},
    "surrogate": {"edit_header": ("summary", {"note": "\ud800"})},
    "NaN": {"edit_header": ("summary", {"note": float("nan")})},
    "no such arena": {"edit_table": lambda t: t.append_column("arena", t["simulated"])},
    "text for a number": {"edit_header": ("summary", {"distance_cm": "far"})},
}


@pytest.fixture(scope="module")
def receiver(deployment):
    return Team(deployment)


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_upload_is_refused(forgery, receiver):
    content = forged(receiver, **FORGERIES[forgery])
    reply = receiver.http.post(f"{receiver.experiment}/runs/uploads", content=content)
    assert refusal(reply)[0] == 422


def test_an_upload_is_marked_and_must_be_whole_and_of_its_version(team):
    def upload(content, **params):
        return team.http.post(f"{team.experiment}/runs/uploads", content=content, params=params)

    content = forged(team)
    for damaged in (b"", b"step,x\n", content[:-9], content[:4] + bytes(900) + content[904:]):
        assert refusal(upload(damaged)) == INVALID
    ok(team.save(team.edited(stimuli=[])))
    assert refusal(upload(content)) == (409, "other-document")
    run = ok(upload(content, version=1))
    assert (run["origin"], run["state"], run["version"]) == ("uploaded", "done", 1)
    assert team.http.get(f"/runs/{run['id']}/recording").content == content
