"""Weather suggestions: edits for a researcher to review."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from rodent.schemas.base import Label
from rodent.schemas.diagnostics import Patch
from rodent.schemas.messages import DocumentMessage, Message
from rodent.schemas.scopes import Scope


class Place(BaseModel):
    name: Label
    latitude: Annotated[float, Field(ge=-90, le=90)]
    longitude: Annotated[float, Field(ge=-180, le=180)]
    timezone: Annotated[str, Field(max_length=64)]
    """An IANA name, such as Europe/Berlin."""


class Credit(BaseModel):
    """To be shown, with its link, beside the data."""

    text: str
    url: str


class Places(Message):
    items: list[Place]
    attribution: Credit


def _written_out(time: object) -> object:
    """A bare number would be taken for seconds since 1970."""
    if not re.match(r"\d{4}-", str(time)):
        raise ValueError("give a date and time, such as 2024-07-01T14:00")
    return time


class WeatherRequest(DocumentMessage):
    place: Place
    time: Annotated[datetime, BeforeValidator(_written_out)]
    """The local time there. Add its offset only to settle an hour that the clocks repeat."""


class Suggestion(BaseModel):
    id: str
    title: str
    rule: str
    values: dict[str, str]
    """What it was worked out from, with units."""
    scope: Scope
    patch: Patch
    """For the document as it was sent, with its defaults filled in."""


class Suggestions(Message):
    place: Place
    time: datetime
    source: str
    attribution: Credit
    suggestions: list[Suggestion]
    skipped: dict[str, str]
    """Why each that is missing could not be made."""
