"""The yardstick for reads: a bare FastAPI route that does one SELECT under row-level security."""

import os
from contextlib import asynccontextmanager
from uuid import UUID

from fastapi import FastAPI
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

pool = AsyncConnectionPool(
    os.environ["DATABASE_URL"], max_size=16, open=False, kwargs={"row_factory": dict_row}
)


@asynccontextmanager
async def connected(app):
    async with pool:
        yield


app = FastAPI(lifespan=connected)


@app.get("/{user}/runs/{run}")
async def get_run(user: UUID, run: UUID) -> dict:
    async with pool.connection() as database:
        await database.execute("select set_config('rodent.user', %s, true)", [str(user)])
        found = await database.execute("select id, state, seed from runs where id = %s", [run])
        return await found.fetchone()
