"""Writes the schema from which the portal's types are generated.

It is the gateway's OpenAPI schema, with the document and the live protocol added.
"""

import json
import re
from typing import Any

from pydantic import TypeAdapter

from rodent.schemas import Document, live
from rodent_gateway.app import create_api
from rodent_infra.local.portal import SOURCES

_LEFT_OUT = ("writeOnly", "x-unwritten-default")
_PLACE = "#/components/schemas/"


def portal_schema() -> dict[str, Any]:
    api = create_api().openapi()
    schemas = api["components"]["schemas"]
    for schema in schemas.values():
        field = schema.get("properties", {}).get("document", {})
        for choice in field.get("anyOf", [field]):
            if choice.get("type") == "object":
                choice.clear()
                choice["$ref"] = f"{_PLACE}Document"
    kinds: dict[str, Any] = {"Document": Document, "Command": live.Command, "Notice": live.Notice}
    for name, kind in kinds.items():
        added = TypeAdapter[Any](kind).json_schema(ref_template=_PLACE + "{model}")
        schemas |= added.pop("$defs") | schemas | {name: added}
    replies = [
        reply
        for operations in api["paths"].values()
        for operation in operations.values()
        for status, reply in operation["responses"].items()
        if status.startswith("2")
    ]
    _require_every_field([replies, schemas["Notice"]], schemas, set())
    return api


def _require_every_field(sent: object, schemas: dict[str, Any], seen: set[str]) -> None:
    """What the server sends has its defaults filled in."""
    for name in re.findall(rf"{_PLACE}([\w-]+)", json.dumps(sent)):
        if name not in seen:
            seen.add(name)
            fields = schemas[name].get("properties", {})
            schemas[name]["required"] = [
                key for key in fields if fields[key].keys().isdisjoint(_LEFT_OUT)
            ]
            _require_every_field(schemas[name], schemas, seen)


if __name__ == "__main__":
    (folder := SOURCES / "src" / "api" / "generated").mkdir(exist_ok=True)
    (folder / "openapi.json").write_text(json.dumps(portal_schema()))
