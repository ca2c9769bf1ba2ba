"""What batches, studies and fits have in common. All three are rows of `batches`."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar
from uuid import UUID

from fastapi import Response
from fastapi.responses import StreamingResponse

from rodent_gateway.context import Caller
from rodent_gateway.experiments.store import EXPERIMENT_NAME
from rodent_service.callers import require_role
from rodent_service.database import Row, Transaction
from rodent_service.forms import AUTHOR, UNFINISHED, Authored, Paging, State, require_done
from rodent_service.problems import Problem

AN_EVENT_STREAM: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/event-stream": {}}}},
}
_HEARTBEAT_SECONDS = 10


class Work(Authored):
    experiment_id: UUID
    experiment_name: str
    version: int
    state: State
    error: str | None
    engine_version: int | None
    finished_at: datetime | None


Shown = TypeVar("Shown", bound=Work)


@dataclass(frozen=True)
class Queued(Generic[Shown]):
    """One kind of work. `columns` are what its view has beyond the table's own."""

    kind: Literal["batch", "study", "fit"]
    view: type[Shown]
    columns: str

    @property
    def _query(self) -> str:
        return f"""select *, {AUTHOR}, {EXPERIMENT_NAME}, {self.columns}
            from batches t where kind = '{self.kind}'"""

    async def find(self, db: Transaction, work: UUID) -> Row:
        return await db.one(f"{self._query} and id = %s", [work])

    async def find_done(self, db: Transaction, work: UUID) -> Row:
        require_done(found := await self.find(db, work), self.kind)
        return found

    async def show(self, caller: Caller, work: UUID) -> Shown:
        async with caller.transaction() as db:
            return self.view.model_validate(await self.find(db, work))

    async def of_experiment(self, caller: Caller, experiment: UUID, paging: Paging) -> Row:
        async with caller.transaction() as db:
            await db.one("select id from experiments where id = %s", [experiment])
            return await paging.fetch(db, f"{self._query} and experiment_id = %s", [experiment])

    async def of_project(self, caller: Caller, project: UUID, paging: Paging) -> Row:
        async with caller.transaction() as db:
            await require_role(db, project, "observer")
            return await paging.fetch(db, f"{self._query} and project_id = %s", [project])

    async def cancel(self, caller: Caller, work: UUID) -> Shown:
        async with caller.transaction() as db:
            await self.find(db, work)
            await db.execute("select cancel_work(%s)", [work])
        return await self.show(caller, work)

    async def delete(self, caller: Caller, work: UUID) -> None:
        async with caller.transaction() as db:
            await require_role(db, (await self.find(db, work))["project_id"], "lead")
            await db.execute("delete from batches where id = %s", [work])

    async def stream(self, caller: Caller, work: UUID) -> Response:
        changes = self._changes(caller, await self.show(caller, work))
        return StreamingResponse(changes, media_type="text/event-stream")

    async def _changes(self, caller: Caller, work: Shown) -> AsyncIterator[str]:
        told, told_at, began = None, 0.0, time.monotonic()
        while True:
            if work != told or time.monotonic() > told_at + _HEARTBEAT_SECONDS:
                yield f"data: {work.model_dump_json()}\n\n"
                told, told_at = work, time.monotonic()
            if work.state not in UNFINISHED:
                return
            await asyncio.sleep(min(0.05 + 0.05 * (time.monotonic() - began), 1))
            try:
                work = await self.show(caller, work.id)
            except Problem:  # access has ended, or the database is away; reconnecting tells which
                return
