"""What integrators and operators rely on across routes."""

import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from rodent_service.web import BODY_BYTES
from tests.support.deployment import eventually
from tests.support.team import Person, Team, ok, refusal


def test_the_frameworks_own_refusals_are_problems_too(team):
    assert refusal(team.http.get("/absent")) == (404, "not-found")
    assert refusal(team.http.put("/projects")) == (405, "method-not-allowed")
    as_json = {"Content-Type": "application/json"}
    assert refusal(team.http.post("/projects", content="{", headers=as_json))[0] == 422
    reply = team.http.post("/auth/token", json={"email": "no", "password": "never echoed"})
    assert [error["field"] for error in reply.json()["errors"]] == ["body.email"]
    assert "never echoed" not in reply.text


@pytest.mark.parametrize("path", ["/projects", "/validate"])
def test_a_body_over_the_limit_is_refused_however_it_is_sent(path, team):
    body, headers = b" " * (BODY_BYTES + 1), {"Content-Type": "application/json"}
    for content in (body, iter([body[:100], body[100:]])):
        assert refusal(team.http.post(path, content=content, headers=headers)) == (413, "too-large")


def test_a_request_id_reaches_every_services_json_log(team, deployment):
    def logged(service):
        lines = map(json.loads, deployment.log(service).split("\n")[:-1])
        return [line for line in lines if line["request_id"] == name]

    name, asked = uuid.uuid4().hex, {"seeds": [1], "steps": 5, "variants": {"same": {}}}
    reply = team.http.post(f"{team.experiment}/batches", json=asked, headers={"X-Request-ID": name})
    assert reply.headers["X-Request-ID"] == name
    for service in ("gateway", "validation", "worker"):
        assert eventually(lambda service=service: logged(service))[0]["service"] == service
        assert team.lead.token not in deployment.log(service)
    assert team.http.get("/me", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"] != "a b"


def test_metrics_take_the_deployments_token(team, deployment):
    url = f"{deployment.url}/metrics"
    assert refusal(team.http.get(url)) == (401, "unauthenticated")
    text = deployment.http(deployment.stack.secrets["gateway"]["metrics_token"]).get(url).text
    assert 'rodent_request_seconds_count{route="create_project",status="201"}' in text
    assert 'rodent_jobs{state="queued"}' in text


@pytest.mark.parametrize("page", ["/docs", "/account"])
def test_a_page_loads_nothing_from_elsewhere(page, deployment):
    http = deployment.http()
    parts = re.findall(r'(?:src|href)="([^"]+)"', http.get(deployment.url + page).text)
    assert parts
    assert all(re.match(r"/\w", part) for part in parts)
    assert all(http.get(deployment.url + part).is_success for part in parts)


def test_each_operation_is_described_with_its_errors(deployment):
    schema = ok(deployment.http().get(f"{deployment.url}/openapi.json"))
    for operation in (found for path in schema["paths"].values() for found in path.values()):
        assert operation["description"]
        assert list(operation["responses"]["4XX"]["content"]) == ["application/problem+json"]
    assert not [name for name in schema["components"]["schemas"] if "__" in name]


def test_a_burst_of_concurrent_requests_has_no_failure(team, deployment):
    def work(number):
        asked = {"seeds": [number], "steps": 5}
        copy = ok(team.http.post(f"{team.experiment}/copies", json={"name": f"Copy {number}"}))
        for path in (team.project, team.experiment, f"{team.project}/audit", "/templates"):
            ok(team.http.get(path))
        if number % 4 == 0:
            path = f"/experiments/{copy['id']}/batches"
            team.finished("batches", ok(team.http.post(path, json=asked)))

    with ThreadPoolExecutor(24) as pool:
        list(pool.map(work, range(48)))
    assert ok(team.http.get(f"{team.project}/quotas"))["experiments"]["used"] == 49


@pytest.fixture
def strict_team(second_gateway):
    quotas = {"projects": 1, "members": 2, "experiments": 2, "active_batches": 1}
    quotas |= {"active_runs": 1, "storage_bytes": 30_000}
    gateway = second_gateway(**{f"quota_{name}": limit for name, limit in quotas.items()})
    return Team(gateway, Person(gateway))


def test_quotas_hold(strict_team, deployment):
    team, over, busy = strict_team, (403, "quota-exceeded"), (429, "too-many-jobs")
    assert refusal(team.http.post("/projects", json={"name": "Second"})) == over
    team.add("observer")
    third = team.http.post(f"{team.project}/members", json={"email": "third@lab.example"})
    assert refusal(third) == over
    with ThreadPoolExecutor(4) as pool:
        copies = [{"url": f"{team.experiment}/copies", "json": {"name": name}} for name in "abcd"]
        statuses = pool.map(lambda copy: team.http.post(**copy).status_code, copies)
        assert sorted(statuses) == [201, 403, 403, 403]

    asked = {"seeds": {"count": 10_000}, "steps": 100_000}
    batch = ok(team.http.post(f"{team.experiment}/batches", json=asked))
    second = team.http.post(f"{team.experiment}/batches", json=asked)
    ok(team.http.post(f"/batches/{batch['id']}/cancel"))
    assert refusal(second) == busy
    assert int(second.headers["Retry-After"]) > 0

    with deployment.sql() as db:  # a run without a job, which therefore stays queued
        db.execute("select set_config('rodent.user', %s, false)", [ok(team.http.get("/me"))["id"]])
        db.execute(
            """insert into runs
                (project_id, experiment_id, version, origin, seed, steps, changes, start)
            values (%s, %s, 1, 'queued', 1, 5, '{}', 'experiment')""",
            [team.id, team.experiment_id],
        )
    assert refusal(team.http.post(f"{team.experiment}/runs", json={"steps": 5})) == busy

    ok(team.save(team.edited(notes="x" * 30_000)))
    assert refusal(team.save(team.document, version=2)) == over
    assert refusal(team.http.post(f"{team.experiment}/batches", json=asked)) == over


def test_without_the_validation_service_only_its_routes_fail(team, second_gateway, closed_port):
    gateway = second_gateway(validation_url=f"http://127.0.0.1:{closed_port}")
    person = Person(gateway, team.lead.email, team.lead.token)
    http = person.http
    for reply in (http.get("/templates"), http.post("/validate"), team.save(team.document, person)):
        assert refusal(reply) == (503, "unavailable")
        assert "validation service" in reply.json()["detail"]
        assert reply.headers["Retry-After"]
    ok(http.get(f"{gateway.url}/readyz"))
    ok(http.post(f"{team.experiment}/batches", json={"seeds": [1], "steps": 5}))
