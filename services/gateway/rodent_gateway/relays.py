"""Passes a signed-in caller's request on to an internal service, and its answer back."""

import httpx
from fastapi import Request, Response

from rodent_service.callers import CALLER_HEADER, TokenHolder
from rodent_service.logs import request_id
from rodent_service.problems import unavailable
from rodent_service.settings import GatewaySettings
from rodent_service.web import INTERNAL_HEADER

_KEPT = ("content-type", "content-disposition", "retry-after", "www-authenticate")


class Relay:
    def __init__(self, name: str, url: str, settings: GatewaySettings) -> None:
        self.name, self.url, self._key = name, url, settings.internal_key.get_secret_value()
        self.http = httpx.AsyncClient(
            base_url=url,
            timeout=httpx.Timeout(120, connect=2),
            limits=httpx.Limits(keepalive_expiry=2),  # before the server drops the connection
            trust_env=False,
        )

    def headers(self, caller: TokenHolder) -> dict[str, str]:
        return {
            INTERNAL_HEADER: self._key,
            CALLER_HEADER: caller.digest.hex(),
            "X-Request-ID": request_id.get() or "",
        }

    async def forward(self, caller: TokenHolder, request: Request) -> Response:
        async with caller.transaction():
            pass  # which refuses a bad token, even while the service is down
        headers = httpx.Headers(
            [pair for pair in request.headers.raw if pair[0] == b"content-type"]
        )
        headers.update(self.headers(caller))
        try:
            answer = await self.http.request(
                request.method,
                request.url.path.removeprefix("/api/v1"),
                params=tuple(request.query_params.multi_items()),
                headers=headers,
                content=request.stream() if request.method == "POST" else None,
            )
        except httpx.HTTPError:
            raise unavailable(self.name) from None
        return Response(
            answer.content,
            answer.status_code,
            {name: answer.headers[name] for name in _KEPT if name in answer.headers},
        )
