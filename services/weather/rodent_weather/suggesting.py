"""The rules that turn weather into edits. They are engineered, not calibrated."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rodent.schemas import Document, limits
from rodent.schemas.diagnostics import Patch
from rodent.schemas.scopes import Scope
from rodent.schemas.weather import Suggestion
from rodent_weather.open_meteo import VARIABLES, Weather

LUX_A_WATT = 110
NOISE_ID, DAYLIGHT_ID = "weather_noise", "weather_daylight"


class Skip(Exception):
    """Why a rule has nothing to suggest."""


class Rule(NamedTuple):
    id: str
    scope: Scope
    needs: tuple[str, ...]
    words: str
    make: Callable[..., tuple[str, Patch]]


def _set(document: Document, chosen: Callable[[Any], bool], **fields: object) -> Patch:
    """Each source's id is tested first, so that no edit lands on another after a reordering."""
    patch: Patch = []
    for number, source in enumerate(document.stimuli):
        if chosen(source):
            patch.append({"op": "test", "path": f"/stimuli/{number}/id", "value": source.id})
            patch += [
                {"op": "add", "path": f"/stimuli/{number}/{field}", "value": value}
                for field, value in fields.items()
            ]
    return patch


def _own_source(document: Document, name: str, kind: str, intensity: float, **fields: Any) -> Patch:
    """Set the weather's own source and switch it on, or add it."""
    types = {source.id: source.type for source in document.stimuli}
    if types.get(name, kind) != kind:
        raise Skip(f"Another source has the id '{name}'. Rename it.")
    if name in types:
        switched_on = {"intensity": intensity, "enabled": True, "active": True}
        return _set(document, lambda source: source.id == name, **switched_on)
    if len(types.keys() | {NOISE_ID, DAYLIGHT_ID}) > limits.SOURCES:
        raise Skip(f"An experiment has at most {limits.SOURCES} sources. Make room for two.")
    # The start is sure to be open floor. The arena's middle is often inside a wall.
    source = {"id": name, "type": kind, "position": list(document.rat.start), "radius": 10_000}
    return [
        {"op": "add", "path": "/stimuli/-", "value": source | {"intensity": intensity} | fields}
    ]


def _light(document: Document, radiation: float, cloud: float) -> tuple[str, Patch]:
    lux = round(radiation * LUX_A_WATT * (0.005 + 0.005 * cloud / 100))
    overhead = {"mount": "overhead", "height": 5000, "beam_angle": 170}
    patch = _own_source(document, DAYLIGHT_ID, "light", lux, **overhead)
    return f"Daylight of {lux} lux from above", patch


def _odour(document: Document, wind: float) -> tuple[str, Patch]:
    diffusion = round(10 + 2 * wind, 1)
    patch = _set(document, lambda source: source.type == "odour", diffusion=diffusion)
    if not patch:
        raise Skip("The experiment has no odour for the wind to spread.")
    return f"Odours spread at {diffusion:g} cm²/s", patch


def _sound(document: Document, rain: float, wind: float) -> tuple[str, Patch]:
    intensity = round(min(0.15 * math.sqrt(rain) + 0.005 * wind, 1), 3)
    patch = _own_source(document, NOISE_ID, "sound", intensity)
    return f"Noise of {intensity:g}, which walls weaken", patch


RULES = (
    Rule(
        "light",
        "light",
        ("shortwave_radiation", "cloud_cover"),
        f"{LUX_A_WATT} lux for each W/m², of which 0.5 % comes indoors under a clear sky "
        "and 1 % under full cloud.",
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
        "0.15 times the square root of the hour's rain in mm, and 0.005 for each km/h of wind; "
        "at most 1.",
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
                raise Skip(f"Open-Meteo has no usable {' or '.join(missing)} for this hour.")
            title, patch = rule.make(document, *values.values())
        except Skip as reason:
            skipped[rule.id] = str(reason)
        else:
            shown = {name: f"{value:g} {VARIABLES[name].unit}" for name, value in values.items()}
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
