"""The rules that turn weather into edits. They are engineered, not calibrated."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import shapely

from rodent.geometry.solids import outline_corners
from rodent.schemas import Document
from rodent.schemas.diagnostics import Patch
from rodent.schemas.scopes import Scope
from rodent.schemas.weather import Suggestion
from rodent_weather.open_meteo import UNITS, Weather

LUX_A_WATT = 110
NOISE_ID, DAYLIGHT_ID = "weather_noise", "daylight"


class Skip(Exception):
    """Why a rule has nothing to suggest."""


class Rule(NamedTuple):
    id: str
    scope: Scope
    needs: tuple[str, ...]
    words: str
    make: Callable[..., tuple[str, Patch]]


def _set(document: Document, chosen: Callable[[Any], bool], field: str, value: float) -> Patch:
    """Each edit first tests the source's id, so that it cannot land on another after a reordering."""
    return [
        operation
        for number, source in enumerate(document.stimuli)
        if chosen(source)
        for operation in (
            {"op": "test", "path": f"/stimuli/{number}/id", "value": source.id},
            {"op": "add", "path": f"/stimuli/{number}/{field}", "value": value},
        )
    ]


def _own_source(document: Document, name: str, kind: str, intensity: float, **fields: Any) -> Patch:
    """Set the intensity of the weather's own source, or add one that covers the arena evenly."""
    if patch := _set(
        document, lambda source: (source.id, source.type) == (name, kind), "intensity", intensity
    ):
        return patch
    if any(source.id == name for source in document.stimuli):
        raise Skip(f"Another source has the id '{name}'. Rename it.")
    spot = shapely.Polygon(outline_corners(document.arena)).point_on_surface()
    source = {
        "id": name,
        "type": kind,
        "position": [round(spot.x, 1), round(spot.y, 1)],
        "radius": 10_000,
    }
    return [
        {"op": "add", "path": "/stimuli/-", "value": source | {"intensity": intensity} | fields}
    ]


def _light(document: Document, radiation: float, cloud: float) -> tuple[str, Patch]:
    lux = round(max(radiation, 0) * LUX_A_WATT * (0.005 + 0.005 * min(max(cloud, 0), 100) / 100))
    overhead = {"mount": "overhead", "height": 5000, "beam_angle": 170}
    return f"Daylight of {lux} lux from above", _own_source(
        document, DAYLIGHT_ID, "light", lux, **overhead
    )


def _odour(document: Document, wind: float) -> tuple[str, Patch]:
    diffusion = round(10 + 2 * max(wind, 0), 1)
    patch = _set(document, lambda source: source.type == "odour", "diffusion", diffusion)
    if not patch:
        raise Skip("The experiment has no odour for the wind to spread.")
    return f"Odours spread at {diffusion:g} cm²/s", patch


def _sound(document: Document, rain: float, wind: float) -> tuple[str, Patch]:
    intensity = round(min(0.15 * math.sqrt(max(rain, 0)) + 0.005 * max(wind, 0), 1), 3)
    return f"Background noise of {intensity:g}", _own_source(document, NOISE_ID, "sound", intensity)


RULES = (
    Rule(
        "light",
        "light",
        ("shortwave_radiation", "cloud_cover"),
        f"{LUX_A_WATT} lux for each W/m², of which 0.5 % comes indoors under a clear sky and 1 % under full cloud.",
        _light,
    ),
    Rule(
        "odour",
        "odour",
        ("wind_speed_10m",),
        "A diffusion of 10 cm²/s, and 2 more for each km/h of wind.",
        _odour,
    ),
    Rule(
        "sound",
        "sound",
        ("precipitation", "wind_speed_10m"),
        "0.15 times the square root of the hour's rain in mm, and 0.005 for each km/h of wind; at most 1.",
        _sound,
    ),
)


def suggest(
    document: Document, weather: Weather, place: str, time: str
) -> tuple[list[Suggestion], dict[str, str]]:
    """Return the suggestions, and why any could not be made. A missing value is never filled in."""
    context = {"source": weather.source, "place": place, "time": time}

    def keep(document: Document, temperature: float, humidity: float) -> tuple[str, Patch]:
        value = context | {"temperature_c": temperature, "humidity_percent": humidity}
        return f"Note {temperature:g} °C and {humidity:g} % humidity", [
            {"op": "add", "path": "/environment", "value": value}
        ]

    as_context = Rule(
        "context",
        "simulation",
        ("temperature_2m", "relative_humidity_2m"),
        "Kept with the experiment, and not simulated.",
        keep,
    )
    made, skipped = [], {}
    for rule in (*RULES, as_context):
        values = {name: weather.values[name] for name in rule.needs}
        try:
            if missing := [name for name, value in values.items() if value is None]:
                raise Skip(f"Open-Meteo has no {' or '.join(missing)} for this hour.")
            title, patch = rule.make(document, *values.values())
        except Skip as reason:
            skipped[rule.id] = str(reason)
        else:
            shown = {name: f"{value:g} {UNITS[name]}" for name, value in values.items()}
            made.append(
                Suggestion(
                    id=rule.id,
                    title=title,
                    rule=rule.words,
                    values=shown,
                    scope=rule.scope,
                    patch=patch,
                )
            )
    return made, skipped
