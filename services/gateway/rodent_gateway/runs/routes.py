"""Single runs. Each keeps its rows, so it opens whatever becomes of the engine."""

import hashlib
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Path, Request
from fastapi.concurrency import run_in_threadpool

from rodent.analysis.recording import provenance_of
from rodent.schemas.messages import AcceptedPlan, Plan
from rodent_gateway.batches.store import BATCHES
from rodent_gateway.context import SignedIn
from rodent_gateway.experiments.store import EXPERIMENT_NAME, find_version
from rodent_gateway.runs.store import Origin, Run, RunSummary, add_recorded_run, add_run, show_run
from rodent_gateway.runs.uploads import hold_uploaded_model, read_upload
from rodent_gateway.submissions import (
    IdempotencyKey,
    Once,
    Seed,
    Submission,
    models_of,
    plan_work,
    version_to_run,
)
from rodent_service.callers import require_role, require_role_over
from rodent_service.database import as_json
from rodent_service.forms import (
    AUTHOR,
    MEDIA_TYPES,
    Page,
    Paging,
    Text,
    VersionNumber,
)
from rodent_service.models import hold_models
from rodent_service.queue import wake_a_worker
from rodent_service.quotas import RECORDING_BYTES, check_quotas, check_recording_size

router = APIRouter(tags=["runs"])
_A_PARQUET_FILE = {
    "requestBody": {
        "required": True,
        "content": {
            kind: {"schema": {"type": "string", "format": "binary"}}
            for kind in (MEDIA_TYPES["parquet"], "application/octet-stream")
        },
    }
}


class NewRun(Submission):
    seed: Seed | None = None
    """The document's by default."""


_COLUMNS = ", ".join(RunSummary.model_fields.keys() - {"author", "experiment_name"})
_LISTED = f"select {_COLUMNS}, {AUTHOR}, {EXPERIMENT_NAME} from runs t"


@router.post("/experiments/{experiment_id}/runs", status_code=202, response_model=Run)
async def submit_run(
    caller: SignedIn,
    experiment_id: UUID,
    body: NewRun,
    after: BackgroundTasks,
    idempotency_key: IdempotencyKey = None,
) -> object:
    """Queue one fully recorded run."""
    version, steps, plan = await plan_work(caller, experiment_id, body, {}, idempotency_key)
    check_recording_size(version["document"], steps)
    seed = version["document"]["simulation"]["seed"] if body.seed is None else body.seed
    async with caller.transaction() as db:
        once = Once(
            db, project := version["project_id"], idempotency_key, experiment_id, dict(body)
        )
        if (run := await once.earlier()) is None:
            await check_quotas(db, caller.settings, project, "active_runs", "storage_bytes")
            run = await add_run(
                db,
                version,
                origin="queued",
                seed=seed,
                steps=steps,
                changes=as_json(plan.changes),
                start=body.start,
            )
            await db.execute(
                "insert into jobs (project_id, run_id, seeds) values (%s, %s, %s)",
                [project, run, [seed]],
            )
            await hold_models(db, project, models_of(version, plan), run_id=run)
            await once.note(run)
        after.add_task(wake_a_worker, caller.gateway.broker)
        return await show_run(db, run)


@router.post(
    "/experiments/{experiment_id}/runs/uploads",
    status_code=201,
    response_model=Run,
    max_body_size=RECORDING_BYTES,
    openapi_extra=_A_PARQUET_FILE,
)
async def upload_run(
    caller: SignedIn,
    experiment_id: UUID,
    request: Request,
    version: VersionNumber | None = None,
    idempotency_key: IdempotencyKey = None,
) -> object:
    """Store a run or an analysed track of a version, by default the newest, sent as Parquet."""
    pinned = await version_to_run(caller, experiment_id, version, idempotency_key)
    project, content = pinned["project_id"], await request.body()
    made, start = await run_in_threadpool(read_upload, content, pinned["document"])
    told = made.provenance
    changes = told["changes"]
    if changes:
        plan = Plan(document=pinned["document"], steps=told["steps"], changes=changes)
        changes = (await caller.gateway.validation.ask("/plans", plan, AcceptedPlan)).changes
    # A model or hand-given actions replace the controller, and so take its scope.
    baseline = provenance_of(made.document, 0, [], None)["controller"]
    if "track" not in told and told["controller"] != baseline:
        changes = changes | {"start": [{"controller": told["controller"]}]}
    digest = (await run_in_threadpool(hashlib.sha256, content)).digest()
    async with caller.transaction() as db:
        once = Once(db, project, idempotency_key, experiment_id, version, digest)
        if (run := await once.earlier()) is None:
            await check_quotas(db, caller.settings, project, "storage_bytes")
            run = await add_recorded_run(
                db, pinned, "uploaded", told, made.summary(), content, changes, start
            )
            await hold_uploaded_model(db, project, told["controller"], run)
            await once.note(run)
        return await show_run(db, run)


@router.get("/batches/{batch_id}/runs/{seed}", response_model=Run, tags=["batches"])
async def open_batch_run(
    caller: SignedIn,
    batch_id: UUID,
    seed: Annotated[int, Path(ge=0, le=2**63 - 1)],
    after: BackgroundTasks,
    variant: Text | None = None,
) -> object:
    """One run of a batch. The first time, it is queued to be recorded; poll /runs/{id}."""
    async with caller.transaction() as db:
        batch = await BATCHES.find(db, batch_id)
        query = """select from runs where (project_id, batch_id, seed) = (%s, %s, %s)
            and variant is not distinct from %s"""
        if not await db.execute(query, [batch["project_id"], batch_id, seed, variant]):
            own = await db.first(
                "select document from variants where (batch_id, name) = (%s, %s)",
                [batch_id, variant],
            )
            source = own or await find_version(db, batch["experiment_id"], batch["version"])
            check_recording_size(source["document"], batch["steps"])
            await check_quotas(
                db, caller.settings, batch["project_id"], "active_runs", "storage_bytes"
            )
        run = await show_run(
            db, await db.value("select open_batch_run(%s, %s, %s)", [batch_id, variant, seed])
        )
    if run["state"] == "queued":
        after.add_task(wake_a_worker, caller.gateway.broker)
    return run


@router.get("/experiments/{experiment_id}/runs", response_model=Page[RunSummary])
async def list_runs(caller: SignedIn, experiment_id: UUID, paging: Paging) -> object:
    """An experiment's runs."""
    async with caller.transaction() as db:
        await db.one("select id from experiments where id = %s", [experiment_id])
        return await paging.fetch(db, f"{_LISTED} where experiment_id = %s", [experiment_id])


@router.get("/projects/{project_id}/runs", response_model=Page[RunSummary])
async def list_project_runs(
    caller: SignedIn, project_id: UUID, paging: Paging, origin: Origin | None = None
) -> object:
    """All a project's runs, or those of one origin."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        query = f"{_LISTED} where project_id = %s and origin = coalesce(%s, origin)"
        return await paging.fetch(db, query, [project_id, origin])


@router.get("/runs/{run_id}", response_model=Run)
async def get_run(caller: SignedIn, run_id: UUID) -> object:
    """Its state and, once it is done, its summary."""
    async with caller.transaction() as db:
        return await show_run(db, run_id)


@router.post("/runs/{run_id}/cancel", response_model=Run)
async def cancel_run(caller: SignedIn, run_id: UUID) -> object:
    """For whoever submitted it, and for leads. One that has ended stays as it is."""
    async with caller.transaction() as db:
        await db.execute("select cancel_work(%s)", [(await show_run(db, run_id))["id"]])
        return await show_run(db, run_id)


@router.delete("/runs/{run_id}", status_code=204)
async def delete_run(caller: SignedIn, run_id: UUID) -> None:
    """For leads."""
    async with caller.transaction() as db:
        await require_role_over(db, "runs", run_id, "lead")
        await db.execute("delete from runs where id = %s", [run_id])
