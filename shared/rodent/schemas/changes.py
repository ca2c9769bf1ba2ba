"""Interventions: what can be changed from outside while a run goes on."""

from typing import Annotated

from pydantic import BeforeValidator

from rodent.schemas.base import Flag, Model, Point, Reference
from rodent.schemas.controller import Controller


class SourceChange(Model):
    """Switches a source, moves it, or both. Null leaves that as it is."""

    active: Flag | None = None
    position: Point | None = None


def _expand_switch(value: object) -> object:
    return value if isinstance(value, dict | SourceChange) else {"active": value}


class Change(Model):
    """All that is changed between two steps."""

    doors: dict[Reference, Flag] = {}
    """True opens a door."""
    stimuli: dict[Reference, Annotated[SourceChange, BeforeValidator(_expand_switch)]] = {}
    """A bare true or false is short for {"active": ...}."""
    controller: Controller | None = None
    """Each of its fields that is given replaces the one in force."""

    @property
    def sets_model(self) -> bool:
        """Whether it chooses a model, or sets one aside with None."""
        return self.controller is not None and "model" in self.controller.model_fields_set
