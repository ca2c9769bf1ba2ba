"""Who a request is from. The gateway passes that on to the services that use the database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, FastAPI, Header
from starlette.requests import HTTPConnection

from rodent_service.database import Database, Row, Transaction
from rodent_service.logs import request_id
from rodent_service.problems import Problem
from rodent_service.settings import ProjectSettings
from rodent_service.web import internal_service

CALLER_HEADER = "X-Rodent-Caller"


class TokenHolder:
    """Someone with a token, which each of their transactions checks anew."""

    def __init__(self, database: Database, settings: ProjectSettings, digest: bytes) -> None:
        self.database, self.settings, self.digest = database, settings, digest
        self.token: Row = {}
        """Its row, once a transaction has begun."""

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Yield a transaction in which the database shows only what they may see."""
        query = "select *, set_config('rodent.request', %s, true) from authenticate(%s)"
        async with self.database.transaction() as db:
            token = await db.first(query, [request_id.get(), self.digest])
            if token is None:
                raise unauthenticated("This token or sign-in has ended, or never was one.")
            self.token = token
            yield db


async def require_role(db: Transaction, project: UUID, role: str) -> None:
    await db.execute("select require_role(%s, %s)", [project, role])


async def require_role_over(db: Transaction, table: str, row: UUID, role: str) -> None:
    """The same, in the project that a row of this table belongs to."""
    await db.one(f"select require_role(project_id, %s) from {table} where id = %s", [role, row])


def unauthenticated(cause: str) -> Problem:
    detail = f"{cause} Sign in, or send an API token as `Authorization: Bearer TOKEN`."
    return Problem(401, "unauthenticated", detail, {"WWW-Authenticate": "Bearer"})


async def _passed_on(
    connection: HTTPConnection,
    digest: Annotated[str, Header(alias=CALLER_HEADER, pattern="^[0-9a-f]{64}$")],
) -> TokenHolder:
    return TokenHolder(
        connection.app.state.database, connection.app.state.settings, bytes.fromhex(digest)
    )


PassedOn = Annotated[TokenHolder, Depends(_passed_on)]


def project_service(settings: ProjectSettings, router: Any, **options: Any) -> FastAPI:
    """Return an internal service whose routes work on projects, as the gateway's caller."""
    database = Database(settings.database_url.get_secret_value(), settings.database_connections)

    async def reach_database() -> None:
        async with database.transaction() as db:
            await db.execute("select")

    app = internal_service(
        settings, router, reach_database, lifespan=lambda app: database.opened(), **options
    )
    app.state.database, app.state.settings = database, settings
    return app
