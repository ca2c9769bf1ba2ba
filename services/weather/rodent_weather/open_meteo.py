"""Calls to Open-Meteo: cached, one at a time, and within its free allowance."""

import asyncio
import math
import time
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple, TypeVar

import httpx
import limits
from cachetools import TTLCache

from rodent.schemas.weather import Place
from rodent_service.problems import Problem
from rodent_service.settings import WeatherSettings

Reading = TypeVar("Reading")
Values = dict[str, float | None]


class Variable(NamedTuple):
    unit: str
    lowest: float
    highest: float
    over_the_hour: bool = False


VARIABLES = {
    "temperature_2m": Variable("°C", -100, 100),
    "relative_humidity_2m": Variable("%", 0, 100),
    "cloud_cover": Variable("%", 0, 100),
    "wind_speed_10m": Variable("km/h", 0, 500),
    "shortwave_radiation": Variable("W/m²", 0, 2000, over_the_hour=True),
    "precipitation": Variable("mm", 0, 1000, over_the_hour=True),
}

FIRST_DAY, DAYS_AHEAD = date(1940, 1, 1), 15
ARCHIVE_LAG_DAYS = 7
"""The archive runs five days behind, so anything more recent comes from the forecast."""
_ALLOWANCE = limits.parse_many("500/minute; 4500/hour; 9000/day")
_MOST_WAITING = 20


class Weather(NamedTuple):
    source: str
    values: Values


def _unanswered(cause: str) -> Problem:
    return Problem(
        503, "weather-unavailable", f"Open-Meteo {cause}. Try again later.", {"Retry-After": "30"}
    )


def _busy(seconds: float) -> Problem:
    wait = max(math.ceil(seconds), 1)
    return Problem(
        429,
        "weather-limit",
        f"The allowance of weather look-ups is used up. Wait {wait} s.",
        {"Retry-After": str(wait)},
    )


class OpenMeteo:
    def __init__(self, settings: WeatherSettings) -> None:
        self._settings = settings
        self.http = httpx.AsyncClient(timeout=settings.weather_timeout_s)
        self._cache: TTLCache[object, Any] = TTLCache(2000, 3600)
        self._limiter = limits.strategies.MovingWindowRateLimiter(limits.storage.MemoryStorage())
        self._turn, self._waiting, self._rest_until = asyncio.Lock(), 0, 0.0

    async def places(self, name: str) -> list[Place]:
        return await self._get(self._settings.geocoding_url, _places, name=name, count=10)

    async def weather(self, place: Place, moment: datetime, today: date) -> Weather:
        """Times are in UTC, as are the rows asked for: its local labels ignore clock changes."""
        hour = moment.replace(minute=0, second=0, microsecond=0)
        # A mean or a total is labelled with the end of its hour.
        nearest, ending = (
            hour + timedelta(hours=moment.minute >= 30),
            hour + timedelta(hours=moment > hour),
        )
        last_day = today + timedelta(DAYS_AHEAD)
        if hour.date() < FIRST_DAY or ending.date() > last_day:
            raise Problem(
                422,
                "no-weather",
                f"There is weather from {FIRST_DAY} 00:00 to {last_day} 23:00, in UTC. "
                "Choose a time within that.",
            )
        is_past = ending.date() < today - timedelta(ARCHIVE_LAG_DAYS)
        hours = await self._get(
            self._settings.archive_url if is_past else self._settings.forecast_url,
            _hours,
            latitude=round(place.latitude, 4),
            longitude=round(place.longitude, 4),
            hourly=",".join(VARIABLES),
            start_date=hour.date().isoformat(),
            end_date=ending.date().isoformat(),
            timezone="GMT",
        )
        values = {}
        for name, variable in VARIABLES.items():
            label = f"{ending if variable.over_the_hour else nearest:%Y-%m-%dT%H:%M}"
            values[name] = hours[name].get(label)
        return Weather("Open-Meteo archive" if is_past else "Open-Meteo forecast", values)

    async def _get(
        self, url: str, read: Callable[[dict[str, Any]], Reading], **params: Any
    ) -> Reading:
        """Only what could be read is cached, so that a bad reply is not served again."""
        key = url, *params.values()
        found: Reading | None = self._cache.get(key)
        if found is not None:
            return found
        if self._waiting >= _MOST_WAITING:
            raise _busy(5)
        self._waiting += 1
        try:
            async with asyncio.timeout(self._settings.weather_timeout_s), self._turn:
                if (found := self._cache.get(key)) is None:
                    found = self._cache[key] = read(await self._call(url, params))
                return found
        except (TimeoutError, httpx.TimeoutException):
            raise _unanswered("took too long to answer") from None
        except httpx.HTTPError:
            raise _unanswered("could not be reached") from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise _unanswered("answered in a form that is not understood") from None
        finally:
            self._waiting -= 1

    async def _call(self, url: str, params: dict[str, Any]) -> Any:
        self._spend()
        key = self._settings.weather_api_key
        secret = {"apikey": key.get_secret_value()} if key else {}
        answer = await self.http.get(url, params=params | secret)
        if answer.status_code == 429:
            self._rest_until = time.monotonic() + self._settings.weather_rest_s
            raise _busy(self._settings.weather_rest_s)
        if not answer.is_success and answer.status_code != 400:
            raise _unanswered(f"answered with the error {answer.status_code}")
        try:
            reply = answer.json()
        except ValueError:
            raise _unanswered("did not answer in JSON") from None
        if reply.get("error") or not answer.is_success:
            reason = str(reply["reason"])
            if key:
                reason = reason.replace(key.get_secret_value(), "(the API key)")
            raise Problem(422, "no-weather", f"Open-Meteo refused: {reason[:200]}")
        return reply

    def _spend(self) -> None:
        """A call that is not made is not counted."""
        if (rest := self._rest_until - time.monotonic()) > 0:
            raise _busy(rest)
        for allowance in reversed(_ALLOWANCE):  # the longest wait first
            if not self._limiter.test(allowance):
                raise _busy(self._limiter.get_window_stats(allowance).reset_time - time.time())
        for allowance in _ALLOWANCE:
            self._limiter.hit(allowance)


def _places(reply: dict[str, Any]) -> list[Place]:
    """Fields that are empty, or zero, are left out of its replies."""
    places = []
    for found in reply.get("results", []):
        if "timezone" in found:  # without one, a local time means nothing
            parts = filter(None, (found["name"], found.get("admin1"), found.get("country")))
            position = {side: found.get(side, 0) for side in ("latitude", "longitude")}
            name = ", ".join(dict.fromkeys(parts))
            places.append(Place(name=name, timezone=found["timezone"], **position))
    return places


def _hours(reply: dict[str, Any]) -> dict[str, Values]:
    """Return each variable by hour. Nulls, and values that no weather has, are left out."""
    if reply.get("utc_offset_seconds"):
        raise ValueError("the rows are not in UTC")
    columns, hours = reply["hourly"], {}
    for name, (unit, lowest, highest, _) in VARIABLES.items():
        hours[name] = {
            hour: value
            for hour, value in zip(columns["time"], columns[name], strict=True)
            if type(value) in (int, float) and lowest <= value <= highest
        }
        if hours[name] and reply["hourly_units"][name] != unit:
            raise ValueError(f"{name} is not in {unit}")
    return hours
