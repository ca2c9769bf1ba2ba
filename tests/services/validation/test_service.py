import json

import pytest

import rodent
from rodent_presets import preset_paths
from rodent_service.web import INTERNAL_HEADER
from rodent_validation import accepting
from tests.support.team import ok, refusal
from tests.validation.linked import SHUT_FLAP, linked

POSTS = [
    "/validate",
    "/inspect",
    "/edits/merge",
    "/accept",
    "/plans",
    "/edits/dry-run",
    "/geometry",
]


@pytest.fixture
def direct(deployment):
    http = deployment.http()
    http.base_url = f"http://{deployment.stack.address('validation')}"
    return http


@pytest.mark.parametrize("headers", [{}, {INTERNAL_HEADER: "a guess"}])
def test_it_answers_only_the_gateway(headers, direct):
    replies = [direct.post(path, json={}, headers=headers) for path in POSTS]
    replies += [direct.get(path, headers=headers) for path in ("/templates", "/metrics")]
    assert {refusal(reply) for reply in replies} == {(403, "not-through-gateway")}


def test_it_refuses_a_message_of_an_unknown_version(direct, deployment, two_rooms):
    direct.headers[INTERNAL_HEADER] = deployment.stack.secrets["validation"]["internal_key"]
    ok(direct.post("/accept", json={"schema_version": 1, "document": two_rooms}))
    reply = direct.post("/accept", json={"schema_version": 2, "document": two_rooms})
    assert refusal(reply) == (422, "invalid-request")
    assert "version 2 is not known" in reply.json()["detail"]


def test_a_preset_with_errors_is_logged_and_not_offered(monkeypatch, tmp_path, caplog):
    (broken := tmp_path / "broken.json").write_text('{"arena": {}}')
    paths = {"broken": broken, "t_maze": preset_paths()["t_maze"]}
    monkeypatch.setattr(accepting, "preset_paths", lambda: paths)
    assert [template.name for template in accepting.sound_templates()] == ["t_maze"]
    assert "The preset broken has errors" in caplog.text


@pytest.mark.parametrize("text", [b'{\n "rat": {"start": NaN}}', b"{", b"\xff", b'{"\\ud800": 1}'])
def test_its_diagnostics_are_the_librarys(text, team, tmp_path):
    (path := tmp_path / "study.json").write_bytes(text)
    expected = json.loads(json.dumps(rodent.validate(path).to_dict()))
    assert ok(team.http.post("/validate", content=text)) == expected


def test_a_dry_runs_inverse_undoes_it(team):
    def preview(document, patch):
        asked = {"document": document, "edits": [{"patch": patch}]}
        return ok(team.http.post("/edits/dry-run", json=asked))

    done = preview(team.document, [{"op": "remove", "path": "/arena/walls/0"}])
    assert (done["before"]["ok"], done["after"]["ok"]) == (True, False)
    assert preview(done["document"], done["inverse"])["document"] == team.document


def test_geometry_shows_the_floor_that_a_wall_cuts_off(team):
    def shapes(document):
        return ok(team.http.post("/geometry", json={"document": document}))

    whole, cut = shapes(team.document), team.edited()
    assert {solid["kind"] for solid in whole["solids"]} == {"outer", "wall", "door"}
    assert whole["unreachable"] == []
    cut["arena"]["doors"] = []
    [[ring]] = shapes(cut)["unreachable"]
    assert min(x for x, _ in ring) > 50


def test_an_inspection_fills_in_a_document_whose_only_faults_are_geometric(team, two_rooms):
    def inspected(document):
        return ok(team.http.post("/inspect", content=json.dumps(document).encode("utf-16")))

    assert inspected(two_rooms)["document"] == team.document
    two_rooms["arena"]["doors"][0]["wall"] = "gone"
    assert inspected(two_rooms)["document"] is None
    two_rooms["arena"]["doors"], two_rooms["rat"]["start"] = [], [0, 0]
    found = inspected(two_rooms)
    assert (found["report"]["ok"], found["document"]["rat"]["start"]) == (False, [0, 0])
    [[ring]] = found["unreachable"]
    assert min(x for x, _ in ring) > 50


def test_each_arena_has_its_own_geometry_and_unreachable_floor(team):
    document = linked(SHUT_FLAP)
    found = ok(team.http.post("/inspect", content=json.dumps(document)))
    sealed = found["unreachable_by_arena"]
    assert found["unreachable"] == sealed["main"] == []
    assert min(x for x, _ in sealed["cage"][0][0]) > 60
    cage = ok(team.http.post("/geometry", json={"document": document, "arena": "cage"}))
    assert (cage["floor"][2], cage["unreachable"]) == ([120, 40], sealed["cage"])
    reply = team.http.post("/geometry", json={"document": document, "arena": "cgae"})
    assert "Did you mean 'cage'?" in reply.json()["detail"]
