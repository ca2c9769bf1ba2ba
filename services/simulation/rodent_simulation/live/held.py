"""A live run that one connection holds, kept in step with its row in the database.

Every write also checks that the caller may still be here, and that nobody has taken the run over.
"""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import numpy as np
from anyio import CapacityLimiter, to_thread
from fastapi.concurrency import run_in_threadpool

from rodent.analysis.run import run_as_parquet
from rodent.errors import RodentError
from rodent.schemas import Change, live
from rodent.schemas.records import Intervention
from rodent.training.isolated import IsolatedPolicy
from rodent_service.callers import TokenHolder, require_role
from rodent_service.database import Row, Transaction, as_json
from rodent_service.models import find_model, hold_models, models_named, provenance_of
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas
from rodent_simulation.live.opening import journal_as_json
from rodent_simulation.live.protocol import Closing, closing_for
from rodent_simulation.live.run import LiveRun

CHECKPOINT_SECONDS = 1.0


class HeldRun:
    def __init__(self, caller: TokenHolder, row: Row, run: LiveRun) -> None:
        self._caller, self.row, self.run = caller, row, run
        self._stored_step, self.checkpoint_at = run.step, time.monotonic() + CHECKPOINT_SECONDS
        # Models that hang must not use up the threads that all runs share.
        self._own_thread = CapacityLimiter(1)

    async def advance(self, steps: int) -> None:
        """Take these steps, or as many as fit in a moment."""
        if self.run.is_quick(steps):
            self.run.advance(steps)
        else:
            await to_thread.run_sync(self.run.advance, steps, limiter=self._own_thread)
        self.row["running"] &= not self.run.is_over

    async def advance_to(self, step: int) -> None:
        """Nothing is stored on the way, so a command that is cut short can be given again."""
        while (left := step - self.run.step) > 0 and not self.run.is_over:
            if time.monotonic() >= self.checkpoint_at:
                async with self._caller.transaction() as db:
                    await self._update(db, {})
            await self.advance(left)

    async def checkpoint(self, changed: Row) -> None:
        try:
            async with self._storing(changed):
                pass
        except Problem as problem:
            raise closing_for(problem) from None

    async def intervene(self, asked: Change, changed: Row) -> None:
        """It is in the journal, past the database's check of scopes, before it touches the run."""
        change, author = self.run.allowed(asked), str(self._caller.token["user_id"])
        made = Intervention(step=self.run.step, change=change, author=author)
        journal = await run_in_threadpool(
            journal_as_json, [*self.run.simulation.interventions, made]
        )
        models = list(models_named([change.model_dump()]))
        async with self._storing(changed | {"journal": journal}) as db:
            await hold_models(db, self.row["project_id"], models, live_id=self.row["id"])
        await run_in_threadpool(self.run.change, change, author)
        await self.load_models(models)

    async def reset(self, changed: Row) -> None:
        document = self.run.simulation.document
        fresh = await run_in_threadpool(LiveRun, document, self.run.steps, [], np.empty((0, 2)))
        start: Row = {"running": False, "journal": "[]", "step": 0}
        start |= {"first_controller": None, "episode_lengths": None}
        models = list(models_named([self.row["document"]]))
        async with self._storing(changed | start) as db:
            await hold_models(db, self.row["project_id"], models, live_id=self.row["id"])
            mine = "where (project_id, live_id) = (%(project_id)s, %(id)s)"
            await db.execute(f"delete from live_actions {mine}", self.row)
        self.run.close()
        self.run, self._stored_step = fresh, 0
        await self.load_models(models)

    async def save(self, changed: Row) -> None:
        def recording() -> tuple[str, bytes]:
            run = self.run.to_run(self.row["first_controller"])
            return as_json(run.summary()), run_as_parquet(run)

        if not self.run.step:
            raise RodentError("The run has no steps to save yet. Take some first.")
        summary, content = await run_in_threadpool(recording)
        async with self._storing(changed) as db:
            await check_quotas(db, self._caller.settings, self.row["project_id"], "storage_bytes")
            query = "select save_live_run(%s, %s, %b)"
            saved = await db.value(query, [self.row["id"], summary, content])
            await self._update(db, {"last_saved": saved})
        self.row["last_saved"] = saved

    async def end(self) -> None:
        async with self._storing({"running": False}) as db:
            await db.execute("delete from live_runs where id = %s", [self.row["id"]])

    async def load_models(self, wanted: list[Row]) -> None:
        for reference in wanted:
            if (key := (reference["name"], reference["version"])) not in self.run.policies:
                async with self._caller.transaction() as db:
                    found = await find_model(db, self.row["project_id"], reference, with_file=True)
                policy = IsolatedPolicy(found["onnx"], found["info"], provenance_of(found))
                inherited = self.row["episode_lengths"] or {}
                policy.episode_length = inherited.get(found["sha256"], policy.episode_length)
                self.run.policies[key] = policy

    @asynccontextmanager
    async def _storing(self, changed: Row) -> AsyncIterator[Transaction]:
        """Store the run as it stands, with these columns, if the rest of the block succeeds."""
        row, run = self.row, self.run
        async with self._caller.transaction() as db:
            await self._update(db, {"step": run.step, "running": row["running"]} | changed)
            if run.model and run.step > self._stored_step:
                actions = run.actions_since(self._stored_step).astype("<f8").tobytes()
                await db.execute(
                    "insert into live_actions values (%s, %s, %s, %b)",
                    [row["project_id"], row["id"], self._stored_step, actions],
                )
            yield db
        row |= changed
        self._stored_step = run.step

    async def _update(self, db: Transaction, columns: Row) -> None:
        settings = "".join(f"{name} = %s, " for name in columns)
        query = f"update live_runs set {settings} updated_at = now() where (id, holder) = (%s, %s)"
        if await db.execute(query, [*columns.values(), self.row["id"], self.row["holder"]]):
            self.checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
            return
        try:
            await require_role(db, self.row["project_id"], "researcher")
        except Problem as problem:
            raise closing_for(problem) from None
        reason = "Another connection has taken this live run over, or it has ended."
        raise Closing(live.TAKEN_OVER, reason)
