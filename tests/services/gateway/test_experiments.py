from concurrent.futures import ThreadPoolExecutor

import pytest

import rodent
from rodent.schemas.document import document_sha256
from tests.support.team import ok, refusal

STALE = 412, "stale-version"


def test_a_project_starts_from_a_template(team):
    offered = ok(team.http.get("/templates"))["items"]
    assert [template["name"] for template in offered] == list(rodent.templates())
    made = ok(team.http.post("/projects", json={"name": "Maze", "template": "t_maze"}))
    [first] = ok(team.http.get(f"/projects/{made['id']}/experiments"))["items"]
    stored = ok(team.http.get(f"/experiments/{first['id']}"))
    assert stored["document"] == rodent.experiment("t_maze").to_dict()
    assert stored["sha256"] == document_sha256(stored["document"])
    slip = team.http.post("/projects", json={"name": "Maze", "template": "t_mase"})
    assert refusal(slip) == (422, "invalid-request")
    assert "t_maze" in slip.json()["detail"]


def test_errors_block_a_save_and_warnings_are_kept(team):
    document = team.edited()
    document["arena"]["doors"][0]["wall"] = "absent"
    assert refusal(reply := team.save(document)) == (422, "invalid-experiment")
    assert reply.json()["diagnostics"] == rodent.validate(document).to_dict()["diagnostics"]
    document = team.edited()
    document["stimuli"][0]["position"] = [400, 400]
    saved = ok(team.save(document))
    assert saved["version"] == 2
    assert saved["warnings"] == ok(team.http.get(f"{team.experiment}/versions/2"))["warnings"] != []


def test_a_save_must_name_the_newest_version(team):
    assert team.http.get(team.experiment).headers["ETag"] == '"1"'
    bare = team.http.put(team.experiment, json={"document": team.document})
    assert refusal(bare) == (428, "if-match-required")
    assert team.save(team.edited(notes="First")).headers["ETag"] == '"2"'
    for version in (1, 3, "*", ""):
        assert refusal(team.save(team.edited(notes="Late"), version=version)) == STALE
    assert ok(team.http.get(team.experiment))["document"]["notes"] == "First"


def test_of_concurrent_saves_one_wins_and_the_others_are_told(team):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda note: team.save(team.edited(notes=note)), "abcdef"))
    [winner] = [reply.json() for reply in replies if reply.is_success]
    assert [refusal(reply) for reply in replies if reply.is_error] == [STALE] * 5
    assert ok(team.http.get(team.experiment)) == winner


def test_history_is_compared_and_restored(team):
    document = team.edited()
    document["stimuli"][0]["intensity"] = 300
    ok(team.save(document))
    ok(team.http.patch(team.experiment, json={"name": "Dim"}, headers={"If-Match": '"2"'}))
    assert ok(team.http.get(f"{team.experiment}/versions/3/differences?since=1")) == [
        {"path": "name", "before": "Two rooms", "after": "Dim"},
        {"path": "stimuli.lamp.intensity", "before": 600, "after": 300},
    ]
    restored = team.http.post(f"{team.experiment}/versions/1/restore", headers={"If-Match": '"3"'})
    assert ok(restored)["document"] == team.edited(name="Dim")
    history = ok(team.http.get(f"{team.experiment}/versions"))["items"]
    assert [version["number"] for version in history] == [4, 3, 2, 1]
    assert ok(team.http.get(f"{team.experiment}/versions/2"))["document"] == document


def test_names_are_unique_in_a_project(team):
    taken = team.http.post(f"{team.experiment}/copies", json={"name": "Two rooms"})
    assert refusal(taken) == (409, "name-taken")
    assert len(ok(team.http.get(f"{team.project}/experiments"))["items"]) == 1


@pytest.mark.parametrize(("what", "name"), [("experiment", "Two rooms"), ("project", "Pilot")])
def test_deleting_is_confirmed_by_name_and_takes_the_results_along(what, name, team, deployment):
    path, run, batch = getattr(team, what), team.run_id, team.batch_id
    assert refusal(team.http.delete(path, params={"confirm": "Other"})) == (409, "wrong-name")
    ok(team.http.delete(path, params={"confirm": name}))
    for gone in (path, f"/runs/{run}", f"/batches/{batch}"):
        assert refusal(team.http.get(gone)) == (404, "not-found")
    with deployment.sql() as db:
        assert not db.execute("select from recordings where run_id = %s", [run]).rowcount


def test_pages_neither_skip_nor_repeat_while_items_are_added(team):
    def copy(name):
        ok(team.http.post(f"{team.experiment}/copies", json={"name": name}))

    for name in "abcd":
        copy(name)
    names, page = [], {"next_cursor": ""}
    while page["next_cursor"] is not None:
        params = {"limit": 2, "cursor": page["next_cursor"]}
        page = ok(team.http.get(f"{team.project}/experiments", params=params))
        names += [item["name"] for item in page["items"]]
        copy(f"Later {len(names)}")
    assert names == [*"dcba", "Two rooms"]
