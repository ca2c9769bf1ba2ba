"""A recording as a viewer needs it. Only the columns that are asked for are unpacked."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pyarrow import compute, parquet
from pydantic import BaseModel

from rodent.analysis.occupancy import occupancy
from rodent.schemas import Document
from rodent.schemas.differences import differences
from rodent.schemas.messages import JsonObject
from rodent.schemas.records import RUN_FORMAT, RunEvent
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.experiments.routes import Difference
from rodent_gateway.runs.results import Measures, read_results
from rodent_service.forms import attachment, require_done

router = APIRouter(tags=["runs"])
ARROW = "application/vnd.apache.arrow.stream"
_NUMBERS, _NAMES = ("x", "z", "elevation", "heading"), ("region", "dominant_source", "arena")
_UNCOMPARED = ("seed", "document.simulation.seed", "document_sha256")


class Occupancy(BaseModel):
    cell_cm: float
    seconds: list[list[float]]
    """In equal cells over the arena's rectangle, a row for each z."""


class RunReview(BaseModel):
    document: JsonObject
    provenance: JsonObject
    """All of it but the document."""
    events: list[RunEvent]
    measures: Measures
    """The summary, under the names of a batch's columns."""
    occupancy: dict[str, Occupancy]
    """By arena."""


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
    """Each row's pose, region, exposures, dominant source and, if there are several, arena.

    A track's rows also have `time` and `tracked`.
    """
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
    return await run_in_threadpool(lambda: read_header(content)["provenance"])


def _header(content: bytes) -> bytes:
    header: bytes = parquet.read_schema(pa.BufferReader(content)).metadata[RUN_FORMAT.encode()]
    return header


def read_header(content: bytes) -> Any:
    return json.loads(_header(content))


def _review(content: bytes) -> RunReview:
    header = read_header(content)
    measures, events = read_results(header["summary"], header["events"])
    document = header["provenance"].pop("document")
    return RunReview(
        document=document,
        provenance=header["provenance"],
        events=events,
        measures=measures,
        occupancy=dict(_occupancies(content, Document.model_validate(document))),
    )


def _occupancies(content: bytes, document: Document) -> Iterator[tuple[str, Occupancy]]:
    file = parquet.ParquetFile(pa.BufferReader(content))
    track = np.column_stack([column.to_numpy() for column in file.read(["time", "x", "z"]).columns])
    if "tracked" in file.schema_arrow.names:
        track[~file.read(["tracked"])["tracked"].to_numpy(), 1:] = np.nan
    arenas = file.read(["arena"])["arena"] if document.arenas else None
    for arena in document.every_arena:
        here = None if arenas is None else compute.equal(arenas, arena.id).to_numpy()
        seconds, cell = occupancy(arena, track, here)
        yield arena.id, Occupancy(cell_cm=cell, seconds=seconds.round(6).tolist())


def _track(content: bytes) -> memoryview:
    columns = parquet.read_schema(pa.BufferReader(content)).names
    names = [name for name in _NAMES if name in columns]
    file = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=names)
    exposures = [name for name in columns if name.endswith(".exposure")]
    kinds = dict.fromkeys([*_NUMBERS, *exposures], pa.float32())
    kinds |= dict.fromkeys(names, pa.dictionary(pa.int16(), pa.string()))
    if "tracked" in columns:
        kinds |= {"time": pa.float64(), "tracked": pa.uint8()}
    table = file.read(list(kinds)).cast(pa.schema(kinds)).unify_dictionaries().combine_chunks()
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as stream:
        stream.write_table(table)
    return memoryview(sink.getvalue())
