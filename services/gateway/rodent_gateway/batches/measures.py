"""A finished batch's results, one measure at a time."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool

from rodent.errors import UnknownName
from rodent_gateway.batches.columns import Column, column_names, read_columns
from rodent_gateway.batches.statistics import (
    Distribution,
    Order,
    Ranking,
    distribution_of,
    ranking_of,
)
from rodent_gateway.batches.store import BATCHES
from rodent_gateway.context import Caller, SignedIn
from rodent_service.database import Transaction
from rodent_service.forms import Text
from rodent_service.problems import Problem

router = APIRouter(tags=["batches"])


async def _measures(db: Transaction, batch: UUID) -> list[str]:
    await BATCHES.find_done(db, batch)
    return [name for name in await column_names(db, batch) if name not in ("seed", "simulated")]


async def _read(
    caller: Caller, batch: UUID, measure: str, *others: str
) -> list[dict[str | None, Column]]:
    async with caller.transaction() as db:
        if measure not in (measures := await _measures(db, batch)):
            raise Problem(404, "not-found", str(UnknownName("measure", measure, measures)))
        return await read_columns(db, batch, measure, *others)


@router.get("/batches/{batch_id}/measures")
async def list_measures(caller: SignedIn, batch_id: UUID) -> list[str]:
    """The names of the measures in its table."""
    async with caller.transaction() as db:
        return await _measures(db, batch_id)


@router.get("/batches/{batch_id}/distribution")
async def get_distribution(caller: SignedIn, batch_id: UUID, measure: Text) -> Distribution:
    """One measure's statistics and histogram, for each variant."""
    (column,) = await _read(caller, batch_id, measure)
    return await run_in_threadpool(distribution_of, column)


@router.get("/batches/{batch_id}/ranking")
async def get_ranking(
    caller: SignedIn,
    batch_id: UUID,
    measure: Text,
    order: Order = "given",
    variant: Text | None = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Ranking:
    """A page of its runs with one measure, of one variant or all. Those with no value sort last."""
    column, seeds = await _read(caller, batch_id, measure, "seed")
    if variant is not None:
        if variant not in seeds:
            known = [name for name in seeds if name]
            raise Problem(404, "not-found", str(UnknownName("variant", variant, known)))
        seeds = {variant: seeds[variant]}
    return await run_in_threadpool(ranking_of, seeds, column, order, slice(offset, offset + limit))
