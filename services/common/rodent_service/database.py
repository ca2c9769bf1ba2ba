"""Transactions for the HTTP services, and the database's refusals as HTTP problems."""

import json
import select
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

import psycopg
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from rodent.errors import RodentError
from rodent_service.problems import Problem, unavailable

Row = dict[str, Any]
Values = Sequence[Any] | Mapping[str, Any] | None

BYPASSES_POLICIES = (
    "select from pg_roles where rolname = current_user and (rolsuper or rolbypassrls)"
)
TOO_MIGHTY = "The database role can bypass row-level security. Connect as the service's own role."
_CONFLICTS = {
    "model_in_use": (
        "model-in-use",
        "A run, a batch or a live run has used this model. Delete or end those first.",
    ),
    "one_name": (
        "name-taken",
        "The project already has an experiment of that name. Choose another.",
    ),
    "one_membership": (
        "already-member",
        "That address is already a member. Change its role instead.",
    ),
}


def not_found() -> Problem:
    return Problem(404, "not-found", "There is no such thing in your projects.")


class Transaction:
    def __init__(self, connection: psycopg.AsyncConnection[Any]) -> None:
        self._connection = connection

    async def execute(self, query: str, values: Values = None) -> int:
        """Return the number of rows that it touched."""
        return (await self._connection.execute(query, values)).rowcount

    async def execute_many(self, query: str, rows: Iterable[Sequence[Any]]) -> None:
        await self._connection.cursor().executemany(query, rows)

    async def all(self, query: str, values: Values = None, binary: bool = False) -> list[Row]:
        return await (await self._connection.execute(query, values, binary=binary)).fetchall()

    async def first(self, query: str, values: Values = None) -> Row | None:
        return await (await self._connection.execute(query, values)).fetchone()

    async def one(self, query: str, values: Values = None, binary: bool = False) -> Row:
        """Return the row, or raise a 404: a hidden row looks just like one that is not there."""
        rows = await self.all(query, values, binary)
        if not rows:
            raise not_found()
        return rows[0]

    async def value(self, query: str, values: Values = None) -> Any:
        return next(iter((await self.one(query, values)).values()))


class Database:
    def __init__(self, url: str, connections: int) -> None:
        self._pool: AsyncConnectionPool[Any] = AsyncConnectionPool(
            url,
            min_size=min(2, connections),
            max_size=connections,
            open=False,
            timeout=5,
            reconnect_timeout=2,
            check=self._refuse_if_ended,
            kwargs={"row_factory": dict_row, "connect_timeout": 3},
        )

    async def _refuse_if_ended(self, connection: psycopg.AsyncConnection[Any]) -> None:
        """An idle connection has something to read once its server has left: no round trip."""
        (watched := select.poll()).register(connection.fileno(), select.POLLIN)
        if watched.poll(0):
            await self._pool.check()  # the others too, or the pool would pause after each
            await self._pool.check_connection(connection)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with self._pool:
            async with self.transaction() as transaction:
                if await transaction.execute(BYPASSES_POLICIES):
                    raise RodentError(TOO_MIGHTY)
            yield

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        try:
            async with self._pool.connection() as connection:
                yield Transaction(connection)
        except psycopg.Error as error:
            problem = _problem_for(error)
            if problem is None:
                raise
            if problem.status == 503:
                await self._pool.check()  # a restart broke the idle connections too
            raise problem from error


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _problem_for(error: psycopg.Error) -> Problem | None:
    state, said = error.sqlstate or "", error.diag
    if state.startswith("RL"):
        return Problem(int(state[2:]), str(said.message_hint), str(said.message_primary))
    if said.constraint_name in _CONFLICTS:
        return Problem(409, *_CONFLICTS[said.constraint_name])
    if isinstance(error, psycopg.errors.ForeignKeyViolation):  # it was deleted meanwhile
        return not_found()
    if isinstance(error, psycopg.errors.InsufficientPrivilege) and "row-level" in str(error):
        return Problem(403, "role-too-low", "Your role in the project does not allow this.")
    if isinstance(error, psycopg.errors.DeadlockDetected):
        return Problem(409, "conflict", "Another request changed the same things. Try again.")
    return unavailable("The database") if isinstance(error, psycopg.OperationalError) else None
