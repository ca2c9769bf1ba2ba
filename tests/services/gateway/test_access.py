"""Every route of the schema, tried by everyone. A new route needs a line in `ROUTES`."""

import re
import uuid
from types import SimpleNamespace

import pytest

from rodent.analysis.run import run_as_parquet
from rodent_gateway.app import create_api
from tests.support.team import PASSWORD, SMALL_DESIGN, Person, Team, model_upload, ok, refusal
from tests.support.tracks import track_upload

STRANGER, HIDDEN = (401, "unauthenticated"), (404, "not-found")
LOW, LIMITED, SCOPE = (403, "role-too-low"), (403, "token-limited"), (403, "scope-missing")

# Who is refused, and how. Everyone else must get through.
OPEN = {}
SIGNED_IN = {"stranger": STRANGER}
ACCOUNT = SIGNED_IN | {"read_only": LIMITED, "elsewhere": LIMITED}
READ = SIGNED_IN | {"other_lead": HIDDEN, "elsewhere": HIDDEN}
WRITE = READ | {"observer": LOW, "read_only": LIMITED}
EVERY_SCOPE = WRITE | {"researcher": SCOPE}
LEAD = WRITE | {"researcher": LOW}

ADDRESS, LINK = {"email": "nobody@lab.example"}, {"token": "none", "password": PASSWORD}
PROOF, NAME = {"password": PASSWORD}, {"name": "Another"}
DEAD, WRONG = (400, "dead-link"), (403, "wrong-credentials")
PLACE = {"name": "Uppsala", "latitude": 59.9, "longitude": 17.6, "timezone": "Europe/Stockholm"}
NOON = {"place": PLACE, "time": "2020-07-01T12:00"}


def route(refused, json=None, gives=None, **request):
    """`gives` is the refusal for those who get through. Parts may be functions of the team."""
    return SimpleNamespace(refused=refused, gives=gives, request=request | {"json": json})


def document(team):
    return {"document": team.document}


def upload(team):
    return run_as_parquet(team.local_run())


P, E = "/projects/{project_id}", "/experiments/{experiment_id}"
B, R, M = "/batches/{batch_id}", "/runs/{run_id}", "/models/{model_id}"
S, F = "/studies/{study_id}", "/fits/{fit_id}"
ROUTES = {
    "GET /healthz": route(OPEN),
    "GET /readyz": route(OPEN),
    "POST /auth/sign-up": route(OPEN, lambda team: {"email": f"{uuid.uuid4()}@lab.example"}),
    "POST /auth/recover": route(OPEN, lambda team: {"email": f"{uuid.uuid4()}@lab.example"}),
    "POST /auth/confirm": route(OPEN, LINK, DEAD),
    "POST /auth/reset": route(OPEN, LINK, DEAD),
    "GET /auth/link": route(OPEN, None, DEAD, params={"token": "none"}),
    "POST /auth/sign-in": route(OPEN, ADDRESS | PROOF, (401, "wrong-credentials")),
    "POST /auth/token": route(OPEN, ADDRESS | PROOF, (401, "wrong-credentials")),
    "GET /auth/session": route(OPEN),
    "POST /auth/sign-out": route(SIGNED_IN),
    "GET /me": route(SIGNED_IN),
    "PATCH /me": route(ACCOUNT, NAME),
    "DELETE /me": route(ACCOUNT, PROOF, WRONG),
    "POST /me/password": route(ACCOUNT, PROOF | {"new_password": PASSWORD}, WRONG),
    "POST /me/totp": route(ACCOUNT, PROOF, WRONG),
    "DELETE /me/totp": route(ACCOUNT, PROOF, WRONG),
    "POST /me/totp/confirm": route(ACCOUNT, {"code": "000000"}, (409, "conflict")),
    "POST /me/totp/recovery-codes": route(ACCOUNT, PROOF, WRONG),
    "GET /me/tokens": route(ACCOUNT),
    "POST /me/tokens": route(ACCOUNT, NAME),
    "DELETE /me/tokens/{token_id}": route(ACCOUNT, None, HIDDEN),
    "GET /templates": route(SIGNED_IN),
    "GET /reference": route(SIGNED_IN),
    "POST /validate": route(SIGNED_IN, {}),
    "POST /inspect": route(SIGNED_IN, {}),
    "POST /edits/merge": route(SIGNED_IN, {"base": {}, "mine": {}, "theirs": {}}),
    "POST /edits/dry-run": route(SIGNED_IN, {"document": {}, "edits": []}),
    "POST /geometry": route(SIGNED_IN, document),
    "GET /projects": route(SIGNED_IN),
    "POST /projects": route(ACCOUNT, NAME),
    f"GET {P}": route(READ),
    f"PATCH {P}": route(LEAD, NAME),
    f"DELETE {P}": route(LEAD, params={"confirm": "Pilot"}),
    f"POST {P}/leave": route(READ | {"read_only": LIMITED}),
    f"GET {P}/audit": route(READ),
    f"GET {P}/quotas": route(READ),
    f"GET {P}/members": route(READ),
    f"POST {P}/members": route(LEAD, ADDRESS),
    f"PATCH {P}/members/{{member_id}}": route(LEAD, {"role": "lead"}),
    f"DELETE {P}/members/{{member_id}}": route(LEAD),
    f"GET {P}/experiments": route(READ),
    f"POST {P}/experiments": route(EVERY_SCOPE, {"template": "open_field"}),
    f"GET {P}/batches": route(READ),
    f"GET {P}/runs": route(READ),
    f"GET {E}": route(READ),
    f"PUT {E}": route(WRITE, document),
    f"PATCH {E}": route(WRITE, NAME),
    f"DELETE {E}": route(LEAD, params={"confirm": "Two rooms"}),
    f"POST {E}/copies": route(WRITE, NAME),
    f"GET {E}/versions": route(READ),
    f"GET {E}/versions/{{number}}": route(READ),
    f"GET {E}/versions/{{number}}/differences": route(READ),
    f"POST {E}/versions/{{number}}/restore": route(WRITE),
    f"GET {E}/batches": route(READ),
    f"POST {E}/batches": route(WRITE, {"seeds": [1], "steps": 5}),
    f"GET {E}/runs": route(READ),
    f"POST {E}/runs": route(WRITE, {"seed": 3, "steps": 5}),
    f"POST {E}/runs/uploads": route(WRITE, content=upload),
    f"POST {E}/tracks": route(WRITE, **track_upload()),
    f"POST {E}/tracks/preview": route(WRITE, **track_upload()),
    f"GET {B}": route(READ),
    f"DELETE {B}": route(LEAD),
    f"GET {B}/events": route(READ),
    f"GET {B}/results": route(READ),
    f"GET {B}/measures": route(READ),
    f"GET {B}/distribution": route(READ, params={"measure": "distance_cm"}),
    f"GET {B}/ranking": route(READ, params={"measure": "distance_cm"}),
    f"GET {B}/readouts": route(READ),
    f"GET {R}/readouts": route(READ),
    f"GET {B}/runs/{{seed}}": route(READ, params={"variant": "control"}),
    f"POST {B}/cancel": route(LEAD),  # it is the lead's batch
    f"GET {P}/studies": route(READ),
    f"GET {E}/studies": route(READ),
    # This experiment has no read-outs.
    f"POST {E}/studies": route(WRITE, {"design": SMALL_DESIGN}, (422, "invalid-experiment")),
    f"POST {E}/studies/check": route(READ, {"design": SMALL_DESIGN}),
    f"GET {S}": route(READ),
    f"DELETE {S}": route(LEAD),
    f"GET {S}/events": route(READ),
    f"GET {S}/result": route(READ),
    f"GET {S}/files/{{name}}": route(READ),
    f"POST {S}/cancel": route(LEAD),
    f"GET {P}/fits": route(READ),
    f"GET {E}/fits": route(READ),
    f"POST {E}/fits": route(WRITE, lambda team: {"runs": [team.run_id]}),
    f"GET {F}": route(READ),
    f"DELETE {F}": route(LEAD),
    f"GET {F}/events": route(READ),
    f"GET {F}/result": route(READ, None, (409, "not-done")),
    f"POST {F}/cancel": route(LEAD),
    f"GET {R}": route(READ),
    f"DELETE {R}": route(LEAD),
    f"GET {R}/review": route(READ),
    f"GET {R}/track": route(READ),
    f"GET {R}/differences": route(READ, params=lambda team: {"other": team.run_id}),
    f"GET {R}/recording": route(READ),
    f"GET {R}/recording/header": route(READ),
    f"POST {R}/recording/nwb": route(READ, {}),
    f"POST {R}/cancel": route(LEAD),
    f"GET {P}/models": route(READ),
    f"POST {P}/models": route(WRITE, **model_upload()),
    f"GET {M}": route(READ),
    f"DELETE {M}": route(LEAD),
    f"GET {M}/versions": route(READ),
    f"GET {M}/versions/{{number}}": route(READ),
    f"DELETE {M}/versions/{{number}}": route(LEAD),
    f"GET {M}/versions/{{number}}/{{part}}": route(READ),
    f"GET {P}/live-runs": route(READ),
    "POST /fields": route(SIGNED_IN, lambda team: document(team) | {"stimulus": "lamp"}),
    "GET /weather/places": route(SIGNED_IN, params={"name": "Uppsala"}),
    "POST /weather/suggestions": route(SIGNED_IN, lambda team: document(team) | NOON),
}
# Any other part of a path is the `Team`'s attribute of that name.
FIXED_PARTS = {"number": 1, "seed": 1, "part": "onnx", "token_id": uuid.uuid4()}
FIXED_PARTS |= {"name": "report.html"}


def routes_of(schema):
    return [
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in schema["paths"].items()
        for method in methods
    ]


def test_each_route_that_is_served_has_an_expectation(deployment):
    served = routes_of(ok(deployment.http().get(f"{deployment.url}/openapi.json")))
    assert sorted(served) == sorted(ROUTES)


@pytest.fixture(scope="module")
def people(deployment):
    lead, other_lead = Person(deployment), Team(deployment).lead
    return {
        "stranger": Person(deployment, token="rodent_never_issued"),
        "other_lead": other_lead,
        "elsewhere": lead.limited(project_id=Team(deployment, lead).id),
        "read_only": lead.limited(read_only=True),
        "observer": Person(deployment),
        "researcher": Person(deployment),
        "lead": lead,
    }


def staffed(deployment, people):
    team = Team(deployment, people["lead"])
    team.add("observer", person=people["observer"])
    team.add("researcher", ["light"], people["researcher"])
    return team


@pytest.fixture(scope="module")
def lasting_team(deployment, people):
    return staffed(deployment, people)


def send(http, name, team, missing=False):
    def part(found):
        if found[1] in FIXED_PARTS:
            return str(FIXED_PARTS[found[1]])
        return str(uuid.uuid4()) if missing else getattr(team, found[1])

    method, path = name.split()
    path = re.sub(r"\{(\w+)\}", part, path)
    request = {k: v(team) if callable(v) else v for k, v in ROUTES[name].request.items()}
    url = team.deployment.url + path if path in ("/healthz", "/readyz") else path
    return http.request(method, url, headers={"If-Match": '"1"'}, **request)


@pytest.mark.parametrize("name", routes_of(create_api().openapi()))
def test_a_route_refuses_and_admits_as_it_should(name, deployment, people, lasting_team):
    refused, gives = ROUTES[name].refused, ROUTES[name].gives
    changes_team = "other_lead" in refused and not name.startswith("GET")
    team = staffed(deployment, people) if changes_team else lasting_team
    for who, expected in refused.items():
        assert refusal(reply := send(people[who].http, name, team)) == expected, who
        if expected == HIDDEN:
            absent = send(people[who].http, name, team, missing=True)
            assert reply.json() | {"request_id": 0} == absent.json() | {"request_id": 0}
            assert reply.headers.keys() == absent.headers.keys()
    if refused:
        assert refusal(send(deployment.http(), name, team)) == STRANGER
    admitted = [who for who in people if who not in refused]
    for who in admitted[:1] if changes_team else admitted:  # the first has the fewest rights
        reply = send(people[who].http, name, team)
        assert refusal(reply) == gives if gives else reply.is_success, (who, reply.text)


def test_a_list_of_projects_shows_only_what_the_token_reaches(people, lasting_team):
    def listed(who):
        return [p["id"] for p in ok(people[who].http.get("/projects?limit=200"))["items"]]

    assert lasting_team.id in listed("observer")
    assert lasting_team.id not in listed("other_lead") + listed("elsewhere")
    assert len(listed("elsewhere")) == 1


def test_a_lead_cannot_reach_another_projects_member_through_their_own(team, lasting_team):
    path = f"{team.project}/members/{lasting_team.member_id}"
    assert refusal(team.http.patch(path, json={"role": "lead"})) == HIDDEN
    assert refusal(team.http.delete(path)) == HIDDEN
