"""Through the gateway and the client, on a deployment whose processes these tests may end."""

import os
import re
import signal
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import rodent
from rodent_gateway.weather import CALLS_AN_HOUR
from rodent_service.identity import digest_of
from tests.support.deployment import Deployment, eventually

API_KEY = "open-sesame-0123456789"
PAGE = Path(__file__).parents[3] / "docs" / "weather.md"


@pytest.fixture(scope="module")
def lab(meteo_server, tmp_path_factory):
    own = Deployment(
        tmp_path_factory.mktemp("weather"), weather_api_key=API_KEY, **meteo_server.settings
    )
    with own:
        yield own


def share_of(lab, email):
    with lab.sql() as db:
        user = db.execute("select id from accounts.users where email = %s", [email]).fetchone()
    return digest_of(f"weather {user['id']}")


def test_the_manuals_example(lab, meteo):
    client = lab.login()
    hosted = client.create_project("Weather").create_experiment("Field", template="open_field")
    (example,) = re.findall(r"^```py\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    exec(example, {"client": client, "hosted": hosted})
    hosted.reload()
    assert (hosted.version, hosted.stimuli["weather_daylight"].intensity) == (2, 330)


def test_nothing_is_applied_until_accepted_and_scopes_hold(lab, meteo, two_rooms):
    project = lab.login().create_project("Weather")
    project.create_experiment("Rooms", document=two_rooms)
    email, token = lab.new_user()
    project.add_member(email, scopes=[])
    client = lab.login(token)
    hosted = client.project(project.id).experiment("Rooms")
    before = hosted.to_dict()
    found = hosted.weather_suggestions(client.places("Berlin").items[0], "2024-07-01T14:00")
    assert hosted.to_dict() == before == project.experiment("Rooms").to_dict()
    for suggestion in found.suggestions:
        hosted.edit(suggestion.patch)
        with pytest.raises(rodent.ServiceError, match=f"do not hold: {suggestion.scope}"):
            hosted.save()
        project.change_member(email, scopes=[suggestion.scope])
        hosted.save()
    assert hosted.version == 5


def test_the_api_key_is_neither_echoed_nor_logged(lab, meteo):
    meteo.next += [(400, {"error": True, "reason": f"The key {API_KEY} is invalid"}), (200, b"?")]
    http = lab.http(lab.new_user()[1])
    replies = [http.get("/weather/places", params={"name": "Keyed"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [422, 503, 200]
    assert {call["apikey"] for call in meteo.calls} == {API_KEY}
    for text in (*(reply.text for reply in replies), lab.log("weather"), lab.log("gateway")):
        assert API_KEY not in text


def test_the_client_does_not_hammer_a_failing_open_meteo(lab, meteo):
    meteo.next += [(503, {"error": True, "reason": "Overloaded"})] * 3
    client = lab.login()
    client.projects()
    with pytest.raises(rodent.ServiceError, match="Open-Meteo answered with the error 503"):
        client.places("Overloaded")
    assert len(meteo.calls) == 1


def test_each_user_signs_in_and_has_a_share(lab, meteo):
    assert lab.http().get("/weather/places?name=Berlin").status_code == 401
    assert lab.http("wrong").get("/weather/places?name=Berlin").status_code == 401
    email, token = lab.new_user()
    http = lab.http(token)
    assert http.get("/weather/places?name=Berlin").status_code == 200
    with lab.sql() as db:
        query = "update accounts.throttles set tries = %s where key = %s"
        db.execute(query, [CALLS_AN_HOUR - 1, share_of(lab, email)])
    assert [http.get("/weather/places?name=Berlin").status_code for _ in "ab"] == [200, 429]
    assert lab.login().places("Berlin").items


@contextmanager
def kept_down(lab, *names):
    """The launcher starts a service again, so end each one that it starts."""
    done, ended = threading.Event(), set()

    def end_all():
        for name in names:
            with suppress(ValueError, FileNotFoundError, ProcessLookupError):
                if (pid := lab.pid(name)) not in ended:
                    ended.add(pid)
                    os.kill(pid, signal.SIGKILL)

    def keep_ending():
        while not done.wait(0.05):
            end_all()

    end_all()
    (thread := threading.Thread(target=keep_ending)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_without_the_registry_and_the_weather_the_rest_works(lab, meteo, two_rooms):
    email, token = lab.new_user()
    http, project = lab.http(token), lab.login(token).create_project("Outage")
    version = project.save_model("Ahead", [([[0, 0]] * 31, [0, 1])])
    models = f"/projects/{project.id}/models"
    with kept_down(lab, "registry", "weather"):
        for reply, name in (
            (http.get(models), "The model registry"),
            (http.post(models, files={"onnx": b"?" * 1_000_000}), "The model registry"),
            (http.get("/weather/places?name=Berlin"), "The weather service"),
        ):
            assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
            assert reply.json()["detail"].startswith(name)
        hosted = project.create_experiment("Rooms", document=two_rooms)
        assert hosted.submit_run(50, model=version).wait(60).provenance["steps"] == 50
        assert http.get(f"{lab.url}/readyz").status_code == 200
    with lab.sql() as db:
        query = "select tries from accounts.throttles where key = %s"
        assert db.execute(query, [share_of(lab, email)]).fetchone() == {"tries": 0}
    assert eventually(lambda: http.get(models).is_success)
