"""What an editor needs to know about documents, so that it declares none of it again."""

from rodent.schemas.controller import PROFILES, REACTIONS
from rodent.schemas.json_schema import json_schema
from rodent.schemas.materials import MATERIALS
from rodent.schemas.messages import JsonObject, Message
from rodent.schemas.scopes import ACTION_SCOPES, KEY_SCOPES, Scope
from rodent.schemas.studies import DEFAULT_VARIATION, StudyDesign


class Reference(Message):
    document_schema: JsonObject
    """The JSON Schema, with every range and default."""
    study_schema: JsonObject
    """The same, of a study without its experiment."""
    default_variation: dict[str, float]
    """How a study's animals differ, if neither it nor its experiment says."""
    materials: dict[str, dict[str, float]]
    profiles: dict[str, dict[str, float]]
    reactions: dict[str, dict[str, float]]
    """The baseline's usual response to each type of stimulus."""
    key_scopes: dict[str, Scope | None]
    """What it takes to change each top-level key. A source takes the scope of its type."""
    action_scopes: dict[str, Scope]
    """What else a trigger takes, for each type of action but `source`, which goes likewise."""


def reference() -> Reference:
    return Reference(
        document_schema=json_schema(),
        study_schema=json_schema(StudyDesign),
        default_variation=DEFAULT_VARIATION,
        materials={name: material._asdict() for name, material in MATERIALS.items()},
        profiles={str(name): values for name, values in PROFILES.items()},
        reactions={name: reaction._asdict() for name, reaction in REACTIONS.items()},
        key_scopes=KEY_SCOPES,
        action_scopes=ACTION_SCOPES,
    )
