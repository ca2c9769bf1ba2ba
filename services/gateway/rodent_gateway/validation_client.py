"""The gateway's calls to the validation service."""

import json
from typing import TypeVar

import httpx
from pydantic import BaseModel

from rodent.errors import UnknownName
from rodent.schemas.messages import Accepted, DocumentMessage, JsonObject, Template, Templates
from rodent_service.logs import request_id
from rodent_service.problems import Problem, unavailable
from rodent_service.settings import GatewaySettings
from rodent_service.web import INTERNAL_HEADER

Reply = TypeVar("Reply", bound=BaseModel)


class ValidationClient:
    def __init__(self, settings: GatewaySettings) -> None:
        headers = {
            INTERNAL_HEADER: settings.internal_key.get_secret_value(),
            "Content-Type": "application/json",
        }
        self.http = httpx.AsyncClient(
            base_url=settings.validation_url,
            headers=headers,
            timeout=httpx.Timeout(120, connect=2),
            limits=httpx.Limits(keepalive_expiry=2),  # before the server drops the connection
            trust_env=False,
        )

    async def ask(self, path: str, message: BaseModel | bytes | None, reply: type[Reply]) -> Reply:
        """Return the service's reply, or raise its refusal as the gateway's own."""
        # Python's encoder passes NaN on, for the checks to name; pydantic's would make it null.
        content = (
            json.dumps(dict(message), default=dict) if isinstance(message, BaseModel) else message
        )
        method, headers = (
            "GET" if message is None else "POST",
            {"X-Request-ID": request_id.get() or ""},
        )
        try:
            answer = await self.http.request(method, path, content=content, headers=headers)
        except httpx.HTTPError:
            raise unavailable("The validation service") from None
        if answer.status_code in (400, 413, 422):
            said = answer.json()
            more = {name: said[name] for name in ("diagnostics", "errors") if name in said}
            raise Problem(said["status"], said["code"], said["detail"], **more)
        return reply.model_validate_json(answer.raise_for_status().content)

    async def accept(self, document: JsonObject) -> Accepted:
        return await self.ask("/accept", DocumentMessage(document=document), Accepted)

    async def template(self, name: str) -> Template:
        offered = {
            found.name: found for found in (await self.ask("/templates", None, Templates)).items
        }
        if name not in offered:
            raise UnknownName("template", name, offered)
        return offered[name]
