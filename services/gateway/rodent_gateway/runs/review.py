"""A recording as a viewer needs it. Only the columns that are asked for are unpacked."""

import json
from typing import Any, Literal
from uuid import UUID

import numpy as np
import pyarrow as pa
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pyarrow import parquet
from pydantic import BaseModel, TypeAdapter

from rodent.analysis.occupancy import occupancy
from rodent.analysis.run_files import FORMAT
from rodent.analysis.summary import flatten_summary
from rodent.errors import RodentError
from rodent.schemas import Arena
from rodent.schemas.differences import differences
from rodent.schemas.messages import JsonObject
from rodent.schemas.records import Event
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.experiments.routes import Difference
from rodent_service.forms import attachment, require_done

router = APIRouter(tags=["runs"])
ARROW = "application/vnd.apache.arrow.stream"
_NUMBERS, _NAMES = ("x", "z", "elevation", "heading"), ("region", "dominant_source")
_UNCOMPARED = ("seed", "document.simulation.seed", "document_sha256")


class Occupancy(BaseModel):
    cell_cm: float
    seconds: list[list[float]]
    """In equal cells over the arena's rectangle, a row for each z."""


class RunReview(BaseModel):
    document: JsonObject
    provenance: JsonObject
    """All of it but the document."""
    events: list[Event]
    measures: dict[str, float | None]
    """The summary, under the names of a batch's columns."""
    occupancy: Occupancy


class _ShownEvent(BaseModel, strict=True):
    step: int
    time: float
    type: Literal["door", "source", "treatment", "controller"]


_EVENTS, _MEASURES = TypeAdapter(list[_ShownEvent]), TypeAdapter(dict[str, float | None])


async def stored_recording(caller: Caller, run_id: UUID) -> bytes:
    async with caller.transaction() as db:
        run = await db.one("select project_id, state, error from runs where id = %s", [run_id])
        require_done(run, "run")
        query = "select parquet from recordings where (project_id, run_id) = (%s, %s)"
        stored = await db.one(query, [run["project_id"], run_id], binary=True)
    content: bytes = stored["parquet"]
    return content


@router.get("/runs/{run_id}/review")
async def review_run(caller: SignedIn, run_id: UUID) -> RunReview:
    """Its document, provenance, events and measures, and where its time was spent."""
    return await run_in_threadpool(_review, await stored_recording(caller, run_id))


@router.get(
    "/runs/{run_id}/track", response_class=Response, responses={200: {"content": {ARROW: {}}}}
)
async def get_track(caller: SignedIn, run_id: UUID) -> Response:
    """The pose, region, exposures and dominant source of each row, in single precision."""
    content = await run_in_threadpool(_track, await stored_recording(caller, run_id))
    return Response(content, media_type=ARROW)


@router.get(
    "/runs/{run_id}/recording/header",
    response_class=Response,
    responses={200: {"content": {"application/json": {}}}},
)
async def get_header(caller: SignedIn, run_id: UUID) -> Response:
    """The `.meta.json` that `rodent.load_run` needs beside the recording's CSV."""
    header = await run_in_threadpool(_header, await stored_recording(caller, run_id))
    return attachment(f"run-{run_id}.meta", "json", header)


@router.get("/runs/{run_id}/differences")
async def compare_runs(caller: SignedIn, run_id: UUID, other: UUID) -> list[Difference]:
    """What differs between two runs' provenance, seeds aside. `before` is this run's value."""
    ours, theirs = [await _provenance(caller, run) for run in (run_id, other)]
    found = await run_in_threadpool(lambda: list(differences(ours, theirs)))
    return [Difference(**one._asdict()) for one in found if one.path not in _UNCOMPARED]


async def _provenance(caller: Caller, run_id: UUID) -> Any:
    content = await stored_recording(caller, run_id)
    return await run_in_threadpool(lambda: json.loads(_header(content))["provenance"])


def _header(content: bytes) -> bytes:
    header: bytes = parquet.read_schema(pa.BufferReader(content)).metadata[FORMAT.encode()]
    return header


def _review(content: bytes) -> RunReview:
    table = parquet.ParquetFile(pa.BufferReader(content)).read(["time", "x", "z"])
    header = json.loads(_header(content))
    try:  # an upload's summary and events are as its author sent them
        _EVENTS.validate_python(header["events"])
        measures = _MEASURES.validate_python(flatten_summary(header["summary"]))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise RodentError(
            "This run cannot be shown: its summary or events are not as run.export writes them. "
            "Export and upload it again."
        ) from None
    document = header["provenance"].pop("document")
    track = np.column_stack([column.to_numpy() for column in table.columns])
    seconds, cell = occupancy(Arena.model_validate(document["arena"]), track)
    return RunReview(
        document=document,
        provenance=header["provenance"],
        events=header["events"],
        measures=measures,
        occupancy=Occupancy(cell_cm=cell, seconds=seconds.round(6).tolist()),
    )


def _track(content: bytes) -> memoryview:
    file = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=_NAMES)
    exposures = [name for name in file.schema_arrow.names if name.endswith(".exposure")]
    kinds = dict.fromkeys([*_NUMBERS, *exposures], pa.float32())
    kinds |= dict.fromkeys(_NAMES, pa.dictionary(pa.int16(), pa.string()))
    table = file.read(list(kinds)).cast(pa.schema(kinds)).unify_dictionaries().combine_chunks()
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as stream:
        stream.write_table(table)
    return memoryview(sink.getvalue())
