"""The document's JSON Schema, for editors and for programs in other languages."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from rodent.schemas.base import Model
from rodent.schemas.document import Document


def json_schema(kind: type[Model] = Document) -> dict[str, Any]:
    """Return the JSON Schema of an experiment document, or of another kind."""
    return {"$schema": GenerateJsonSchema.schema_dialect, **kind.model_json_schema()}
