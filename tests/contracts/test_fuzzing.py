"""No request, however odd, is answered with a 5xx."""

import base64
import json
import os
import re
import subprocess
import sys
import uuid

import pytest

from tests.support.preparing import untraced
from tests.support.team import SMALL_DESIGN, Team, ok, own_source, refusal
from tests.support.tracks import track_upload

# Set these for a longer search, with the "coverage" phase too.
EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "6")
PHASES = os.environ.get("FUZZ_PHASES", "examples,fuzzing")
ODD_VALUES = [
    *('"\\u0000"', '"\\ud800"', '{"\\udc00": 1}', '{"\\u0000": 1}', '""', '"=1+1"', "null", "[]"),
    *("NaN", "-Infinity", "1e999", "-1", "9" * 30, "9" * 400, "9" * 5000),
    *("[" * depth + "]" * depth for depth in (40, 300, 5000)),
]


def test_schemathesis_finds_no_server_error(team, deployment, tmp_path):
    team.add("observer")
    names = ("experiment_id", "batch_id", "run_id", "member_id", "project_id", "model_id")
    names += ("study_id", "fit_id")
    ids = {name: getattr(team, name) for name in names} | {"number": 1, "seed": 1}
    settings = [f'"path.{name}" = {json.dumps(value)}' for name, value in ids.items()]
    settings += ['"query.variant" = "control"', '"query.confirm" = "Not its name"']
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *settings]))
    headers = own_source() | {"Authorization": f"Bearer {team.lead.token}"}
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{deployment.url}/openapi.json"]
    command += ["--seed=1", f"--max-examples={EXAMPLES}", f"--phases={PHASES}", "--no-color"]
    command += ["--checks=not_a_server_error,response_schema_conformance,content_type_conformance"]
    command += [f"--header={name}: {value}" for name, value in headers.items()]
    command += ["--generation-database=none", "--suppress-health-check=all"]
    # These would take away the ids that the other routes need.
    command += [
        "--exclude-operation-id-regex=^(delete_(batch|study|fit|run|model.*)|remove_member|revoke_token)$"
    ]
    try:
        done = subprocess.run(
            command, cwd=tmp_path, env=untraced(), capture_output=True, text=True, timeout=900
        )
    finally:
        # The batches that it queued go with the project.
        name = ok(team.http.get(team.project))["name"]
        ok(team.http.delete(team.project, params={"confirm": name}))
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-2000:]
    print(done.stdout)
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 200


@pytest.fixture(scope="module")
def target(deployment):
    return Team(deployment)


def bodies(team):
    """Yield requests in which "?" stands for an odd value."""
    experiment, document = team.experiment, team.document
    for odd in (document | {"notes": "?"}, document | {"rat": {"start": [25, "?"]}}, {"x": "?"}):
        yield "/validate", odd
        yield "/geometry", {"document": odd}
        yield "/edits/dry-run", {"document": odd, "edits": []}
        yield f"{experiment}/copies", {"name": uuid.uuid4().hex, "document": odd}
    for edit in (
        {"patch": [{"op": "add", "path": "/x", "value": "?"}]},
        {"patch": [{"op": "move", "path": "/x", "from": "?"}]},
        {"source": "?", "patch": [{"op": "add", "path": "/x", "value": 1}]},
    ):
        yield "/edits/dry-run", {"document": {}, "edits": [edit]}
    for asked in (
        *({name: "?"} for name in ("version", "changes", "variants")),
        *({"seeds": seeds} for seeds in (["?"], {"first": "?", "count": 1})),
        {"changes": {"1": {"stimuli": {"lamp": {"position": [1, "?"]}}}}},
        {"variants": {"v": {"rat.heading": "?"}}},
        {"variants": {"v": {"environment": "?"}}},
    ):
        yield f"{experiment}/batches", {"seeds": [1], "steps": 2} | asked
    for design in (
        *({name: "?"} for name in ("name", "groups", "variation", "seed", "power")),
        {"variation": {"run_speed": "?"}},
        {"groups": [{"name": "a"}, {"name": "?", "overrides": {"rat.heading": 3}}]},
        {"groups": [{"name": "a"}, {"name": "b", "overrides": {"rat.heading": "?"}}]},
    ):
        yield f"{team.measured}/studies/check", {"design": SMALL_DESIGN | design}
    yield f"{team.measured}/studies", {"design": "?"}
    for asked in ({"runs": "?"}, {"held_out": ["?"]}, {"seed": "?"}):
        yield f"{experiment}/fits", {"runs": [team.run_id]} | asked
    yield f"{team.project}/experiments", {"name": "?", "template": "open_field"}
    yield f"{team.project}/members", {"email": "?"}
    yield "/me/tokens", {"name": "t", "expires_in_days": "?"}
    yield "/auth/confirm", {"token": "?", "password": "?"}
    for details in ({"lab": "?"}, {"session_start": "?"}, {"subject": {"age": "?"}}):
        yield f"/runs/{team.run_id}/recording/nwb", details
    yield "/projects", "?"


@pytest.mark.parametrize("value", ODD_VALUES, ids=lambda value: f"{value[:12]}-{len(value)}")
def test_an_odd_value_anywhere_is_taken_or_refused(value, target):
    failed = []
    for path, body in bodies(target):
        content = json.dumps(body).replace('"?"', value)
        headers = {"Content-Type": "application/json"}
        reply = target.http.post(path, content=content, headers=headers)
        if not reply.is_success and refusal(reply)[0] >= 500:
            failed.append((path, json.dumps(body)[-120:]))
    assert failed == []


@pytest.mark.parametrize("route", ["tracks", "tracks/preview"])
def test_odd_options_of_a_track_are_taken_or_refused(route, target):
    written = ["?", '{"fps": ?}', '{"animal": ?}', '{"corners": [?, ?, ?, ?]}', "{?: 1}"]
    for options in (form.replace("?", value) for form in written for value in ODD_VALUES):
        sent = track_upload() | {"data": {"options": options}}
        reply = target.http.post(f"{target.experiment}/{route}", **sent)
        assert reply.is_success or refusal(reply)[0] == 422, options[:100]


def test_odd_cursors_headers_and_paths_are_refused(target):
    def cursor(moment):
        return base64.urlsafe_b64encode(f"{moment} {uuid.uuid4()}".encode()).decode()

    for odd in ("x", "é", "\0", cursor("never"), cursor("0001-01-01T00:00+23:59")):
        assert refusal(target.http.get("/projects", params={"cursor": odd})) == (400, "bad-cursor")
    ok(target.http.get("/projects", params={"cursor": cursor("9999-01-01T00:00+23:59")}))
    for name in ("Authorization", "If-Match", "Content-Type"):
        headers = {"If-Match": '"9"', name: b"Bearer \xff\xfe"}
        reply = target.http.patch(target.experiment, json={"name": "n"}, headers=headers)
        assert refusal(reply)[0] in (401, 412, 422)
    key = {"Idempotency-Key": b"\xff"}
    assert refusal(target.http.post(f"{target.experiment}/runs", json={}, headers=key))[0] == 422
    for path in (
        f"{target.project}/experiments?name=%00",
        f"{target.experiment}/versions/{2**31}",
        f"/batches/{target.batch_id}/runs/{2**63}",
        "/runs/%00",
    ):
        assert refusal(target.http.get(path)) == (422, "invalid-request")
