"""Calls to Open-Meteo: cached, one at a time, and within its free allowance."""

import asyncio
import math
import time
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import httpx
import limits
from cachetools import TTLCache
from pydantic import ValidationError

from rodent.schemas.weather import Place
from rodent_service.problems import Problem
from rodent_service.settings import WeatherSettings

INSTANT = {
    "temperature_2m": "°C",
    "relative_humidity_2m": "%",
    "cloud_cover": "%",
    "wind_speed_10m": "km/h",
}
OVER_THE_HOUR = {"shortwave_radiation": "W/m²", "precipitation": "mm"}
UNITS = INSTANT | OVER_THE_HOUR

FIRST_DAY, DAYS_AHEAD = date(1940, 1, 1), 15
ARCHIVE_LAG_DAYS = 7
"""The archive runs five days behind, so anything more recent comes from the forecast."""
_ALLOWANCE = limits.parse_many("500/minute; 4500/hour; 9000/day")
_MOST_WAITING = 20


class Weather(NamedTuple):
    source: str
    values: dict[str, float | None]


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
        self._cache: TTLCache[object, dict[str, Any]] = TTLCache(2000, 3600)
        self._limiter = limits.strategies.MovingWindowRateLimiter(limits.storage.MemoryStorage())
        self._turn, self._waiting, self._rest_until = asyncio.Lock(), 0, 0.0

    async def places(self, name: str) -> list[Place]:
        results = (
            await self._get(self._settings.geocoding_url, name=name.casefold(), count=10)
        ).get("results", [])
        try:
            return [_place(found) for found in results if found.get("timezone")]
        except (AttributeError, KeyError, TypeError, ValidationError):
            raise _unanswered("answered in a form that is not understood") from None

    async def weather(self, place: Place, moment: datetime, today: date) -> Weather:
        """`moment` and `today` are in UTC, as are the rows asked for: its local labels ignore clock changes."""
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
                f"There is weather from {FIRST_DAY} to {last_day}, in UTC. Choose a time within that.",
            )
        is_past = ending.date() < today - timedelta(ARCHIVE_LAG_DAYS)
        reply = await self._get(
            self._settings.archive_url if is_past else self._settings.forecast_url,
            latitude=round(place.latitude, 4),
            longitude=round(place.longitude, 4),
            hourly=",".join(UNITS),
            start_date=hour.date().isoformat(),
            end_date=ending.date().isoformat(),
            timezone="GMT",
        )
        try:
            values = {
                name: _value(reply, name, nearest if name in INSTANT else ending) for name in UNITS
            }
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise _unanswered("answered in a form that is not understood") from None
        return Weather("Open-Meteo archive" if is_past else "Open-Meteo forecast", values)

    async def _get(self, url: str, **params: Any) -> dict[str, Any]:
        key = url, *params.values()
        if (cached := self._cache.get(key)) is not None:
            return cached
        if self._waiting >= _MOST_WAITING:
            raise _busy(5)
        self._waiting += 1
        try:
            async with self._turn:
                if (reply := self._cache.get(key)) is None:
                    reply = self._cache[key] = await self._call(url, params)
                return reply
        finally:
            self._waiting -= 1

    async def _call(self, url: str, params: dict[str, Any]) -> dict[str, Any]:
        for allowance in _ALLOWANCE:
            if not self._limiter.hit(allowance):
                raise _busy(self._limiter.get_window_stats(allowance).reset_time - time.time())
        if time.monotonic() < self._rest_until:
            raise _busy(self._rest_until - time.monotonic())
        if key := self._settings.weather_api_key:
            params = params | {"apikey": key.get_secret_value()}
        try:
            async with asyncio.timeout(self._settings.weather_timeout_s):
                answer = await self.http.get(url, params=params)
        except (TimeoutError, httpx.TimeoutException):
            raise _unanswered("took too long to answer") from None
        except httpx.HTTPError:
            raise _unanswered("could not be reached") from None
        if answer.status_code == 429:
            self._rest_until = time.monotonic() + self._settings.weather_rest_s
            raise _busy(self._settings.weather_rest_s)
        try:
            reply = dict(answer.json())
        except (TypeError, ValueError):
            raise _unanswered("did not answer in JSON") from None
        if answer.status_code == 400:
            raise Problem(
                422, "no-weather", f"Open-Meteo refused: {str(reply.get('reason'))[:200]}"
            )
        if not answer.is_success or reply.get("error"):
            raise _unanswered(f"answered with the error {answer.status_code}")
        return reply


def _place(found: dict[str, Any]) -> Place:
    """Fields that are empty, or zero, are left out of its replies."""
    name = ", ".join(
        dict.fromkeys(filter(None, (found["name"], found.get("admin1"), found.get("country"))))
    )
    return Place(
        name=name,
        latitude=found.get("latitude", 0),
        longitude=found.get("longitude", 0),
        timezone=found["timezone"],
    )


def _value(reply: dict[str, Any], name: str, hour: datetime) -> float | None:
    value = reply["hourly"][name][reply["hourly"]["time"].index(f"{hour:%Y-%m-%dT%H:%M}")]
    if value is not None and (
        reply["hourly_units"][name] != UNITS[name] or not math.isfinite(value)
    ):
        raise ValueError(name)
    return None if value is None else float(value)
