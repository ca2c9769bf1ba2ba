"""The document's JSON Schema, for editors and for programs in other languages."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from rodent.schemas.document import Document


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema of an experiment document."""
    return {"$schema": GenerateJsonSchema.schema_dialect, **Document.model_json_schema()}
