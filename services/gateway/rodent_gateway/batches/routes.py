"""Batches: submitting, watching, cancelling, and their tables."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Query, Response
from pydantic import Field

from rodent.analysis.batch_files import write_batch
from rodent.schemas import Diagnostic
from rodent.schemas.messages import AcceptedPlan, GivenObject, JsonObject
from rodent_gateway.batches import chunks
from rodent_gateway.batches.store import BATCHES, Batch
from rodent_gateway.context import SignedIn
from rodent_gateway.experiments.store import find_version
from rodent_gateway.queued import AN_EVENT_STREAM
from rodent_gateway.submissions import IdempotencyKey, Once, Seed, Submission, models_of, plan_work
from rodent_service.database import Row, Transaction, as_json
from rodent_service.forms import (
    A_TABLE,
    Body,
    Page,
    Paging,
    TableFormat,
    download,
)
from rodent_service.models import hold_models
from rodent_service.queue import wake_a_worker
from rodent_service.quotas import check_quotas

router = APIRouter(tags=["batches"])
VariantName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_-]{0,99}$")]
_MODELS = """select m.name, v.number as version, v.sha256 from model_uses u
    join model_versions v on v.id = u.version_id join models m on m.id = v.model_id
    where u.batch_id = %s order by 1, 2"""


class SeedRange(Body):
    first: Annotated[int, Field(strict=True, ge=0, le=2**62)] = 1
    count: Annotated[int, Field(strict=True, ge=1, le=chunks.MOST_RUNS)]


class NewBatch(Submission):
    seeds: SeedRange | Annotated[list[Seed], Field(min_length=1)]
    variants: Annotated[dict[VariantName, GivenObject], Field(max_length=100)] = {}
    """Each is run with every seed: {"dim": {"stimuli.lamp.intensity": 300}, "control": {}}."""


class SubmittedBatch(Batch):
    warnings: list[Diagnostic]


async def _add_batch(
    db: Transaction, version: Row, steps: int, body: NewBatch, plan: AcceptedPlan, runs: int
) -> UUID:
    project = version["project_id"]
    pinned = project, version["experiment_id"], version["number"]
    batch: UUID = await db.value(
        """insert into batches
            (project_id, experiment_id, version, steps, changes, start, runs_total)
        values (%s, %s, %s, %s, %s, %s, %s) returning id""",
        [*pinned, steps, as_json(plan.changes), body.start, runs],
    )
    await db.execute_many(
        """insert into variants (project_id, batch_id, position, name, overrides, document)
        values (%s, %s, %s, %s, %s, %s)""",
        (
            [project, batch, position, name, as_json(body.variants[name]), as_json(document)]
            for position, (name, document) in enumerate(plan.variants.items())
        ),
    )
    return batch


async def _add_jobs(
    db: Transaction,
    project: UUID,
    batch: UUID,
    documents: dict[str | None, JsonObject],
    seeds: Sequence[int],
    cost: int,
) -> None:
    # The seeds go as an array's text, which is much quicker to send than a list.
    parts = (
        (name, f"{{{str(part)[1:-1]}}}")
        for name, document in documents.items()
        for part in chunks.cut(document, seeds, cost)
    )
    await db.execute_many(
        """insert into jobs (project_id, batch_id, position, variant, seeds)
        values (%s, %s, %s, %s, %s)""",
        ([project, batch, position, *part] for position, part in enumerate(parts)),
    )


@router.post("/experiments/{experiment_id}/batches", status_code=202, response_model=SubmittedBatch)
async def submit_batch(
    caller: SignedIn,
    experiment_id: UUID,
    body: NewBatch,
    after: BackgroundTasks,
    idempotency_key: IdempotencyKey = None,
) -> object:
    """Queue a batch. Once it is accepted, it is run whatever restarts."""
    version, steps, plan = await plan_work(
        caller, experiment_id, body, body.variants, idempotency_key
    )
    given, project = body.seeds, version["project_id"]
    seeds = given if isinstance(given, list) else range(given.first, given.first + given.count)
    documents: dict[str | None, JsonObject] = dict(plan.variants.items()) or {
        None: version["document"]
    }
    models = models_of(version, plan)
    cost = steps * (chunks.MODEL_COST if models else 1)
    chunks.check_size(list(documents.values()), len(seeds), steps, cost)

    async with caller.transaction() as db:
        once = Once(db, project, idempotency_key, experiment_id, dict(body))
        if (batch := await once.earlier()) is None:
            await check_quotas(db, caller.settings, project, "active_batches", "storage_bytes")
            batch = await _add_batch(db, version, steps, body, plan, len(seeds) * len(documents))
            await _add_jobs(db, project, batch, documents, seeds, cost)
            await hold_models(db, project, models, batch_id=batch)
            await once.note(batch)
        made = await BATCHES.find(db, batch)
    after.add_task(wake_a_worker, caller.gateway.broker)
    return made | {"warnings": plan.warnings if plan.variants else version["warnings"]}


@router.get("/experiments/{experiment_id}/batches", response_model=Page[Batch])
async def list_batches(caller: SignedIn, experiment_id: UUID, paging: Paging) -> object:
    """An experiment's batches."""
    return await BATCHES.of_experiment(caller, experiment_id, paging)


@router.get("/projects/{project_id}/batches", response_model=Page[Batch])
async def list_project_batches(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """All a project's batches."""
    return await BATCHES.of_project(caller, project_id, paging)


@router.get("/batches/{batch_id}")
async def get_batch(caller: SignedIn, batch_id: UUID) -> Batch:
    """Its state and progress."""
    return await BATCHES.show(caller, batch_id)


@router.get("/batches/{batch_id}/events", **AN_EVENT_STREAM)
async def stream_batch(caller: SignedIn, batch_id: UUID) -> Response:
    """Server-sent events: the batch, each time that it changes, until it ends."""
    return await BATCHES.stream(caller, batch_id)


@router.post("/batches/{batch_id}/cancel")
async def cancel_batch(caller: SignedIn, batch_id: UUID) -> Batch:
    """For whoever submitted it, and for leads. One that has ended stays as it is."""
    return await BATCHES.cancel(caller, batch_id)


@router.delete("/batches/{batch_id}", status_code=204)
async def delete_batch(caller: SignedIn, batch_id: UUID) -> None:
    """For leads. The runs that were opened from it go too."""
    await BATCHES.delete(caller, batch_id)


@router.get("/batches/{batch_id}/results", response_class=Response, responses=A_TABLE)
async def get_results(
    caller: SignedIn, batch_id: UUID, form: Annotated[TableFormat, Query(alias="format")] = "json"
) -> Response:
    """A row a run, by variant and then as the seeds were given. JSON has a list a column."""
    async with caller.transaction() as db:
        batch = await BATCHES.find_done(db, batch_id)
        version = await find_version(db, batch["experiment_id"], batch["version"])
        models = await db.all(_MODELS, [batch_id])
        jobs = await db.all(
            "select variant, result from jobs where batch_id = %s order by position",
            [batch_id],
            binary=True,
        )
    provenance = {
        "simulated": True,
        **{
            name: batch[name]
            for name in ("engine_version", "steps", "changes", "start", "variants")
        },
    }
    provenance |= {"models": models} if models else {}
    provenance |= {"document_sha256": version["sha256"], "document": version["document"]}
    return await download(
        f"batch-{batch_id}", form, lambda path: write_batch(path, chunks.join(jobs), provenance)
    )
