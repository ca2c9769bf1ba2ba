"""What a request works with: the gateway's connections, and who is calling."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any
from urllib.parse import urlsplit

from celery import Celery
from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import HTTPConnection

from rodent_gateway.relays import Relay
from rodent_gateway.validation_client import ValidationClient
from rodent_service.callers import TokenHolder, unauthenticated
from rodent_service.database import Database, Transaction
from rodent_service.identity import digest_of
from rodent_service.problems import Problem
from rodent_service.queue import celery_app
from rodent_service.settings import GatewaySettings

COOKIE = "rodent_session"
_bearer = HTTPBearer(auto_error=False, description="An API token.")
_cookie = APIKeyCookie(name=COOKIE, auto_error=False, description="A browser's sign-in.")


class Gateway:
    def __init__(self, settings: GatewaySettings) -> None:
        self.settings = settings
        self.public_url = settings.public_url.rstrip("/")
        self.database = Database(
            settings.database_url.get_secret_value(), settings.database_connections
        )
        self.validation = ValidationClient(settings)
        self.registry = Relay("The model registry", settings.registry_url, settings)
        self.live = Relay("The live service", settings.live_url, settings)
        self.weather = Relay("The weather service", settings.weather_url, settings)
        self.broker: Celery = celery_app(settings)


class Caller(TokenHolder):
    settings: GatewaySettings

    def __init__(self, gateway: Gateway, token: str) -> None:
        super().__init__(gateway.database, gateway.settings, digest_of(token))
        self.gateway = gateway

    @asynccontextmanager
    async def account(self) -> AsyncIterator[Transaction]:
        """The same, for changes to the account itself, which no limited token may make."""
        async with self.transaction() as db:
            if self.token["read_only"] or self.token["project_id"]:
                raise Problem(403, "token-limited", "A limited token cannot manage the account.")
            yield db


def is_our_page(request: HTTPConnection) -> bool:
    ours = request.headers.get("host"), urlsplit(request.app.state.gateway.public_url).netloc
    return request.headers.get("origin", "").partition("://")[2] in filter(None, ours)


def refuse_other_sites(request: Request, needs_origin: bool) -> None:
    """Browsers name the page behind any request that changes something, and cannot lie about it."""
    origin = request.headers.get("origin")
    if request.method in ("GET", "HEAD") or (origin is None and not needs_origin):
        return
    if not is_our_page(request):
        raise Problem(403, "cross-site", "This request came from another site's page.")


async def _open_gateway(request: Request) -> Any:
    refuse_other_sites(request, needs_origin=False)
    return request.app.state.gateway


async def _caller(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    cookie: Annotated[str | None, Depends(_cookie)],
) -> Caller:
    if bearer:
        return Caller(request.app.state.gateway, bearer.credentials)
    if not cookie:
        raise unauthenticated("The request does not say who is asking.")
    refuse_other_sites(request, needs_origin=True)
    return Caller(request.app.state.gateway, cookie)


Anyone = Annotated[Gateway, Depends(_open_gateway)]
"""For the routes that come before signing in."""
SignedIn = Annotated[Caller, Depends(_caller)]
