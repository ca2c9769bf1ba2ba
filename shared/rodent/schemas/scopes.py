"""Which scope it takes to change each part of a document. The database loads its copy from here."""

from typing import Literal, get_args

Scope = Literal["arena", "simulation", "rodent", "light", "odour", "sound", "treatment"]
SCOPES: tuple[Scope, ...] = get_args(Scope)

KEY_SCOPES: dict[str, Scope | None] = {
    "schema_version": None,
    "name": None,
    "template": None,
    "notes": None,
    "simulation": "simulation",
    "environment": "simulation",
    "rat": "rodent",
    "controller": "rodent",
    "arena": "arena",
    "arenas": "arena",
    "materials": "arena",
    "treatment": "treatment",
    "triggers": "simulation",
    "readouts": "simulation",
}
"""None is for any researcher. A key that is not here, `stimuli` apart, is for leads only."""

TYPE_SCOPES: dict[str, Scope] = {"light": "light", "sound": "sound", "odour": "odour"}
"""A source in `stimuli` goes by its type."""

ACTION_SCOPES: dict[str, Scope] = {
    "door": "arena",
    "passage": "arena",
    "treatment": "treatment",
    "mark": "simulation",
    "end": "simulation",
}
"""A trigger also takes the scope of each of its actions. One on a source goes by its type."""
