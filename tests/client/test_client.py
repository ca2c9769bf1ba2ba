import functools
import time

import pandas as pd
import pyotp
import pytest

import rodent
from tests.support.team import PASSWORD, ok, own_source


@pytest.fixture
def client(deployment, team):
    return deployment.login(team.lead.token)


@pytest.fixture
def hosted(client, team):
    return client.project(team.id).experiment(team.experiment_id)


def code_of(call, *arguments, **options):
    with pytest.raises(rodent.ServiceError) as raised:
        call(*arguments, **options)
    return raised.value.code


def test_the_public_calls(client, tmp_path):
    project = client.create_project("Lighting pilot", template="open_field")
    member = project.add_member("colleague@lab.example", role="researcher", scopes=["light"])
    assert (member["scopes"], member["status"]) == (["light"], "invited")
    hosted = project.create_experiment("Baseline", template="open_field")
    hosted = client.project(project.id).experiment(hosted.id)
    hosted.treatment.condition = "placebo"
    hosted.save()
    assert hosted.save_as_new("Variant").treatment.condition == "placebo"
    assert client.project("Lighting pilot").experiment("Baseline").version == 2

    batch = hosted.submit_batch(seeds=range(1, 21), steps=100).wait()
    local = hosted.run_batch(seeds=range(1, 21), steps=100)
    pd.testing.assert_frame_equal(batch.to_dataframe(), local.to_dataframe(), check_exact=True)
    assert batch.run(seed=17).digest() == local.run(seed=17).digest()
    files = [table.export(tmp_path / f"{n}.csv") for n, table in enumerate([batch, local])]
    assert files[0].read_bytes() == files[1].read_bytes()

    run = hosted.run(steps=500)
    with pytest.raises(rodent.RodentError, match=r"save\(\) first"):
        run.review_link(step=400)
    run.save()
    assert run.review_link(step=400).endswith(f"/runs/{run.id}?step=400")
    assert project.run(run.save().id).digest() == run.digest()
    assert [found["origin"] for found in project.runs()] == ["uploaded", "batch"]


def test_signing_in_with_a_password(deployment, team):
    email, guest = team.lead.email, deployment.http()
    ok(guest.post("/auth/recover", json={"email": email}, headers=own_source()))
    link = {"token": deployment.mailed_token(email, "reset"), "password": PASSWORD}
    ok(guest.post("/auth/reset", json=link))
    assert code_of(rodent.login, deployment.url, email=email, password="x") == "wrong-credentials"
    with rodent.login(deployment.url, email=email, password=PASSWORD) as client:
        assert [project.name for project in client.projects()] == ["Pilot"]
        ask = functools.partial(client.connection.call, "POST")
        totp = pyotp.TOTP(ask("/me/totp", json={"password": PASSWORD})["secret"])
        ask("/me/totp/confirm", json={"code": totp.now()})
        client.logout()
        assert code_of(client.projects) == "unauthenticated"
    credentials = {"email": email, "password": PASSWORD}
    assert code_of(rodent.login, deployment.url, **credentials) == "code-required"
    with rodent.login(deployment.url, **credentials, code=totp.at(time.time() + 30)) as client:
        assert client.user["has_second_factor"]


def test_a_terminal_shows_a_progress_bar(hosted, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    hosted.submit_batch([1], 10).wait()
    assert "Runs" in capsys.readouterr().err


def test_a_wrong_address_or_token_is_named(deployment):
    assert code_of(rodent.login, deployment.url, token="wrong") == "unauthenticated"
    with pytest.raises(rodent.RodentError, match="Check the address"):
        rodent.login(f"{deployment.url}/docs", token="wrong")
    with pytest.raises(rodent.RodentError, match="https://"):
        rodent.login("lab.example", token="wrong")
    with pytest.raises(rodent.RodentError, match="Give an API token"):
        rodent.login(deployment.url)


def test_a_stale_save_keeps_the_edits_for_saving_as_new(hosted, team):
    ok(team.save(team.edited(notes="Theirs")))
    hosted.stimuli["lamp"].intensity = 5
    assert code_of(hosted.save) == "stale-version"
    assert hosted.save_as_new("Mine").stimuli["lamp"].intensity == 5
    hosted.reload()
    assert hosted.differences() == [{"path": "notes", "before": "", "after": "Theirs"}]
    hosted.restore(1)
    hosted.rename("Renamed")
    assert (hosted.to_dict(), len(hosted.versions())) == (team.edited(name="Renamed"), 4)


def test_faults_in_a_document_come_with_diagnostics(hosted):
    with pytest.raises(rodent.InvalidExperiment) as raised:
        hosted.submit_batch([1], variants={"far": {"doors.gate.position": [70, 50]}})
    assert raised.value.diagnostics[0].message.startswith("Variant 'far'")


def test_workers_run_only_what_is_saved(hosted):
    hosted.doors["gate"].width = 14
    with pytest.raises(rodent.RodentError, match=r"doors\.gate\.width is edited but not saved"):
        hosted.submit_batch([1])
    run = hosted.run(steps=10)
    assert code_of(run.save) == "other-document"
    hosted.save()
    assert hosted.submit_run(10).wait().digest() == run.save().digest()


def test_a_change_that_comes_too_late_is_warned_of_as_it_is_locally(hosted):
    with pytest.warns(rodent.RodentWarning, match="step 50 never happens") as told:
        hosted.submit_batch([1], 10, changes={50: {"doors": {"gate": False}}})
    assert told[0].filename == __file__


def test_waiting_times_out_and_tells_of_a_cancellation(hosted):
    job = hosted.submit_batch(range(10_000), 100_000, idempotency_key="long")
    try:
        assert hosted.submit_batch(range(10_000), 100_000, idempotency_key="long").id == job.id
        with pytest.raises(rodent.RodentError, match="Wait again"):
            job.wait(timeout=0)
    finally:
        job.cancel()
    with pytest.raises(rodent.RodentError, match="cancelled"):
        job.wait()


def test_members_and_tokens(client, deployment, team):
    project, person = client.project("Pilot"), team.add("researcher")
    assert project.change_member(person.email, scopes="light")["scopes"] == ["light"]
    theirs = deployment.login(person.token).project(team.id).experiment("Two rooms")
    theirs.doors["gate"].open = False
    assert code_of(theirs.save) == "scope-missing"
    project.remove_member(person.email)
    assert code_of(theirs.reload) == "not-found"
    made = client.create_token("Reader", project=project, read_only=True)
    reader = deployment.login(made["token"]).project(team.id)
    assert code_of(reader.rename, "Mine") == "token-limited"
    client.revoke_token(made["id"])
    assert code_of(reader.audit) == "unauthenticated"


def test_slips_are_named(client, hosted):
    project = client.project("Pilot")
    for slip, message in (
        (lambda: client.project("Pilto"), "Did you mean 'Pilot'"),
        (lambda: project.experiment("two room"), "Did you mean 'Two rooms'"),
        (lambda: project.batch("latest"), "'latest' is not an id"),
        (lambda: project.add_member("a@lab.example", scopes=["lights"]), "'light'"),
        (lambda: project.create_experiment("Empty"), "`template` or `document`"),
        (lambda: hosted.submit_batch(10), "range"),
        (lambda: hosted.submit_batch([1], idempotency_key="é"), "ASCII"),
        (lambda: project.delete("pilot"), "not the project's name"),
    ):
        with pytest.raises(rodent.RodentError, match=message):
            slip()
