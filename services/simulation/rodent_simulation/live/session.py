"""One connection to a live run: its commands, its clock and its checkpoints.

It does one thing at a time, and waits for each message to be sent. A slow viewer therefore slows
their own run, and nothing piles up.
"""

import asyncio
import json
import time
import uuid
from contextlib import suppress
from typing import Any

import numpy as np
from fastapi import WebSocket
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, TypeAdapter, ValidationError

from rodent.analysis.run import run_as_parquet
from rodent.engine.interventions import read_change
from rodent.engine.maps import exposure_map
from rodent.errors import InvalidExperiment, RodentError
from rodent.schemas import Change, limits, live
from rodent.schemas.records import Intervention
from rodent.training.isolated import IsolatedPolicy
from rodent_service.callers import TokenHolder, require_role
from rodent_service.database import Row, Transaction, as_json
from rodent_service.models import find_model, hold_models, models_named, provenance_of
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas
from rodent_simulation.live import opening
from rodent_simulation.live.run import LiveRun

FRAME_SECONDS, CHECKPOINT_SECONDS, FIELD_SECONDS = 1 / 30, 1.0, 0.5
SEND_SECONDS, OPENING_SECONDS = 120, 60
FIELD_CELLS = 64
_MOST_STEPS_A_FRAME = 500
_COMMANDS: TypeAdapter[Any] = TypeAdapter(live.Command)
_OPENERS: dict[str, Any] = {
    "start": opening.start,
    "continue": opening.continue_saved,
    "attach": opening.attach,
}


class Closing(Exception):
    """Ends the connection with a WebSocket code and a reason."""


class Session:
    run: LiveRun

    def __init__(self, socket: WebSocket, caller: TokenHolder) -> None:
        self._socket, self._caller, self._holder = socket, caller, uuid.uuid4()
        self._row: Row = {}
        """The live run as it will next be stored; empty until one is open."""
        self._stored_step, self._stored_at = 0, time.monotonic()
        self._clock = (0.0, 0)
        """A moment, and the step that was done at it."""
        self._overlay: str | None = None
        self._field_step, self._field_at, self._framed_at = 0, 0.0, 0.0

    async def serve(self) -> None:
        try:
            while True:
                try:
                    async with asyncio.timeout(self._until_next_duty()):
                        message = await self._socket.receive()
                except TimeoutError:
                    if not self._row:
                        raise Closing(1000, "No live run was opened.") from None
                else:
                    if message["type"] == "websocket.disconnect":
                        return
                    await self._answer(message.get("text") or message.get("bytes") or "")
                if self._row:
                    await self._keep_up()
        finally:
            await self._leave()

    # Commands

    async def _answer(self, text: str | bytes) -> None:
        known_as = None
        try:
            known_as = _id_in(text)
            command = _COMMANDS.validate_json(text)
            if command.type in _OPENERS:
                await self._open(command)
            elif not self._row:
                raise Problem(409, "no-live-run", "Send start, continue or attach first.")
            elif command.id is None or command.id != self._row["last_command"]:
                await self._carry_out(command)
        except (Problem, RodentError, ValidationError) as error:
            if isinstance(error, Problem) and error.status in (401, 503):
                raise _closing_for(error) from None
            await self._send(_refusal(error, known_as))
        else:
            await self._send_frame(command.id)
            if command.type == "end":
                self.run.close()
                self._row = {}

    async def _open(self, command: Any) -> None:
        await self._leave()
        row, run = await _OPENERS[command.type](self._caller, command, self._holder)
        await self._load_models(run, row["project_id"], opening.models_in(row))
        self._row, self.run, self._stored_step, self._overlay = row, run, run.step, None
        if command.type == "attach" and row["running"]:
            await self._advance(min(command.seen_step - run.step, live.MOST_STEPS_A_COMMAND))
        if command.type == "start":
            row["running"] = not command.paused
        await self._checkpoint()
        self._clock = time.monotonic(), run.step

    async def _carry_out(self, command: Any) -> None:
        changed: Row = {"last_command": command.id}
        match command.type:
            case "pause" | "resume":
                await self._checkpoint(
                    changed
                    | {"running": command.type == "resume" and self.run.step < self.run.steps}
                )
            case "speed":
                await self._checkpoint(changed | {"speed": command.speed})
            case "step":
                await self._checkpoint({"running": False})
                await self._advance(command.count)
                await self._checkpoint(changed)
            case "change":
                await self._intervene(command.change, changed)
            case "overlay":
                if command.stimulus is not None:
                    await self._send_field(command.stimulus)
                self._overlay = command.stimulus
            case "reset":
                await self._reset(changed)
            case "save":
                await self._save(changed)
            case "end":
                async with self._caller.transaction() as db:
                    await self._store(db, {})
                    await db.execute("delete from live_runs where id = %s", [self._row["id"]])
                self._row["running"] = False
        if command.type in ("resume", "speed"):
            self._clock = time.monotonic(), self.run.step

    async def _intervene(self, asked: Change, changed: Row) -> None:
        """It is in the journal, past the database's check of scopes, before it touches the run."""
        simulation, project = self.run.simulation, self._row["project_id"]
        change = read_change(simulation.document, simulation.world.plan, asked)
        if (
            change.controller
            and change.controller.model_fields_set & {"profile", "model"} == {"profile"}
            and self.run.model
        ):
            change.controller.model = None
        if len(simulation.interventions) >= limits.EVENTS:
            raise RodentError(
                f"A run takes at most {limits.EVENTS:,} interventions. Save it, and reset."
            )
        for source, to in change.stimuli.items():
            if to.position and simulation.world.plan.distance_off_floor(to.position):
                raise RodentError(
                    f"That would put source '{source}' off the floor. Keep it inside."
                )
        made = Intervention(
            step=self.run.step, change=change, author=str(self._caller.token["user_id"])
        )
        models = list(models_named([change.model_dump()]))
        async with self._caller.transaction() as db:
            await self._store(
                db,
                changed | {"journal": opening.journal_as_json([*simulation.interventions, made])},
            )
            await hold_models(db, project, models, live_id=self._row["id"])
        self._stored(changed)
        await run_in_threadpool(self.run.change, change, made.author)
        await self._load_models(self.run, project, models)
        if self._overlay:
            await self._send_field(self._overlay)

    async def _reset(self, changed: Row) -> None:
        row, document = self._row, self.run.simulation.document
        changed |= {"running": False, "first_controller": None}
        fresh = await run_in_threadpool(LiveRun, document, row["steps"], [], np.empty((0, 2)))
        await self._load_models(fresh, row["project_id"], list(models_named([row["document"]])))
        async with self._caller.transaction() as db:
            await self._store(db, changed | {"journal": "[]", "step": 0})
            await db.execute(
                "delete from live_actions where (project_id, live_id) = (%(project_id)s, %(id)s)",
                row,
            )
        self.run.close()
        self.run = fresh
        self._stored(changed)

    async def _save(self, changed: Row) -> None:
        def recording() -> tuple[str, bytes]:
            run = self.run.to_run(self._row["first_controller"])
            return as_json(run.summary()), run_as_parquet(run)

        summary, content = await run_in_threadpool(recording)
        async with self._caller.transaction() as db:
            await check_quotas(db, self._caller.settings, self._row["project_id"], "storage_bytes")
            await self._store(db, changed)
            changed["last_saved"] = await db.value(
                "select save_live_run(%s, %s, %b)", [self._row["id"], summary, content]
            )
            await db.execute(
                "update live_runs set last_saved = %s where id = %s",
                [changed["last_saved"], self._row["id"]],
            )
        self._stored(changed)

    async def _load_models(self, run: LiveRun, project: uuid.UUID, wanted: list[Row]) -> None:
        for reference in wanted:
            if (key := (reference["name"], reference["version"])) not in run.policies:
                async with self._caller.transaction() as db:
                    found = await find_model(db, project, reference, with_file=True)
                run.policies[key] = IsolatedPolicy(
                    found["onnx"], found["info"], provenance_of(found)
                )

    # The clock

    def _until_next_duty(self) -> float:
        if not self._row:
            return OPENING_SECONDS
        duty = self._stored_at + CHECKPOINT_SECONDS
        if self._row["running"]:
            began, step = self._clock
            next_step = began + (self.run.step + 1 - step) / self._steps_a_second()
            duty = min(duty, max(next_step, self._framed_at + FRAME_SECONDS))
        return max(duty - time.monotonic(), 0.001)

    def _steps_a_second(self) -> float:
        return float(self._row["speed"] / self.run.simulation.document.simulation.dt)

    async def _keep_up(self) -> None:
        now, (began, step) = time.monotonic(), self._clock
        due = step + int((now - began) * self._steps_a_second() + 1e-6) - self.run.step
        if self._row["running"] and due > 0 and now >= self._framed_at + FRAME_SECONDS:
            failure = None
            try:
                await self._advance(min(due, _MOST_STEPS_A_FRAME))
            except RodentError as error:
                self._row["running"], failure = (
                    False,
                    live.Refusal(code="run-failed", detail=str(error)),
                )
            if due > _MOST_STEPS_A_FRAME or now > self._framed_at + 1 + 1 / self._steps_a_second():
                self._clock = (
                    time.monotonic(),
                    self.run.step,
                )  # it has fallen behind, and does not rush
            if not self._row["running"]:
                await self._checkpoint()
            if failure:
                await self._send(failure)
            await self._send_frame(None)
        if now >= self._stored_at + CHECKPOINT_SECONDS:
            await self._checkpoint()

    async def _advance(self, steps: int) -> None:
        if steps > 0:
            await run_in_threadpool(self.run.advance, steps)
        self._row["running"] &= self.run.step < self.run.steps

    # Checkpoints, each of which also checks that the caller may still be here

    async def _checkpoint(self, changed: Row | None = None) -> None:
        try:
            async with self._caller.transaction() as db:
                await self._store(db, changed or {})
        except Problem as problem:
            raise _closing_for(problem) from None
        self._stored(changed or {})

    async def _store(self, db: Transaction, changed: Row) -> None:
        row = self._row
        fields = {"step": self.run.step, "running": row["running"]} | changed
        query = f"update live_runs set {', '.join(f'{name} = %s' for name in fields)}, updated_at = now() where (id, holder) = (%s, %s)"
        if not await db.execute(query, [*fields.values(), row["id"], self._holder]):
            try:
                await require_role(db, row["project_id"], "researcher")
            except Problem as problem:
                raise _closing_for(problem) from None
            raise Closing(
                live.TAKEN_OVER, "Another connection has taken this live run over, or it has ended."
            )
        if self.run.model and self.run.step > self._stored_step:
            actions = self.run.actions_since(self._stored_step).astype("<f8").tobytes()
            await db.execute(
                "insert into live_actions values (%s, %s, %s, %b)",
                [row["project_id"], row["id"], self._stored_step, actions],
            )

    def _stored(self, changed: Row) -> None:
        self._row |= changed
        self._stored_step, self._stored_at = self.run.step, time.monotonic()

    async def _leave(self) -> None:
        if self._row:
            with suppress(Closing):
                await self._checkpoint()
            self.run.close()
            self._row = {}

    # Notices

    async def _send_frame(self, reply_to: str | None) -> None:
        row, self._framed_at = self._row, time.monotonic()
        state = {
            "live_id": row["id"],
            "running": row["running"],
            "speed": row["speed"],
            "saved_run_id": row["last_saved"],
        }
        outdated = self._overlay and self._field_step != self.run.step
        if outdated and (not row["running"] or self._framed_at > self._field_at + FIELD_SECONDS):
            await self._send_field(str(self._overlay))
        await self._send(live.Frame(reply_to=reply_to, **state, **self.run.picture()))

    async def _send_field(self, stimulus: str) -> None:
        values = await run_in_threadpool(exposure_map, self.run.simulation, stimulus, FIELD_CELLS)
        self._field_step, self._field_at = self.run.step, time.monotonic()
        await self._send(
            live.FieldMap(stimulus=stimulus, step=self.run.step, values=values.round(4).tolist())
        )

    async def _send(self, notice: BaseModel) -> None:
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await self._socket.send_text(notice.model_dump_json())
        except TimeoutError:
            raise Closing(live.TRY_AGAIN, "The viewer is not reading.") from None


def _id_in(text: str | bytes) -> str | None:
    """Return the id of a command, even of one that is refused."""
    with suppress(ValueError, RecursionError, AttributeError):
        given = json.loads(text).get("id")
        return given[:64] if isinstance(given, str) and given.isascii() else None
    return None


def _closing_for(problem: Problem) -> Closing:
    if problem.status in (401, 403, 404):
        return Closing(
            live.ACCESS_ENDED, "Your sign-in, or your right to run in this project, has ended."
        )
    return Closing(live.TRY_AGAIN, "The database is not answering.")


def _refusal(error: Exception, reply_to: str | None) -> live.Refusal:
    if isinstance(error, ValidationError):
        faults = (
            f"{'.'.join(map(str, e['loc']))[:100]}: {e['msg'][:200]}" for e in error.errors()[:3]
        )
        return live.Refusal(
            reply_to=reply_to, code="invalid-request", detail="; ".join(faults).removeprefix(": ")
        )
    if isinstance(error, InvalidExperiment):
        return live.Refusal(
            reply_to=reply_to,
            code="invalid-experiment",
            detail=str(error),
            diagnostics=error.diagnostics,
        )
    return live.Refusal(
        reply_to=reply_to, code=getattr(error, "code", "invalid-request"), detail=str(error)
    )
