"""Single runs. Each keeps its rows, so it opens whatever becomes of the engine."""

import hashlib
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from rodent.analysis.recording import provenance_of
from rodent.analysis.run import run_from_parquet
from rodent.schemas.messages import AcceptedPlan, JsonObject, Plan
from rodent_gateway.context import SignedIn
from rodent_gateway.experiments.store import EXPERIMENT_NAME, find_version
from rodent_gateway.runs.review import stored_recording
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
from rodent_service.database import Row, Transaction, as_json
from rodent_service.forms import (
    A_TABLE,
    AUTHOR,
    MEDIA_TYPES,
    Authored,
    Page,
    Paging,
    State,
    TableFormat,
    Text,
    VersionNumber,
    attachment,
    download,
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


class RunSummary(Authored):
    experiment_id: UUID
    experiment_name: str
    version: int
    origin: Literal["queued", "batch", "uploaded", "live"]
    """An uploaded run was made elsewhere; the deployment has not run it."""
    batch_id: UUID | None
    variant: str | None
    seed: int
    steps: int
    state: State
    error: str | None
    engine_version: int | None
    finished_at: datetime | None


class Run(RunSummary):
    changes: JsonObject
    start: str
    summary: JsonObject | None


_COLUMNS = ", ".join(RunSummary.model_fields.keys() - {"author", "experiment_name"})
_LISTED = f"select {_COLUMNS}, {AUTHOR}, {EXPERIMENT_NAME} from runs t"


async def _show(db: Transaction, run: UUID) -> Row:
    return await db.one(f"select *, {AUTHOR}, {EXPERIMENT_NAME} from runs t where id = %s", [run])


async def _add_run(db: Transaction, version: Row, **fields: Any) -> UUID:
    fields |= {
        "project_id": version["project_id"],
        "experiment_id": version["experiment_id"],
        "version": version["number"],
    }
    places = ", ".join(["%s"] * len(fields))
    query = f"insert into runs ({', '.join(fields)}) values ({places}) returning id"
    run: UUID = await db.value(query, list(fields.values()))
    return run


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
            run = await _add_run(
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
        return await _show(db, run)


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
    """Store a run that was made in Python from a version, by default the newest, as Parquet."""
    pinned = await version_to_run(caller, experiment_id, version, idempotency_key)
    project, content = pinned["project_id"], await request.body()
    made, start = await run_in_threadpool(read_upload, content, pinned["document"])
    told = made.provenance
    changes = told["changes"]
    if changes:
        plan = Plan(document=pinned["document"], steps=told["steps"], changes=changes)
        changes = (await caller.gateway.validation.ask("/plans", plan, AcceptedPlan)).changes
    # A model or hand-given actions replace the controller, and so take its scope.
    if told["controller"] != provenance_of(made.document, 0, [], None)["controller"]:
        changes = changes | {"start": [{"controller": told["controller"]}]}
    digest = (await run_in_threadpool(hashlib.sha256, content)).digest()
    async with caller.transaction() as db:
        once = Once(db, project, idempotency_key, experiment_id, version, digest)
        if (run := await once.earlier()) is None:
            await check_quotas(db, caller.settings, project, "storage_bytes")
            facts = {name: told[name] for name in ("seed", "steps", "engine_version")}
            run = await _add_run(
                db,
                pinned,
                origin="uploaded",
                changes=as_json(changes),
                start=start,
                summary=as_json(made.summary()),
                **facts,
            )
            await db.execute("insert into recordings values (%s, %s, %b)", [project, run, content])
            await hold_uploaded_model(db, project, told["controller"], run)
            await once.note(run)
        return await _show(db, run)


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
        batch = await db.one("select * from batches where id = %s", [batch_id])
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
        run = await _show(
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
async def list_project_runs(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """All a project's runs."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await paging.fetch(db, f"{_LISTED} where project_id = %s", [project_id])


@router.get("/runs/{run_id}", response_model=Run)
async def get_run(caller: SignedIn, run_id: UUID) -> object:
    """Its state and, once it is done, its summary."""
    async with caller.transaction() as db:
        return await _show(db, run_id)


@router.post("/runs/{run_id}/cancel", response_model=Run)
async def cancel_run(caller: SignedIn, run_id: UUID) -> object:
    """For whoever submitted it, and for leads. One that has ended stays as it is."""
    async with caller.transaction() as db:
        await db.execute("select cancel_work(%s)", [(await _show(db, run_id))["id"]])
        return await _show(db, run_id)


@router.delete("/runs/{run_id}", status_code=204)
async def delete_run(caller: SignedIn, run_id: UUID) -> None:
    """For leads."""
    async with caller.transaction() as db:
        await require_role_over(db, "runs", run_id, "lead")
        await db.execute("delete from runs where id = %s", [run_id])


@router.get("/runs/{run_id}/recording", response_class=Response, responses=A_TABLE)
async def get_recording(
    caller: SignedIn, run_id: UUID, form: Annotated[TableFormat, Query(alias="format")] = "parquet"
) -> Response:
    """The rows. Parquet and JSON also hold the summary, the events and the provenance."""
    content = await stored_recording(caller, run_id)
    if form == "parquet":
        return attachment(f"run-{run_id}", form, content)
    return await download(
        f"run-{run_id}", form, lambda path: run_from_parquet(content).export(path)
    )
