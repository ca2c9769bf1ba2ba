"""What the model registry keeps with a version."""

from typing import Annotated, Literal

from pydantic import Field

from rodent.schemas.base import WHOLE, Label, Model, Notes, Number, Steps

CURVE_POINTS = 200


class ModelReference(Model):
    """A version of one of the project's models."""

    name: Label
    version: Annotated[int, Field(strict=True, ge=1, le=2**31 - 1), WHOLE]


class TrainingSummary(Model):
    episodes: Annotated[int, Field(ge=0, le=2**62)]
    steps: Annotated[int, Field(ge=0, le=2**62)]
    document_sha256: Label | None = None
    """Of the experiment that it was trained in."""
    curve: Annotated[list[tuple[Number, Number]], Field(max_length=CURVE_POINTS)] = []
    """The middle episode and the mean reward of successive groups of episodes."""


class About(Model):
    """What the uploader says of a version. The registry cannot check it."""

    notes: Notes = ""
    framework: Label = ""
    uploaded_from: Literal["api", "python", "portal"] = "api"
    episode_length: Steps | None = None
    """For a file that does not carry it."""
    dt: Annotated[Number, Field(gt=0, le=1)] | None = None
    """For a file that does not carry it."""
    training: TrainingSummary | None = None
