"""Who may open, steer and keep a live run."""

import json

import psycopg
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rodent.client.connection import ServiceError
from rodent.schemas.live import ACCESS_ENDED
from rodent_service.identity import digest_of

ELSEWHERE = "https://elsewhere.example"


def token_of(client):
    return client.connection.http.headers["Authorization"].removeprefix("Bearer ")


def as_session(deployment, client):
    """Make a client's token a sign-in, as a browser's is, and return its cookie."""
    with deployment.sql() as admin:
        query = """update accounts.tokens set kind = 'session', expires_at = now() + '1 day'
            where hash = %s"""
        admin.execute(query, [digest_of(token_of(client))])
    return f"rodent_session={token_of(client)}"


def refusal(action, *arguments, **options):
    with pytest.raises(ServiceError) as refused:
        action(*arguments, **options)
    return refused.value.code


def test_the_sign_in_and_the_origin_are_checked(deployment, wire, client, hosted):
    cookie, bearer = as_session(deployment, client), f"Bearer {token_of(client)}"
    for status, headers in [
        (401, {}),
        (401, {"Authorization": "Bearer wrong"}),
        (401, {"Cookie": "rodent_session=wrong", "Origin": deployment.url}),
        (403, {"Cookie": cookie}),
        (403, {"Cookie": cookie, "Origin": ELSEWHERE}),
        (403, {"Cookie": cookie, "Origin": "null"}),
        (403, {"Authorization": bearer, "Origin": ELSEWHERE}),
    ]:
        with pytest.raises(InvalidStatus) as refused:
            wire(**headers)
        assert refused.value.response.status_code == status, headers
    page = wire(Cookie=cookie, Origin=deployment.url)
    assert page.ask(type="start", experiment_id=hosted.id)["running"]
    asked = {"document": hosted.to_dict(), "stimulus": "light"}
    assert deployment.http().post("/fields", json=asked).status_code == 401


def test_only_the_projects_researchers_open_runs(deployment, wire, client, project, hosted, join):
    with hosted.live() as live:
        live.step()
        openings = [
            {"type": "start", "experiment_id": hosted.id},
            {"type": "attach", "live_id": live.id},
            {"type": "continue", "run_id": live.save().id, "step": 0},
        ]
        limited = (
            deployment.login(client.create_token("Limited", **limit)["token"])
            for limit in ({"read_only": True}, {"project": client.create_project("Other")})
        )
        others = deployment.login(), join("observer"), *limited
        codes = "not-found", "role-too-low", "token-limited", "not-found"
        for other, code in zip(others, codes, strict=True):
            opened = wire(other)
            assert [opened.ask(**opening)["code"] for opening in openings] == [code] * 3
        assert live.step().step == 2
    listing = f"/projects/{project.id}/live-runs"
    assert refusal(others[0].connection.call, "GET", listing) == "not-found"
    assert len(others[1].connection.call("GET", listing)["items"]) == 1


def test_changes_take_scopes_and_bear_their_authors(client, project, hosted, join, model):
    with hosted.live() as live:
        live.step(5)
        live.change(doors={"gate": False}, stimuli={"tone": True})
        live.step(5)
        saved = live.save()
    member = join(scopes=["light"])
    with member.project(project.id).continue_live(saved.id, 8) as live:
        for change in (
            {"doors": {"gate": True}},
            {"stimuli": {"lamp": False, "food": False}},
            {"stimuli": {"tone": {"position": [5, 5]}}},
            {"controller": {"profile": "explorer"}},
            {"model": model},
        ):
            assert refusal(live.change, **change) == "scope-missing"
        live.change(stimuli={"lamp": False})
        authors = [(event["id"], event["author"]) for event in live.save().events]
    lead = client.user["id"]
    assert authors == [("gate", lead), ("tone", lead), ("lamp", member.user["id"])]


def test_the_database_checks_as_much_by_itself(deployment, hosted, join, model):
    with hosted.live() as live:
        live.change(model=model)
        live.step(3)
    member, observer, stranger = join(scopes=["light"]), join("observer"), deployment.login()

    def attempt(who, query, change=None, author=None):
        entry = {"step": 3, "change": change, "author": (author or who).user["id"]}
        with deployment.sql("gateway") as db, db.transaction(force_rollback=True):
            db.execute("select authenticate(%s)", [digest_of(token_of(who))])
            try:
                return db.execute(query, {"id": live.id, "journal": json.dumps([entry])}).rowcount
            except psycopg.Error as error:
                return error.diag.message_hint

    update = "update live_runs set journal = %(journal)s where id = %(id)s"
    insert = """insert into live_runs
        (project_id, experiment_id, version, document, steps, engine_version, journal, holder)
        select project_id, experiment_id, version, '{"stimuli": []}', steps, 1, %(journal)s, holder
        from live_runs where id = %(id)s"""
    lamp = {"stimuli": {"lamp": {"active": False}}}
    for query in (update, insert):
        assert attempt(member, query, lamp) == 1
        assert attempt(member, query, {"doors": {"gate": True}}) == "scope-missing"
        assert attempt(member, query, {"stimuli": {"tone": {"active": True}}}) == "scope-missing"
        assert attempt(member, query, lamp, author=observer) == "forbidden"
        assert attempt(stranger, query, lamp) == 0
    assert attempt(observer, update, lamp) == 0
    assert attempt(observer, insert, lamp) == "role-too-low"
    for table, key in (("live_runs", "id"), ("live_actions", "live_id")):
        rows = f"from {table} where {key} = %(id)s"
        assert [attempt(who, f"select {rows}") for who in (observer, stranger)] == [1, 0]
        assert [attempt(who, f"delete {rows}") for who in (observer, stranger)] == [0, 0]
    save = "select save_live_run(%(id)s, '{}', '')"
    assert [attempt(who, save) for who in (observer, stranger)] == ["role-too-low", "not-found"]


def test_whoever_loses_access_is_cut_off(deployment, wire, project, hosted, join):
    removed, demoted, signed_out, revoked = members = [join() for _ in range(4)]
    as_session(deployment, signed_out)
    wires = [(wire(member), wire(member)) for member in members]
    for idle, running in wires:
        idle.ask(type="start", experiment_id=hosted.id, paused=True)
        running.ask(type="start", experiment_id=hosted.id)
    with removed.project(project.id).experiment(hosted.id).live() as live:
        project.remove_member(removed.user["email"])
        assert refusal(live.step) == "access-ended"
    project.change_member(demoted.user["email"], role="observer")
    signed_out.logout()
    revoked.revoke_token(revoked.tokens()[0]["id"])
    for opened in (opened for pair in wires for opened in pair):
        with pytest.raises(ConnectionClosed) as closed:
            opened.read_to_the_end()
        assert closed.value.rcvd.code == ACCESS_ENDED


def test_a_colleagues_changes_are_inherited_without_their_scopes(
    client, project, hosted, join, model
):
    changes = {10: {"doors": {"gate": False}, "stimuli": {"tone": True}}}
    theirs = join(scopes=["light"]).project(project.id)
    for stored in (
        hosted.submit_run(60, changes=changes, model=model).wait(),
        hosted.submit_batch([4, 5], 60, changes=changes, start="random").wait().run(5),
        hosted.run(60, changes=changes).save(),
    ):
        with theirs.continue_live(stored.id, 30) as live:
            live.step(30)
            assert live.save().digest() == stored.digest()
            assert live.events[-1]["author"] == client.user["id"]
