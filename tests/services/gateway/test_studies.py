"""What the routes of studies and fits add to those of batches."""

import json

import pytest

from tests.support.team import SMALL_DESIGN, Team, ok, refusal

HIDDEN = (404, "not-found")
LONG = {"power": {"sizes": [3], "pool": 100_000, "replicates": 100}}


def with_override(overrides):
    groups = [{"name": "control"}, {"name": "other", "overrides": overrides}]
    return {"design": SMALL_DESIGN | {"groups": groups}}


def test_a_check_gives_the_size_or_each_faults_place(team):
    http, path = team.add("observer").http, f"{team.measured}/studies/check"
    sound = ok(http.post(path, json={"design": SMALL_DESIGN}))
    assert sound["ok"]
    assert (sound["size"]["animals"], sound["size"]["steps"]) == (200, 200 * 20)
    assert sound["size"]["variation_source"] == "default"
    for asked, place in (
        ({"design": SMALL_DESIGN | {"animals": 1}}, "/animals"),
        ({"design": SMALL_DESIGN | {"control": "nobody"}}, "/control"),
        (with_override({"stimuli.absent.intensity": 3}), "/groups/1/overrides"),
    ):
        found = ok(http.post(path, json=asked))
        assert (found["ok"], found["size"]) == (False, None)
        errors = [one for one in found["diagnostics"] if one["severity"] == "error"]
        assert [one["pointer"] for one in errors] == [place]
        reply = team.http.post(f"{team.measured}/studies", json=asked)
        assert refusal(reply) == (422, "invalid-experiment")
        assert reply.json()["diagnostics"] == found["diagnostics"]
    assert ok(http.get(f"{team.project}/studies"))["items"] == []


@pytest.mark.parametrize(
    ("overrides", "scope"),
    [
        ({"stimuli.lamp.intensity": 30}, None),
        ({"treatment.condition": "medicine"}, "treatment"),
        ({"controller.parameters.run_speed": 30}, "rodent"),
    ],
)
def test_a_groups_overrides_take_their_scopes(team, overrides, scope):
    http, asked = team.add("researcher", ["light"]).http, with_override(overrides)
    reply = http.post(f"{team.measured}/studies", json={"design": asked["design"] | LONG})
    if scope:
        assert refusal(reply) == (403, "scope-missing")
        assert f"hold: {scope}." in reply.json()["detail"]
        assert ok(http.get(f"{team.project}/studies"))["items"] == []
    else:
        assert ok(http.post(f"/studies/{ok(reply)['id']}/cancel"))["state"] == "cancelled"


def test_an_unfinished_study_counts_streams_and_cancels(deployment, second_gateway, team):
    http = second_gateway(quota_active_batches=1).http(team.lead.token)
    asked = {"design": SMALL_DESIGN | LONG}
    study = f"/studies/{ok(http.post(f'{team.measured}/studies', json=asked))['id']}"
    assert refusal(http.post(f"{team.measured}/studies", json=asked)) == (429, "too-many-jobs")
    assert refusal(http.get(f"{study}/files/report.html")) == (409, "not-done")
    with http.stream("GET", f"{study}/events") as stream:
        ok(team.http.post(f"{study}/cancel"))
        events = [json.loads(line[5:]) for line in stream.iter_lines() if line]
    assert (events[-1]["state"], events[-1]["animals_total"]) == ("cancelled", 200_000)
    assert ok(http.get(f"{team.project}/audit"))["items"][0]["action"] == "study.cancelled"


def test_each_kind_of_work_answers_only_on_its_own_routes(team):
    ids = {"batches": team.batch_id, "studies": team.study_id, "fits": team.fit_id}
    for kind, own in ids.items():
        assert [one["id"] for one in ok(team.http.get(f"{team.project}/{kind}"))["items"]] == [own]
        for other in set(ids.values()) - {own}:
            for method, part in (("GET", ""), ("POST", "/cancel"), ("DELETE", "")):
                assert refusal(team.http.request(method, f"/{kind}/{other}{part}")) == HIDDEN
    for part in ("results", "measures", "readouts", "runs/1"):
        assert refusal(team.http.get(f"/batches/{team.study_id}/{part}")) == HIDDEN


def test_a_fit_takes_no_run_of_another_project(deployment, team):
    elsewhere = Team(deployment, team.lead).run_id
    for asked in ({"runs": [elsewhere]}, {"runs": [team.run_id], "held_out": [elsewhere]}):
        assert refusal(team.http.post(f"{team.experiment}/fits", json=asked)) == HIDDEN
