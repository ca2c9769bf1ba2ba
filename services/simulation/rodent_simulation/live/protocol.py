"""Reads commands, and words their refusals and the end of a connection."""

import json
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from rodent.errors import InvalidExperiment, RodentError
from rodent.schemas import live
from rodent.schemas.messages import Message
from rodent_service.problems import Problem

_COMMANDS: TypeAdapter[live.Command] = TypeAdapter(live.Command)


class Closing(Exception):
    """Ends the connection with a WebSocket code and a reason."""


class _Versioned(Message, extra="ignore", strict=True):
    """Read first: another version's commands need not look like these."""


def read_command(text: str | bytes) -> live.Command:
    _Versioned.model_validate_json(text)
    return _COMMANDS.validate_json(text)


def closing_for(problem: Problem) -> Closing:
    if problem.status in (401, 403, 404):
        reason = "Your sign-in, or your right to run in this project, has ended."
        return Closing(live.ACCESS_ENDED, reason)
    return Closing(live.TRY_AGAIN, "The database is not answering.")


def refusal_of(text: str | bytes, error: Problem | RodentError | ValidationError) -> live.Refusal:
    refusal = live.Refusal(reply_to=_id_in(text), code="invalid-request", detail=str(error))
    if isinstance(error, ValidationError):
        faults = (
            f"{'.'.join(map(str, e['loc']))[:100]}: {e['msg'][:200]}" for e in error.errors()[:3]
        )
        refusal.detail = "; ".join(faults).removeprefix(": ")
    elif isinstance(error, InvalidExperiment):
        refusal.code, refusal.diagnostics = "invalid-experiment", list(error.diagnostics)
    elif isinstance(error, Problem):
        refusal.code = error.code
    return refusal


def _id_in(text: str | bytes) -> str | None:
    with suppress(ValueError, RecursionError, AttributeError):
        given = json.loads(text).get("id")
        return given[:64] if isinstance(given, str) and given.isascii() else None
    return None
