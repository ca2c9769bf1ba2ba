from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import limits
import pytest
from anyio.from_thread import start_blocking_portal

import rodent
from rodent.schemas.differences import differences
from rodent_service.settings import WeatherSettings
from rodent_service.web import INTERNAL_HEADER
from rodent_weather import open_meteo
from rodent_weather.app import create_app
from tests.support.deployment import eventually, free_port

KEY = "k" * 32
BERLIN = {"name": "Berlin", "latitude": 52.52, "longitude": 13.41, "timezone": "Europe/Berlin"}


class Service:
    def __init__(self, portal, http, document):
        self.portal, self.http, self.document = portal, http, document

    def places(self, name):
        return self.portal.call(partial(self.http.get, "/weather/places", params={"name": name}))

    def ask(self, time="2024-07-01T14:00", zone="Europe/Berlin", document=None):
        place = BERLIN | {"timezone": zone}
        asked = {"document": document or self.document, "place": place, "time": time}
        return self.portal.call(partial(self.http.post, "/weather/suggestions", json=asked))

    def suggestions(self, *arguments, **options):
        reply = self.ask(*arguments, **options)
        assert reply.status_code == 200, reply.text
        return {found["id"]: found for found in reply.json()["suggestions"]}

    def accept_all(self, exp):
        for suggestion in self.suggestions(document=exp.to_dict()).values():
            exp.edit(suggestion["patch"])


@pytest.fixture
def start(meteo, exp):
    with start_blocking_portal() as portal, ExitStack() as stack:

        def start(**settings):
            app = create_app(WeatherSettings(internal_key=KEY, **meteo.settings | settings))
            lifespan = app.app.router.lifespan_context(app.app)
            stack.enter_context(portal.wrap_async_context_manager(lifespan))
            http = httpx.AsyncClient(
                transport=httpx.ASGITransport(app),
                base_url="http://weather",
                headers={INTERNAL_HEADER: KEY},
            )
            return Service(portal, http, exp.to_dict())

        yield start


@pytest.fixture
def service(start):
    return start()


def assert_refused(reply, status, code, words):
    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert words in reply.json()["detail"]


def days_from_now(days, clock="12:00"):
    return f"{datetime.now(UTC).date() + timedelta(days)}T{clock}"


def test_places_come_with_their_credit(service):
    found = service.places(" berlin ").json()
    position = {"latitude": 52.52437, "longitude": 13.41053}
    assert found["items"] == [BERLIN | position | {"name": "Berlin, Germany"}]
    assert "GeoNames" in found["attribution"]["text"]
    assert service.places("Gießen").json()["items"][0]["name"] == "Gießen"
    assert service.places("Atlantis").json()["items"] == []


def test_a_missing_coordinate_is_zero_and_a_place_needs_a_time_zone(service):
    island = {"name": "Null Island", "latitude": 0, "longitude": 0, "timezone": "Etc/GMT"}
    assert service.places("Null").json()["items"] == [island]


def test_only_the_gateway_may_ask(service, meteo):
    del service.http.headers[INTERNAL_HEADER]
    assert (service.places("Berlin").status_code, service.ask().status_code) == (403, 403)
    assert meteo.calls == []


@pytest.mark.parametrize(
    ("days", "source"),
    [(15, "forecast"), (0, "forecast"), (-4, "forecast"), (-9, "archive"), (-93, "archive")],
)
def test_the_date_chooses_a_source_that_has_it(service, meteo, days, source):
    found = service.ask(days_from_now(days)).json()
    assert (found["source"], found["skipped"]) == (f"Open-Meteo {source}", {})
    assert [call["path"] for call in meteo.calls] == [f"/{source}"]


@pytest.mark.parametrize(
    ("time", "zone", "instant", "hour_ending"),
    [
        ("2024-07-01T14:00", "Europe/Berlin", 112, 112),
        ("2024-01-01T14:00", "Europe/Berlin", 113, 113),
        ("2024-07-01T14:10", "Europe/Berlin", 112, 113),
        ("2024-07-01T14:40", "Europe/Berlin", 113, 113),
        ("2024-07-02T01:10", "Europe/Berlin", 123, 200),
        ("2024-07-01T17:40", "Asia/Kolkata", 112, 113),
        ("2024-07-02T05:45", "Asia/Kathmandu", 200, 200),
        ("2024-07-01T22:00", "America/St_Johns", 201, 201),
        ("2024-07-01T12:00Z", "Asia/Tokyo", 112, 112),
        ("2023-04-02T01:00", "Australia/Sydney", 114, 114),  # the clocks go back at 03:00
        ("2023-04-02T04:00", "Australia/Sydney", 118, 118),
        ("2023-04-02T02:00+11:00", "Australia/Sydney", 115, 115),
        ("2023-04-02T02:00+10:00", "Australia/Sydney", 116, 116),
        ("2022-10-02T01:00", "Australia/Sydney", 115, 115),  # and forward at 02:00
        ("2022-10-02T03:00", "Australia/Sydney", 116, 116),
        ("1940-01-01T00:00", "UTC", 100, 100),
    ],
)
def test_values_come_from_the_right_rows(service, meteo, time, zone, instant, hour_ending):
    """Each value is its row's day and hour in UTC, as in 112 for noon on the first."""
    for name in ("wind_speed_10m", "precipitation", "shortwave_radiation"):
        meteo.values[name] = lambda hour: 100 * hour.day + hour.hour
    found = service.suggestions(time, zone)
    assert found["sound"]["values"] == {
        "precipitation": f"{hour_ending} mm",
        "wind_speed_10m": f"{instant} km/h",
    }
    assert found["light"]["values"]["shortwave_radiation"] == f"{hour_ending} W/m²"


@pytest.mark.parametrize(
    ("time", "zone", "code", "words"),
    [
        ("2024-03-31T02:30", "Europe/Berlin", "no-such-time", "skip 02:30"),
        ("2024-10-27T02:30", "Europe/Berlin", "ambiguous-time", "+02:00 or 2024-10-27T02:30+01"),
        ("2024-04-07T01:45", "Australia/Lord_Howe", "ambiguous-time", "+10:30"),
        ("1939-12-31T12:00", "UTC", "no-weather", "from 1940-01-01"),
        ("1940-01-01T00:30", "Europe/Berlin", "no-weather", "from 1940-01-01"),
        ("8000-01-01T00:00", "UTC", "no-weather", "from 1940-01-01"),
        ("0001-01-01T00:00", "Asia/Tokyo", "no-weather", "year 1"),
        ("9999-12-31T23:59", "America/Lima", "no-weather", "year 9999"),
        ("2024-07-01T12:00", "Mars/Olympus", "invalid-request", "not a time zone"),
        ("2024-07-01T12:00", "Europe", "invalid-request", "not a time zone"),
        ("2024-07-01T12:00", "", "invalid-request", "not a time zone"),
        ("noon", "UTC", "invalid-request", "time"),
        ("1400", "UTC", "invalid-request", "date and time"),
        (2024, "UTC", "invalid-request", "date and time"),
    ],
)
def test_a_time_without_weather_is_refused_without_a_call(service, meteo, time, zone, code, words):
    assert_refused(service.ask(time, zone), 422, code, words)
    assert meteo.calls == []


def test_the_forecast_ends_with_its_last_row(service):
    assert service.ask(days_from_now(15, "23:00"), "UTC").status_code == 200
    assert_refused(service.ask(days_from_now(15, "23:10"), "UTC"), 422, "no-weather", "23:00")


@pytest.mark.parametrize(
    ("radiation", "cloud", "wind", "rain", "lux", "diffusion", "noise"),
    [
        (400, 50, 20, 4, 330, 50, 0.4),
        (0, 0, 0, 0, 0, 10, 0),
        (1000, 0, 5, 1, 550, 20, 0.175),
        (100, 100, 120, 49, 110, 250, 1),
    ],
)
def test_the_rules(service, meteo, exp, radiation, cloud, wind, rain, lux, diffusion, noise):
    meteo.values |= {"shortwave_radiation": radiation, "cloud_cover": cloud}
    meteo.values |= {"wind_speed_10m": wind, "precipitation": rain}
    service.accept_all(exp)
    assert exp.stimuli["weather_daylight"].intensity == lux
    assert exp.stimuli["food"].diffusion == diffusion
    assert exp.stimuli["weather_noise"].intensity == noise
    assert (exp.stimuli["lamp"].intensity, exp.stimuli["tone"].intensity) == (600, 0.8)
    assert exp.validate().diagnostics == []


def test_a_reply_shows_where_it_came_from(service):
    found = service.ask().json()
    assert (found["place"], found["time"]) == (BERLIN, "2024-07-01T14:00:00+02:00")
    assert found["attribution"]["url"] == "https://open-meteo.com/"
    light = found["suggestions"][0]
    assert (light["title"], light["scope"]) == ("Daylight of 330 lux from above", "light")
    assert light["values"] == {"shortwave_radiation": "400 W/m²", "cloud_cover": "50 %"}
    assert "110 lux for each W/m²" in light["rule"]


def test_temperature_and_humidity_are_only_context(service, exp):
    document, before = exp.to_dict(), exp.run(200).digest()
    exp.edit(service.suggestions()["context"]["patch"])
    assert exp.to_dict()["environment"] == {
        "source": "Open-Meteo archive",
        "place": "Berlin",
        "time": "2024-07-01T14:00+02:00",
        "temperature_c": 21.5,
        "humidity_percent": 60,
    }
    assert {d.path.split(".")[0] for d in differences(document, exp.to_dict())} == {"environment"}
    assert exp.run(200).digest() == before


@pytest.mark.parametrize("preset", rodent.templates())
def test_patches_fit_every_preset_alone_together_and_again(service, preset):
    exp = rodent.experiment(preset)
    found = service.suggestions(document=exp.to_dict())
    assert {"light", "sound", "context"} <= set(found)
    for suggestion in found.values():
        alone = rodent.experiment(preset)
        alone.edit(suggestion["patch"])
        assert alone.validate().diagnostics == []
    for suggestion in reversed(found.values()):
        exp.edit(suggestion["patch"])
    together = exp.to_dict()
    service.accept_all(exp)
    assert exp.to_dict() == together
    assert exp.validate().diagnostics == []
    sensed = exp.sense([exp.document.rat.start])
    assert sensed["weather_noise"][0] == pytest.approx(0.4, rel=0.02)
    assert sensed["weather_daylight"][0] == pytest.approx(0.33, rel=0.02)


def test_daylight_is_even_and_wind_carries_odour_further(service):
    field, maze = rodent.experiment("open_field"), rodent.experiment("four_room_arena")
    service.accept_all(field)
    corners = field.sense([[5, 5], [5, 95], [95, 95]])["weather_daylight"]
    assert corners == pytest.approx(0.33, rel=0.02)
    odour = next(source for source in maze.document.stimuli if source.type == "odour")
    away = [[odour.position[0], odour.position[1] - 25]]
    still = maze.sense(away, after_steps=30)[odour.id]
    service.accept_all(maze)
    assert maze.sense(away, after_steps=30)[odour.id] > still


def test_an_old_patch_cannot_do_quiet_harm(service, exp):
    found = service.suggestions()
    exp.edit(found["light"]["patch"])
    exp.edit(found["light"]["patch"])
    with pytest.raises(rodent.InvalidExperiment, match="weather_daylight"):
        exp.run(1)
    exp.edit([{"op": "remove", "path": "/stimuli/0"}])
    with pytest.raises(rodent.RodentError, match="test"):
        exp.edit(found["odour"]["patch"])


def test_accepting_again_switches_the_weathers_source_back_on(service, exp):
    service.accept_all(exp)
    exp.stimuli["weather_noise"].enabled = exp.stimuli["weather_noise"].active = False
    service.accept_all(exp)
    assert exp.sense([exp.document.rat.start])["weather_noise"][0] == pytest.approx(0.4)


def test_what_an_experiment_cannot_take_is_skipped_with_a_reason(service):
    exp = rodent.experiment("open_field")
    sound = {"type": "sound", "position": [50, 50], "radius": 9, "intensity": 0.1}
    exp.stimuli.add(id="weather_daylight", **sound)
    for number in range(64 - len(exp.document.stimuli)):
        exp.stimuli.add(id=f"hum{number}", **sound)
    skipped = service.ask(document=exp.to_dict()).json()["skipped"]
    assert "Rename" in skipped["light"]
    assert "no odour" in skipped["odour"]
    assert "at most 64" in skipped["sound"]
    assert_refused(service.ask(document={"name": "Bare"}), 422, "invalid-experiment", "arena")


@pytest.mark.parametrize("value", [None, float("nan"), -999, 1e30, True, "12"])
def test_a_missing_or_impossible_value_is_never_filled_in(service, meteo, value):
    meteo.values |= dict.fromkeys(("wind_speed_10m", "relative_humidity_2m"), value)
    found = service.ask().json()
    assert [suggestion["id"] for suggestion in found["suggestions"]] == ["light"]
    assert "wind_speed_10m" in found["skipped"]["odour"]
    assert "wind_speed_10m" in found["skipped"]["sound"]
    assert "relative_humidity_2m" in found["skipped"]["context"]


def test_other_units_are_not_mistaken(service, meteo):
    meteo.units["wind_speed_10m"] = "m/s"
    assert_refused(service.ask(), 503, "weather-unavailable", "not understood")


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        ((200, b"Unexpected error while streaming data"), 503, "not answer in JSON"),
        ((200, b"\xff\xfe\xfd"), 503, "not answer in JSON"),
        ((200, []), 503, "not understood"),
        ((200, {"results": [7], "hourly": {"time": []}}), 503, "not understood"),
        ((502, b"<html>"), 503, "error 502"),
        ((503, {"error": True, "reason": "Overloaded"}), 503, "error 503"),
        ((400, {"error": True, "reason": "Latitude must be in range"}), 422, "must be in range"),
    ],
)
def test_a_bad_reply_is_explained_and_not_kept(service, meteo, reply, status, words):
    code = "no-weather" if status == 422 else "weather-unavailable"
    for ask in (service.ask, lambda: service.places("Berlin")):
        meteo.next.append(reply)
        assert_refused(ask(), status, code, words)
        assert "Berlin" in ask().text


def test_silence_is_explained(start, meteo):
    unreachable = start(archive_url=f"http://127.0.0.1:{free_port()}/")
    assert_refused(unreachable.ask(), 503, "weather-unavailable", "could not be reached")
    meteo.open.clear()
    assert_refused(start(weather_timeout_s=0.2).ask(), 503, "weather-unavailable", "too long")


def test_replies_are_cached_by_place_and_day(service, meteo):
    meteo.values["wind_speed_10m"] = lambda hour: hour.hour
    for clock, wind in (("14:00", "12 km/h"), ("16:00", "14 km/h")):
        found = service.suggestions(f"2024-07-01T{clock}")
        assert found["odour"]["values"] == {"wind_speed_10m": wind}
        assert service.places("Atlantis").status_code == 200
    assert len(meteo.calls) == 2
    service.ask("2024-07-02T14:00")
    assert len(meteo.calls) == 3


def test_calls_go_one_at_a_time_and_few_wait(service, meteo, monkeypatch):
    monkeypatch.setattr(open_meteo, "_MOST_WAITING", 3)
    meteo.open.clear()
    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(service.places, "Berlin") for _ in range(4)]
        eventually(lambda: meteo.calls and any(future.done() for future in asked))
        meteo.open.set()
    assert sorted(future.result().status_code for future in asked) == [200, 200, 200, 429]
    assert len(meteo.calls) == 1


def test_the_allowance_holds_and_the_cache_outlasts_it(service, meteo, monkeypatch):
    monkeypatch.setattr(open_meteo, "_ALLOWANCE", limits.parse_many("2/minute; 2/day"))
    assert [service.places(name).status_code for name in ("aa", "bb", "aa")] == [200] * 3
    refused = service.places("cc")
    assert_refused(refused, 429, "weather-limit", "Wait")
    assert int(refused.headers["retry-after"]) > 80_000
    assert len(meteo.calls) == 2


def test_after_a_429_it_rests_at_no_cost_to_the_allowance(start, meteo, monkeypatch):
    monkeypatch.setattr(open_meteo, "_ALLOWANCE", limits.parse_many("3/day"))
    meteo.next += [(429, {"error": True, "reason": "Minutely API request limit exceeded"})] * 2
    service = start()
    for _ in range(3):
        assert_refused(service.ask(), 429, "weather-limit", "Wait")
    assert len(meteo.calls) == 1
    service = start(weather_rest_s=0.5)
    assert service.ask().status_code == 429
    assert eventually(lambda: service.ask().status_code == 200, 10)


def test_the_api_key_is_sent_only_if_there_is_one(start, meteo):
    start().ask()
    start(weather_api_key="").ask()
    start(weather_api_key="sesame").ask()
    assert [call.get("apikey") for call in meteo.calls] == [None, None, "sesame"]
