"""People and projects on a deployment, made through its REST API."""

import json
import secrets
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pytest

import rodent
from rodent.training.export import to_onnx
from rodent_service.identity import digest_of
from tests.support.deployment import eventually

TWO_ROOMS = Path(__file__).parents[1] / "cases" / "two_rooms.json"
PASSWORD = "violet anchor mossy teapot"
SMALL_DESIGN = {
    "groups": [{"name": "control"}, {"name": "same"}],
    "power": {"sizes": [3], "pool": 100, "replicates": 100},
}


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json() if reply.content else None


def refusal(reply):
    """Return the status and code of what must be an RFC 9457 problem."""
    assert reply.headers.get("content-type") == "application/problem+json", reply.text[:500]
    problem = reply.json()
    assert problem["status"] == reply.status_code
    assert problem["type"].endswith(problem["code"])
    assert problem["title"]
    assert problem["detail"]
    assert problem["request_id"] == reply.headers["x-request-id"]
    return reply.status_code, problem["code"]


def own_source():
    """A header by which the gateway throttles a caller apart from the other tests."""
    return {"X-Forwarded-For": f"2001:db8::{secrets.token_hex(2)}:{secrets.token_hex(2)}"}


@cache
def _plain_model():
    return to_onnx([(np.zeros((31, 2)), np.array([0.1, 0.5]))])


def model_upload():
    """The form with which a small, sound model is uploaded."""
    return {"data": {"name": "Circler"}, "files": {"onnx": _plain_model()}}


class Person:
    def __init__(self, deployment, email=None, token=None):
        self.deployment = deployment
        self.email, self.token = (email, token) if token else deployment.new_user(email)
        self.http = deployment.http(self.token)
        self.http.headers.update(own_source())

    def limited(self, **limits):
        made = ok(self.http.post("/me/tokens", json={"name": "limited"} | limits))
        return Person(self.deployment, self.email, made["token"])

    @contextmanager
    def sql(self):
        """Yield the gateway's role, acting for this person. Nothing is committed."""
        with self.deployment.sql("gateway") as db, db.transaction(force_rollback=True):
            assert db.execute("select from authenticate(%s)", [digest_of(self.token)]).rowcount
            yield db


def signed_up(deployment):
    """Return a person whose account has `PASSWORD`."""
    http, email = deployment.http(), f"{secrets.token_hex(6)}@lab.example"
    ok(http.post("/auth/sign-up", json={"email": email}, headers=own_source()))
    token = deployment.mailed_token(email, "confirm")
    ok(http.post("/auth/confirm", json={"token": token, "password": PASSWORD}))
    return Person(deployment, email)


class Team:
    """A project with the two-room experiment. Its batch and run are made when first asked for."""

    def __init__(self, deployment, lead=None):
        self.deployment, self.lead = deployment, lead or Person(deployment)
        self.http = self.lead.http
        self.id = ok(self.http.post("/projects", json={"name": "Pilot"}))["id"]
        self.project_id, self.project = self.id, f"/projects/{self.id}"
        given = {"document": json.loads(TWO_ROOMS.read_bytes())}
        made = ok(self.http.post(f"{self.project}/experiments", json=given))
        self.experiment_id, self.document = made["id"], made["document"]
        self.experiment = f"/experiments/{made['id']}"

    def add(self, role, scopes=None, person=None):
        person = person or Person(self.deployment)
        asked = {"email": person.email, "role": role, "scopes": scopes}
        self.member_id = ok(self.http.post(f"{self.project}/members", json=asked))["id"]
        return person

    def finished(self, kind, made):
        def ended():
            found = ok(self.http.get(f"/{kind}/{made['id']}"))
            return found["finished_at"] and found

        found = eventually(ended)
        assert found["state"] == "done", found
        return found

    def submit(self, kind, **asked):
        return self.finished(kind, ok(self.http.post(f"{self.experiment}/{kind}", json=asked)))

    @cached_property
    def batch_id(self):
        return self.submit("batches", seeds=[1, 2], steps=20, variants={"control": {}})["id"]

    @cached_property
    def run_id(self):
        return self.submit("runs", steps=20)["id"]

    @cached_property
    def measured(self):
        """The path of a second experiment, which is short and has a read-out."""
        document = self.edited(name="Measured", readouts=[{"id": "far", "type": "distance"}])
        document["simulation"]["steps"] = 20
        made = ok(self.http.post(f"{self.project}/experiments", json={"document": document}))
        return f"/experiments/{made['id']}"

    @cached_property
    def study_id(self):
        made = ok(self.http.post(f"{self.measured}/studies", json={"design": SMALL_DESIGN}))
        return self.finished("studies", made)["id"]

    @cached_property
    def fit_id(self):
        """Of a fit that fails at once, since its run is too short."""
        return ok(self.http.post(f"{self.experiment}/fits", json={"runs": [self.run_id]}))["id"]

    @cached_property
    def model_id(self):
        return ok(self.http.post(f"{self.project}/models", **model_upload()))["model_id"]

    def local_run(self, **options):
        return rodent.experiment(self.document).run(steps=20, **options)

    def edited(self, **overrides):
        """Return the document with top-level keys replaced."""
        return json.loads(json.dumps(self.document | overrides))

    def save(self, document, by=None, version=1):
        headers = {"If-Match": f'"{version}"'}
        http = (by or self.lead).http
        return http.put(self.experiment, json={"document": document}, headers=headers)


@pytest.fixture
def team(deployment):
    return Team(deployment)
