"""What every HTTP service does around its routes: request ids, logs, metrics and errors."""

import re
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Header, Response
from prometheus_client import CONTENT_TYPE_LATEST, Histogram, generate_latest
from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rodent.schemas.live import MESSAGE_BYTES
from rodent_service.logs import log, request_id
from rodent_service.problems import MEDIA_TYPE, Problem, answer_with_problems
from rodent_service.settings import WebSettings

BODY_BYTES = 4_000_000
INTERNAL_HEADER = "X-Rodent-Internal"
_REQUEST_ID = re.compile(r"[\w.-]{8,64}", re.ASCII)
_SAFE_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"same-origin"),
]
_SECONDS = Histogram("rodent_request_seconds", "Time to answer.", ["route", "status"])


class _Requests:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id.set(known_as := given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(8))
        if scope["type"] == "websocket":
            return await self.app(scope, receive, send)
        status, replaced, started = 0, False, time.perf_counter()

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                may_be_kept = any(
                    name == b"cache-control" and b"immutable" in value
                    for name, value in message["headers"]
                )
                message["headers"] = [
                    *message["headers"],
                    *([] if may_be_kept else [(b"cache-control", b"no-store")]),
                    *_SAFE_HEADERS,
                    (b"x-request-id", known_as.encode()),
                ]
            await send(message)

        async def send_as_problem(message: Message) -> None:
            """The limit on bodies answers in plain text, from outside the error handlers."""
            nonlocal replaced
            if (
                message.get("status") == 413
                and (b"content-type", MEDIA_TYPE.encode()) not in message["headers"]
            ):
                replaced = True
                problem = Problem(
                    413, "too-large", "The request's body is over this route's limit."
                )
                await problem.response()(scope, receive, send_marked)
            elif not replaced:
                await send_marked(message)

        try:
            await self.app(scope, receive, send_as_problem)
        except Exception:
            log.exception("A request failed")
            if status:
                raise
            problem = Problem(500, "internal-error", "The service failed. Report the request id.")
            await problem.response()(scope, receive, send_marked)
        finally:
            route, taken = (
                getattr(scope.get("route"), "name", "none"),
                time.perf_counter() - started,
            )
            _SECONDS.labels(route, status).observe(taken)
            # The query is left out: a sign-in link carries its token there.
            fields = {"method": scope["method"], "path": scope["path"], "status": status}
            log.info("request", extra=fields | {"ms": round(1000 * taken, 1)})


def equip(app: FastAPI) -> Any:
    """Give an app its errors and `/healthz`, and return it wrapped for serving."""
    answer_with_problems(app)

    @app.get("/healthz", tags=["health"])
    async def healthz() -> dict[str, str]:
        """Answers as long as the process does."""
        return {"status": "ok"}

    # Starlette's outermost layer would answer a failure in plain text before the wrapper saw it.
    app.add_exception_handler(Exception, _pass_on)
    return _Requests(app)


async def _pass_on(request: object, error: Exception) -> Response:
    raise error


def is_secret(given: str | None, secret: SecretStr) -> bool:
    return secrets.compare_digest((given or "").encode(), secret.get_secret_value().encode())


def from_the_gateway(key: SecretStr) -> Any:
    """Return a dependency that refuses any other caller."""

    async def check(given: Annotated[str | None, Header(alias=INTERNAL_HEADER)] = None) -> None:
        if not is_secret(given, key):
            raise Problem(403, "not-through-gateway", "This service answers the gateway only.")

    return check


def metrics_response() -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def internal_service(
    settings: WebSettings,
    router: APIRouter,
    needs: Callable[[], Awaitable[None]] | None = None,
    **options: Any,
) -> FastAPI:
    """Return an app that only the gateway may call. It is ready unless `needs` raises."""
    app = FastAPI(openapi_url=None, **options)
    only_the_gateway = [Depends(from_the_gateway(settings.internal_key))]
    app.include_router(router, dependencies=only_the_gateway)
    app.get("/metrics", dependencies=only_the_gateway)(metrics_response)

    @app.get("/readyz")
    async def readyz() -> dict[str, str]:
        if needs:
            await needs()
        return {"status": "ok"}

    return app


def run_server(app: Any, settings: WebSettings) -> None:
    uvicorn.run(
        app,
        host=settings.host,
        port=settings.port,
        log_config=None,
        access_log=False,
        ws_max_size=MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_timeout=None,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
