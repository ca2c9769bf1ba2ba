"""What an NWB file says about a recording, and a run cannot know."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from rodent.schemas.base import Label, Model

NEEDED_FOR_REAL = {
    "subject": {"subject_id": "rat7", "species": "Rattus norvegicus", "sex": "F", "age": "P90D"},
    "session_start": "2025-03-14T09:30:00+01:00",
}
"""The details that a real animal's file must have, with examples for messages."""

_AMOUNT = r"\d+(\.\d+)?"
_DURATION = rf"P({_AMOUNT}[YMWD])+"


def _has_happened(moment: datetime) -> datetime:
    if not datetime(1980, 1, 2, tzinfo=UTC) < moment <= datetime.now(UTC):
        raise ValueError("it must lie between 1980 and now")
    return moment


_Moment = Annotated[AwareDatetime, AfterValidator(_has_happened)]
_Text = Annotated[Label, Field(min_length=1)]


class NwbSubject(Model):
    """A real animal."""

    subject_id: Annotated[_Text, Field(pattern=r"^[^/\\]+$")]
    species: Annotated[_Text, Field(pattern=r"^[A-Z][a-z]+ [a-z]+$")]
    """Its Latin name, such as Rattus norvegicus."""
    sex: Literal["M", "F", "U", "O"]
    """Male, female, unknown or other."""
    age: Annotated[_Text, Field(pattern=rf"^{_DURATION}(/({_DURATION})?)?$")] | None = None
    """An ISO 8601 duration such as P90D, or a range such as P12W/P14W."""
    date_of_birth: _Moment | None = None
    strain: _Text | None = None
    genotype: _Text | None = None
    weight: Annotated[_Text, Field(pattern=rf"^{_AMOUNT} k?g$")] | None = None
    """Such as 310 g."""
    description: _Text | None = None

    @model_validator(mode="after")
    def _has_an_age(self) -> Self:
        if not (self.age or self.date_of_birth):
            raise ValueError("give its age, such as 'P90D', or its date_of_birth")
        return self


class NwbDetails(Model):
    """The keywords of `Run.export` for an .nwb file."""

    subject: NwbSubject | None = None
    """Needed for a real animal, and refused for a simulated one."""
    session_start: _Moment | None = None
    """With its time zone. Needed for a real animal; for a simulated one, the time of export."""
    experimenter: _Text | list[_Text] | None = None
    """Each as "Family name, Given name"."""
    institution: _Text | None = None
    lab: _Text | None = None
