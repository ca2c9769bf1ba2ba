"""A live run on a deployment."""

import json
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, Self

from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from rodent.client.connection import PATIENCE_SECONDS, Connection, Json, ServiceError
from rodent.client.jobs import HostedRun, RunJob
from rodent.client.models import reference_to
from rodent.errors import InvalidExperiment, RodentError, RodentWarning
from rodent.schemas import live
from rodent.schemas.base import checked
from rodent.schemas.changes import Change
from rodent.schemas.messages import MESSAGE_VERSION
from rodent.schemas.records import Event

_NOTICES: TypeAdapter[Any] = TypeAdapter(live.Notice)
_ANSWER_SECONDS = 300
_STATUSES = {"not-found": 404} | dict.fromkeys(
    ("role-too-low", "scope-missing", "token-limited", "quota-exceeded"), 403
)


class LiveRun:
    """`state` is its latest frame. It attaches again by itself if the connection drops.

    `close`, or leaving a `with` block, leaves it on the deployment; `end` forgets it.
    """

    def __init__(self, connection: Connection, project_id: str, opening: Json) -> None:
        self._connection, self._project_id = connection, project_id
        self._socket: ClientConnection | None = None
        self._closer = ExitStack()
        self.id: str | None = None
        self.failure: str | None = None
        """Why the run paused by itself, until it is set going again."""
        self.events: list[Event] = []
        self.field: live.FieldMap | None = None
        self._overlay: str | None = None
        self.state: live.Frame
        try:
            self._command(**opening)
        except RodentError:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"<LiveRun: step {self.state.step:,} of {self.state.steps:,}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def pause(self) -> live.Frame:
        return self._command(type="pause")

    def resume(self) -> live.Frame:
        self.failure = None
        return self._command(type="resume")

    def step(self, count: int = 1) -> live.Frame:
        """Pause, and take some steps."""
        self.failure = None
        self._command(type="step", count=count)
        self._raise_failure()
        return self.state

    def reset(self) -> live.Frame:
        """Go back to the start, with no interventions."""
        self._command(type="reset")
        self.failure = None
        return self.state

    def set_speed(self, speed: float) -> live.Frame:
        """Simulated seconds a second. It never changes a result."""
        return self._command(type="speed", speed=speed)

    def change(self, *, model: object = None, **change: Any) -> live.Frame:
        """Change `doors`, `stimuli` or the `controller`, or hand over to a registered `model`."""
        if model is not None:
            change["controller"] = change.get("controller", {}) | {
                "model": reference_to(model, self._project_id)
            }
        return self._command(
            type="change",
            change=checked(Change, change, "change").model_dump(mode="json", exclude_unset=True),
        )

    def show_field(self, stimulus: str | None) -> live.FieldMap | None:
        """Keep `field` up to date with a type of stimulus or one source; None stops it."""
        self._command(type="overlay", stimulus=stimulus)
        self._overlay = stimulus
        if stimulus is None:
            self.field = None
        return self.field

    def frames(self) -> Iterator[live.Frame]:
        """Yield each frame as it comes, until the run pauses or ends."""
        while self.state.running:
            try:
                if isinstance(notice := self._receive(), live.Frame):
                    yield notice
            except (ConnectionClosed, OSError) as error:
                self._lost(error)
                yield self._command(type="overlay", stimulus=self._overlay)
        self._raise_failure()

    def save(self) -> HostedRun:
        """Store the run so far in the project, and return it. The live run can go on."""
        saved = self._command(type="save").saved_run_id
        return RunJob(self._connection, self._connection.call("GET", f"/runs/{saved}")).wait()

    def end(self) -> None:
        try:
            self._command(type="end")
        except ServiceError as error:
            if error.code != "not-found":  # it has ended already, perhaps with the reply lost
                raise
        finally:
            self.close()

    def close(self) -> None:
        self._closer.close()
        self._socket = None

    def _raise_failure(self) -> None:
        if self.failure:
            raise ServiceError(self.failure, 422, live.RUN_FAILED)

    def _command(self, **command: Any) -> live.Frame:
        """Its id stays the same when it is sent again, so it is carried out once."""
        command["id"], give_up_at = uuid.uuid4().hex, time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                if self._socket is None:
                    self._open()
                return self._exchange(command)
            except (WebSocketException, OSError) as error:
                self._lost(error)
                if self.id is None or time.monotonic() > give_up_at:
                    raise ServiceError(
                        f"Live runs are not answering: {error}.", 503, "unavailable"
                    ) from None
                time.sleep(0.25)

    def _open(self) -> None:
        address = f"ws{self._connection.url.removeprefix('http')}/api/v1/live"
        headers = {"Authorization": self._connection.http.headers["Authorization"]}
        # No pings: a program that is busy elsewhere must not lose its run for not reading.
        self._socket = self._closer.enter_context(
            connect(
                address,
                additional_headers=headers,
                max_size=None,
                ping_interval=None,
                close_timeout=1,
            )
        )
        if self.id:
            attach = {"type": "attach", "live_id": self.id, "seen_step": self.state.step}
            try:
                self._exchange(attach | {"id": uuid.uuid4().hex})
            except RodentError:
                self.close()
                raise
            if self._overlay:
                self._exchange(
                    {"type": "overlay", "stimulus": self._overlay, "id": uuid.uuid4().hex}
                )

    def _exchange(self, command: Json) -> live.Frame:
        assert self._socket is not None
        text = json.dumps(command | {"schema_version": MESSAGE_VERSION}, default=_plain)
        if len(text) > live.MESSAGE_BYTES:
            raise RodentError(f"A command has at most {live.MESSAGE_BYTES:,} bytes. Split it up.")
        self._socket.send(text)
        while getattr(self._receive(), "reply_to", None) != command["id"]:
            pass
        return self.state

    def _receive(self) -> Any:
        if self._socket is None:
            raise ConnectionError("it is closed")
        notice = _NOTICES.validate_json(self._socket.recv(_ANSWER_SECONDS))
        if isinstance(notice, live.FieldMap):
            self.field = notice
        elif isinstance(notice, live.Frame):
            earlier = self.state.warning if self.id else None
            self.state, self.id = notice, str(notice.live_id)
            self.events = self.events[: notice.events_before] + notice.events
            if notice.warning and notice.warning != earlier:
                warnings.warn(notice.warning, RodentWarning, stacklevel=5)
        elif notice.code == live.RUN_FAILED:  # no fault of the command that is under way
            self.failure = notice.detail
        elif notice.diagnostics:
            raise InvalidExperiment(notice.diagnostics)
        else:
            raise ServiceError(notice.detail, _STATUSES.get(notice.code, 422), notice.code)
        return notice

    def _lost(self, error: Exception) -> None:
        """Drop the connection, and raise if another would be refused too."""
        self.close()
        closing = error.rcvd if isinstance(error, ConnectionClosed) else None
        if closing and closing.code in (live.TAKEN_OVER, live.ACCESS_ENDED):
            code = "taken-over" if closing.code == live.TAKEN_OVER else "access-ended"
            raise ServiceError(closing.reason, closing.code - 4000, code) from None
        if isinstance(error, InvalidStatus) and error.response.status_code < 500:
            raise ServiceError(
                "The deployment refused this sign-in. Log in again.", 401, "unauthenticated"
            ) from None


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)
