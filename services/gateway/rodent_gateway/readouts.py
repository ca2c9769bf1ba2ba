"""The read-outs of runs and batches, each with its unit and its definition."""

from collections import defaultdict
from uuid import UUID

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict

from rodent.analysis.readouts import readouts_in_columns
from rodent.schemas import Document
from rodent.schemas.definitions import definitions_of
from rodent.schemas.readouts import UNITS
from rodent_gateway.batches.store import BATCHES
from rodent_gateway.context import SignedIn
from rodent_gateway.runs.results import read_results
from rodent_service.database import Row
from rodent_service.forms import require_done

router = APIRouter(tags=["read-outs"])
_RUN = """select state, error, summary, coalesce(own.document, v.document) as document from runs r
    join versions v on (v.experiment_id, v.number) = (r.experiment_id, r.version)
    left join variants own on (own.batch_id, own.name) = (r.batch_id, r.variant)
    where r.id = %s"""
_VARIANTS = """select own.name, coalesce(own.document, v.document) as document from batches b
    join versions v on (v.experiment_id, v.number) = (b.experiment_id, b.version)
    left join variants own on own.batch_id = b.id
    where b.id = %s order by own.position"""


class DefinedReadout(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True)

    id: str
    label: str
    type: str
    unit: str
    """Empty for a count or a share."""
    definition: str


class RunReadout(DefinedReadout):
    value: float | None
    """Null for what never happened, or has no value."""
    by_bin: list[float | None]


class TimeBin(BaseModel):
    start_s: float
    end_s: float


class RunReadouts(BaseModel):
    readouts: list[RunReadout]
    bins: list[TimeBin]


class BatchReadout(DefinedReadout):
    variants: list[str]
    """Those that define it so. Empty if the batch has none."""


def _defined(document: Document) -> list[DefinedReadout]:
    definitions = definitions_of(document)
    return [
        DefinedReadout(
            id=one.id,
            label=one.label,
            type=one.type,
            unit=UNITS.get(one.type, ""),
            definition=definitions[one.id],
        )
        for one in document.readouts
    ]


@router.get("/runs/{run_id}/readouts")
async def get_run_readouts(caller: SignedIn, run_id: UUID) -> RunReadouts:
    """Each one's value for the whole run and, if `simulation.bin_s` was set, for each time bin."""
    async with caller.transaction() as db:
        require_done(run := await db.one(_RUN, [run_id]), "run")
    return await run_in_threadpool(_of_run, run)


def _of_run(run: Row) -> RunReadouts:
    # An upload's summary is as its author sent it, so only its numbers are taken.
    measures, _ = read_results(run["summary"], [])
    document = Document.model_validate(run["document"])
    seconds = measures.get("duration_s") or 0
    found = readouts_in_columns(document, measures | {"duration_s": seconds}, seconds)
    bins = found.get("bins", []) if document.readouts else []
    readouts = [
        RunReadout(
            **dict(defined),
            value=found["readouts"][defined.id],
            by_bin=[period["readouts"][defined.id] for period in bins],
        )
        for defined in _defined(document)
    ]
    return RunReadouts(readouts=readouts, bins=bins)


@router.get("/batches/{batch_id}/readouts")
async def get_batch_readouts(caller: SignedIn, batch_id: UUID) -> list[BatchReadout]:
    """What its `readout.` columns mean. One that variants define differently is listed for each."""
    async with caller.transaction() as db:
        await BATCHES.find(db, batch_id)
        variants = await db.all(_VARIANTS, [batch_id])
    return await run_in_threadpool(_of_batch, variants)


def _of_batch(variants: list[Row]) -> list[BatchReadout]:
    users = defaultdict[DefinedReadout, list[str]](list)
    for variant in variants:
        for defined in _defined(Document.model_validate(variant["document"])):
            users[defined] += [variant["name"]] if variant["name"] else []
    return [BatchReadout(**dict(defined), variants=names) for defined, names in users.items()]
