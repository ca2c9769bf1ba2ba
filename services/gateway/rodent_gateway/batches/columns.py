"""Reads single columns of a batch's results, and leaves the rest in the database.

A job's result is one uncompressed Arrow record batch, whose head says where each column lies.
"""

from typing import NamedTuple
from uuid import UUID

import numpy as np
import pyarrow as pa
from fastapi.concurrency import run_in_threadpool

from rodent.analysis.tables import Array
from rodent_service.database import Row, Transaction

# Bytes 4 to 6 give the schema's size. The offsets that follow it take less than twice as much.
_HEAD = """substring(result for 1024 + 3 * (
    select get_byte(b, 4) + (get_byte(b, 5) << 8) + (get_byte(b, 6) << 16)
    from substring(result for 8) b)) as head"""
_HEADS = f"""select position, variant, octet_length(result) as size, {_HEAD}
    from jobs where batch_id = %s order by position"""
_A_HEAD_A_VARIANT = f"""select {_HEAD} from jobs where batch_id = %s and position in (
    select min(position) from jobs where batch_id = %s group by variant) order by position"""
_SLICES = """select (select substring(result from first + 1 for size) from jobs
        where batch_id = %s and position = job) as content
    from unnest(%s::int[], %s::int[], %s::int[]) with ordinality wanted(job, first, size, place)
    order by place"""


class Column(NamedTuple):
    """One variant's part of a column."""

    values: Array
    """NaN for null, and throughout if the variant lacks the column."""
    present: bool


class _Place(NamedTuple):
    rows: int
    kind: pa.DataType | None
    spans: list[tuple[int, int]]
    """The first byte and the size of the column's mask of nulls, and then of its values."""


async def column_names(db: Transaction, batch: UUID) -> list[str]:
    jobs = await db.all(_A_HEAD_A_VARIANT, [batch, batch], binary=True)
    schemas = (pa.ipc.open_stream(job["head"]).schema for job in jobs)
    return list(dict.fromkeys(name for schema in schemas for name in schema.names))


async def read_columns(db: Transaction, batch: UUID, *names: str) -> list[dict[str | None, Column]]:
    """Return each of these columns of numbers by variant, in the order of the batch's table."""
    jobs = await db.all(_HEADS, [batch], binary=True)
    located = await run_in_threadpool(lambda: [_locate(job, names) for job in jobs])
    columns = []
    for places in zip(*located, strict=True):
        wanted = [
            (job["position"], *span)
            for job, place in zip(jobs, places, strict=True)
            for span in place.spans
        ]
        slices = await db.all(_SLICES, [batch, *map(list, zip(*wanted, strict=True))], binary=True)
        columns.append(await run_in_threadpool(_assemble, jobs, places, slices))
    return columns


def _locate(job: Row, names: tuple[str, ...]) -> list[_Place]:
    """Arrow copies nothing, so in a blank of the result's size its columns point to their bytes."""
    blank = np.zeros(job["size"], np.uint8)
    blank[: len(job["head"])] = np.frombuffer(job["head"], np.uint8)
    whole = pa.py_buffer(blank)
    table = pa.ipc.open_stream(whole).read_next_batch()

    def place(name: str) -> _Place:
        if name not in table.schema.names:
            return _Place(len(table), None, [(0, 0), (0, 0)])
        spans = [
            (b.address - whole.address, b.size) if b else (0, 0) for b in table[name].buffers()
        ]
        return _Place(len(table), table[name].type, spans)

    return [place(name) for name in names]


def _assemble(
    jobs: list[Row], places: tuple[_Place, ...], slices: list[Row]
) -> dict[str | None, Column]:
    parts: dict[str | None, list[Array]] = {}
    present = {}
    for job, place, *found in zip(jobs, places, slices[::2], slices[1::2], strict=True):
        buffers = [pa.py_buffer(part["content"]) if part["content"] else None for part in found]
        present[job["variant"]] = place.kind is not None
        parts.setdefault(job["variant"], []).append(
            np.full(place.rows, np.nan)
            if place.kind is None
            else pa.Array.from_buffers(place.kind, place.rows, buffers).to_numpy(False)
        )
    return {name: Column(np.concatenate(some), present[name]) for name, some in parts.items()}
