"""The weather service's routes, which only the gateway may call."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import APIRouter, FastAPI

from rodent.errors import RodentError, shorten
from rodent.schemas import Document
from rodent.schemas.base import checked
from rodent.schemas.weather import Credit, Places, Suggestions, WeatherRequest
from rodent_service.logs import log_as_json
from rodent_service.problems import Problem
from rodent_service.settings import WeatherSettings
from rodent_service.web import BODY_BYTES, equip, internal_service, run_server
from rodent_weather.open_meteo import OpenMeteo
from rodent_weather.suggesting import suggest

WEATHER_CREDIT = Credit(
    text="Weather data by Open-Meteo.com (CC BY 4.0)", url="https://open-meteo.com/"
)
PLACES_CREDIT = Credit(
    text="Places from GeoNames, through Open-Meteo.com (CC BY 4.0)", url="https://open-meteo.com/"
)


def local_moment(time: datetime, timezone: str) -> datetime:
    """Return the one moment that a clock there shows as `time`."""
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise RodentError(
            f"{shorten(timezone)} is not a time zone. Use one like Europe/Berlin."
        ) from None
    if not 1900 < time.year < 9000:
        raise Problem(
            422, "no-weather", f"There is no weather for the year {time.year}. Check the date."
        )
    if time.tzinfo:
        return time.astimezone(zone)
    first, second = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.astimezone(UTC).astimezone(zone).replace(tzinfo=None) != time:
        raise Problem(
            422,
            "no-such-time",
            f"The clocks there skip {time:%H:%M} that night. Choose another time.",
        )
    if first.utcoffset() != second.utcoffset():
        either = " or ".join(moment.isoformat(timespec="minutes") for moment in (first, second))
        raise Problem(
            422,
            "ambiguous-time",
            f"The clocks there show {time:%H:%M} twice that night. Say {either}.",
        )
    return first


def create_app(settings: WeatherSettings) -> Any:
    open_meteo = OpenMeteo(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with open_meteo.http:
            yield

    router = APIRouter()

    @router.get("/weather/places")
    async def places(name: str) -> Places:
        return Places(items=await open_meteo.places(name.strip()), attribution=PLACES_CREDIT)

    @router.post("/weather/suggestions")
    async def suggestions(asked: WeatherRequest) -> Suggestions:
        document = checked(Document, asked.document, "")
        moment = local_moment(asked.time, asked.place.timezone)
        weather = await open_meteo.weather(
            asked.place, moment.astimezone(UTC), datetime.now(UTC).date()
        )
        made, skipped = suggest(
            document, weather, asked.place.name, moment.isoformat(timespec="minutes")
        )
        return Suggestions(
            place=asked.place,
            time=moment,
            source=weather.source,
            attribution=WEATHER_CREDIT,
            suggestions=made,
            skipped=skipped,
        )

    return equip(internal_service(settings, router, max_body_size=BODY_BYTES, lifespan=lifespan))


def serve() -> None:
    settings = WeatherSettings.load()
    log_as_json("weather")
    run_server(create_app(settings), settings)
