"""Tracking files, which become runs. No file is stored, and none is opened in this process."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID
from weakref import WeakValueDictionary

import anyio
import pydantic_core
from cachetools import TTLCache
from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from rodent.errors import InvalidExperiment, RodentError
from rodent.schemas.base import checked
from rodent.schemas.tracks import TrackOptions
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.runs.review import read_header
from rodent_gateway.runs.store import Run, add_recorded_run, show_run
from rodent_gateway.submissions import IdempotencyKey, Once, version_to_run
from rodent_gateway.tracks import reading
from rodent_gateway.tracks.isolation import isolated
from rodent_gateway.tracks.reading import FILE_BYTES, TrackFile, TrackPreview
from rodent_service.database import Row
from rodent_service.forms import Text, VersionNumber
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas

router = APIRouter(tags=["tracks"])
_PROCESSES = anyio.CapacityLimiter(2)
_turns = WeakValueDictionary[UUID, anyio.Lock]()
_held: TTLCache[tuple[UUID, str], TrackFile] = TTLCache(
    2 * FILE_BYTES, ttl=15 * 60, getsizeof=lambda file: len(file.content) + 1000
)
_FIELDS = {
    "file": {"type": "string", "format": "binary"},
    "held": {"type": "string", "description": "In place of `file`: your preview's `sha256`."},
    "options": {"type": "string", "description": "`TrackOptions`, as JSON."},
}
_TAKES_A_FORM: dict[str, Any] = {
    "max_body_size": FILE_BYTES + 100_000,
    "openapi_extra": {
        "requestBody": {
            "required": True,
            "content": {
                "multipart/form-data": {"schema": {"type": "object", "properties": _FIELDS}}
            },
        }
    },
}


class ImportedRun(Run):
    warnings: list[str]


class _Done(NamedTuple):
    file: TrackFile
    options: TrackOptions
    content: bytes
    warnings: list[str]


@router.post(
    "/experiments/{experiment_id}/tracks",
    status_code=201,
    response_model=ImportedRun,
    **_TAKES_A_FORM,
)
async def import_track(
    caller: SignedIn,
    experiment_id: UUID,
    request: Request,
    version: VersionNumber | None = None,
    arena: Text | None = None,
    idempotency_key: IdempotencyKey = None,
) -> object:
    """Measure a tracking file in a version, by default the newest, and store it as a run."""
    pinned = await version_to_run(caller, experiment_id, version, idempotency_key)
    done = await _work_on_form(reading.analyse, caller, request, pinned, arena)
    header = await run_in_threadpool(read_header, done.content)
    digest = (await run_in_threadpool(hashlib.sha256, done.file.content)).digest()
    asked = experiment_id, version, arena, digest, done.options.model_dump()
    async with caller.transaction() as db:
        once = Once(db, project := pinned["project_id"], idempotency_key, *asked)
        if (run := await once.earlier()) is None:
            await check_quotas(db, caller.settings, project, "storage_bytes")
            run = await add_recorded_run(
                db, pinned, "track", header["provenance"], header["summary"], done.content
            )
            await once.note(run)
        return await show_run(db, run) | {"warnings": done.warnings}


@router.post("/experiments/{experiment_id}/tracks/preview", **_TAKES_A_FORM)
async def preview_track(
    caller: SignedIn,
    experiment_id: UUID,
    request: Request,
    version: VersionNumber | None = None,
    arena: Text | None = None,
) -> TrackPreview:
    """What a tracking file holds, and how it would lie on the floor. Nothing is stored."""
    pinned = await version_to_run(caller, experiment_id, version, None)
    done = await _work_on_form(reading.preview, caller, request, pinned, arena)
    shown = TrackPreview.model_validate_json(done.content)
    _held[caller.token["user_id"], shown.sha256] = done.file
    shown.warnings = done.warnings
    return shown


async def _work_on_form(
    work: Callable[..., bytes], caller: Caller, request: Request, version: Row, arena: str | None
) -> _Done:
    user = caller.token["user_id"]
    async with request.form(max_files=1, max_fields=2) as form:
        upload, held, written = form.get("file"), form.get("held"), form.get("options", "{}")
        if (
            set(form) - {"options"} not in ({"file"}, {"held"})
            or isinstance(upload, str)
            or isinstance(held, UploadFile)
            or isinstance(written, UploadFile)
        ):
            raise RodentError(
                "Send a form with the tracking file as `file` and, if you like, `options` as JSON."
            )
        options = _read_options(written)
        # One user's files go one at a time, and wait on disk.
        async with _turns.setdefault(user, anyio.Lock()), _PROCESSES:
            if upload:
                file = TrackFile(upload.filename, await upload.read())
            elif found := _held.get((user, held or "")):
                file = found
            else:
                raise Problem(409, "not-held", "This file is not held. Send it as `file`.")
            task = partial(work, file, options, version["document"], arena)
            return _Done(file, options, *await run_in_threadpool(isolated, task))


def _read_options(written: str) -> TrackOptions:
    try:
        options: TrackOptions = checked(TrackOptions, pydantic_core.from_json(written), "options")
    except ValueError as fault:
        raise RodentError(f"`options` is not JSON: {fault}.") from None
    except InvalidExperiment as faults:
        raise RodentError(str(faults)) from None
    return options
