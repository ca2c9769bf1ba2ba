"""What a request works with: the gateway's connections, and who is calling."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any
from urllib.parse import urlsplit
from uuid import UUID

from celery import Celery
from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from rodent_gateway.validation_client import ValidationClient
from rodent_service.database import Database, Row, Transaction
from rodent_service.identity import digest_of
from rodent_service.logs import request_id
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
        self.broker: Celery = celery_app(settings)


class Caller:
    """Someone with a token, which each of their transactions checks anew."""

    def __init__(self, gateway: Gateway, token: str) -> None:
        self.gateway, self.settings, self.digest = gateway, gateway.settings, digest_of(token)
        self.token: Row = {}
        """Its row, once a transaction has begun."""

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Yield a transaction in which the database shows only what they may see."""
        query = "select *, set_config('rodent.request', %s, true) from authenticate(%s)"
        async with self.gateway.database.transaction() as db:
            token = await db.first(query, [request_id.get(), self.digest])
            if token is None:
                raise _unauthenticated("This token or sign-in has ended, or never was one.")
            self.token = token
            yield db

    @asynccontextmanager
    async def account(self) -> AsyncIterator[Transaction]:
        """The same, for changes to the account itself, which no limited token may make."""
        async with self.transaction() as db:
            if self.token["read_only"] or self.token["project_id"]:
                raise Problem(403, "token-limited", "A limited token cannot manage the account.")
            yield db


async def require_role(db: Transaction, project: UUID, role: str) -> None:
    await db.execute("select require_role(%s, %s)", [project, role])


async def require_role_over(db: Transaction, table: str, row: UUID, role: str) -> None:
    """The same, in the project that a row of this table belongs to."""
    await db.one(f"select require_role(project_id, %s) from {table} where id = %s", [role, row])


def _unauthenticated(cause: str) -> Problem:
    detail = f"{cause} Sign in, or send an API token as `Authorization: Bearer TOKEN`."
    return Problem(401, "unauthenticated", detail, {"WWW-Authenticate": "Bearer"})


def refuse_other_sites(request: Request, needs_origin: bool) -> None:
    """Browsers name the page behind any request that changes something, and cannot lie about it."""
    origin = request.headers.get("origin")
    if request.method in ("GET", "HEAD") or (origin is None and not needs_origin):
        return
    ours = request.headers.get("host"), urlsplit(request.app.state.gateway.public_url).netloc
    if origin is None or origin.partition("://")[2] not in ours:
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
        raise _unauthenticated("The request does not say who is asking.")
    refuse_other_sites(request, needs_origin=True)
    return Caller(request.app.state.gateway, cookie)


Anyone = Annotated[Gateway, Depends(_open_gateway)]
"""For the routes that come before signing in."""
SignedIn = Annotated[Caller, Depends(_caller)]
