"""One connection: it answers commands, and keeps its live run going between them.

It does one thing at a time, and waits for each message to be sent. A slow viewer therefore slows
their own run, and nothing piles up.
"""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress

from fastapi import WebSocket
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError

from rodent.engine.maps import exposure_map
from rodent.errors import RodentError
from rodent.schemas import live
from rodent_service.callers import TokenHolder
from rodent_service.database import Row
from rodent_service.problems import Problem
from rodent_service.quotas import recording_bytes
from rodent_simulation.live import opening
from rodent_simulation.live.clock import Clock
from rodent_simulation.live.held import HeldRun
from rodent_simulation.live.protocol import Closing, closing_for, read_command, refusal_of
from rodent_simulation.live.shares import Share

SEND_SECONDS, OPENING_SECONDS = 120, 60
FIELD_SECONDS, FIELD_CELLS = 0.5, 64


class Session:
    _clock: Clock

    def __init__(self, socket: WebSocket, caller: TokenHolder, share: Share) -> None:
        self._socket, self._caller, self._share = socket, caller, share
        self._held: HeldRun | None = None
        self._open_by = time.monotonic() + OPENING_SECONDS
        self._overlay: str | None = None
        self._field_of, self._field_at, self._field_arena = (0, 0), 0.0, ""

    async def serve(self) -> None:
        answering = False
        try:
            while True:
                try:
                    async with asyncio.timeout(max(self._next_duty() - time.monotonic(), 0.001)):
                        message = await self._socket.receive()
                except TimeoutError:
                    pass
                else:
                    if message["type"] == "websocket.disconnect":
                        return
                    answering = True
                    await self._answer(message.get("text") or message.get("bytes") or "")
                    answering = False
                if self._held:
                    await self._keep_up(self._held)
                elif time.monotonic() >= self._open_by:
                    raise Closing(1000, "No live run is open.")
        finally:
            if self._held:
                self._held.run.close()
                if not answering:  # a command that is cut short will be given again
                    with suppress(Closing):
                        await self._held.checkpoint({})

    # Commands

    async def _answer(self, text: str | bytes) -> None:
        try:
            held = await self._obey(command := read_command(text))
        except (Problem, RodentError, ValidationError) as error:
            if isinstance(error, Problem) and error.status in (401, 503):
                raise closing_for(error) from None
            await self._send(refusal_of(text, error))
        else:
            await self._send_frame(held, command.id)

    async def _obey(self, command: live.Command) -> HeldRun:
        held = self._held
        if held and command.id and command.id == held.row["last_command"]:
            return held
        if isinstance(command, live.Start | live.Continue | live.Attach):
            return await self._open(command)
        if not held:
            raise Problem(409, "no-live-run", "Send start, continue or attach first.")
        noted: Row = {"last_command": command.id}
        match command:
            case live.Plain(type="pause"):
                await held.checkpoint(noted | {"running": False})
            case live.Plain(type="resume"):
                await held.checkpoint(noted | {"running": not held.run.is_over})
                self._set_clock(held)
            case live.SetSpeed():
                await held.checkpoint(noted | {"speed": command.speed})
                self._set_clock(held)
            case live.TakeSteps():
                await held.checkpoint({"running": False})
                await self._pausing_on_failure(held, held.advance_to(held.run.step + command.count))
                await held.checkpoint(noted)
            case live.Intervene():
                await held.intervene(command.change, noted)
            case live.SetOverlay():
                if command.stimulus is not None:
                    await self._send_field(held, command.stimulus)
                self._overlay = command.stimulus
            case live.Plain(type="reset"):
                await held.reset(noted)
            case live.Plain(type="save"):
                await held.save(noted)
            case live.Plain(type="end"):
                await held.end()
                held.run.close()
                self._share.planned[self] = 0
                self._held, self._open_by = None, time.monotonic() + OPENING_SECONDS
        return held

    async def _open(self, command: live.Start | live.Continue | live.Attach) -> HeldRun:
        """A run that is open already is let go only once the new one is there."""
        if self._held:
            await self._held.checkpoint({})
        async with self._share.opening:
            self._share.check_room(self)
            held = HeldRun(self._caller, *await opening.open_run(self._caller, command))
            self._share.planned[self] = recording_bytes(held.row["document"], held.run.steps)
        await held.load_models(opening.models_in(held.row))
        if self._held:
            self._held.run.close()
        self._held, self._overlay = held, None
        if isinstance(command, live.Attach):
            if held.row["running"]:
                seen = min(command.seen_step, held.run.step + live.MOST_STEPS_A_COMMAND)
                await self._pausing_on_failure(held, held.advance_to(seen))
            await held.checkpoint({})
        else:
            running = isinstance(command, live.Start) and not command.paused
            await held.checkpoint({"running": running, "last_command": command.id})
        self._set_clock(held)
        return held

    # Between commands

    def _set_clock(self, held: HeldRun) -> None:
        dt = held.run.simulation.document.simulation.dt
        self._clock = Clock(held.run.step, held.row["speed"] / dt)

    def _next_duty(self) -> float:
        if not (held := self._held):
            return self._open_by
        if held.row["running"]:
            return min(held.checkpoint_at, self._clock.next_tick(held.run.step))
        return held.checkpoint_at

    async def _keep_up(self, held: HeldRun) -> None:
        if held.row["running"] and (due := self._clock.tick(held.run.step)):
            await self._pausing_on_failure(held, held.advance(due))
            if not held.row["running"]:
                await held.checkpoint({})
            await self._send_frame(held, None)
        if time.monotonic() >= held.checkpoint_at:
            await held.checkpoint({})

    async def _pausing_on_failure(self, held: HeldRun, steps: Awaitable[None]) -> None:
        try:
            await steps
        except RodentError as error:
            held.row["running"] = False
            await self._send(live.Refusal(code=live.RUN_FAILED, detail=str(error)))

    # Notices

    async def _send_frame(self, held: HeldRun, reply_to: str | None) -> None:
        row = held.row
        if self._overlay and self._field_of != _moment(held):
            can_wait = row["running"] and time.monotonic() < self._field_at + FIELD_SECONDS
            if not can_wait or self._field_arena != held.run.simulation.island.id:
                await self._send_field(held, self._overlay)
        picture, subject = held.run.picture(), None
        if picture["from_start"]:
            subject = live.Subject(
                experiment_id=row["experiment_id"],
                version=row["version"],
                document=held.run.simulation.document,
            )
        frame = live.Frame(
            reply_to=reply_to,
            live_id=row["id"],
            running=row["running"],
            speed=row["speed"],
            saved_run_id=row["last_saved"],
            subject=subject,
            **picture,
        )
        await self._send(frame)

    async def _send_field(self, held: HeldRun, stimulus: str) -> None:
        simulation, island = held.run.simulation, held.run.simulation.island
        values = await run_in_threadpool(exposure_map, simulation, stimulus, FIELD_CELLS, island)
        self._field_of, self._field_at = _moment(held), time.monotonic()
        self._field_arena, rounded = island.id, values.round(4).tolist()
        await self._send(
            live.FieldMap(stimulus=stimulus, arena=island.id, step=held.run.step, values=rounded)
        )

    async def _send(self, notice: BaseModel) -> None:
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await self._socket.send_text(notice.model_dump_json())
        except TimeoutError:
            raise Closing(live.TRY_AGAIN, "The viewer is not reading.") from None


def _moment(held: HeldRun) -> tuple[int, int]:
    return held.run.step, len(held.run.simulation.interventions)
