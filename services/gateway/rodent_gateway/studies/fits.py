"""Fits of the baseline to a project's tracks. A fit changes no experiment."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Response
from pydantic import BaseModel, Field

from rodent.errors import RodentError
from rodent.schemas import Document, limits
from rodent.schemas.fits import FIT_PARTS, FitResult
from rodent.validation.fits import check_fittable
from rodent_gateway.context import SignedIn
from rodent_gateway.queued import AN_EVENT_STREAM, Queued, Work
from rodent_gateway.studies.store import add_planned_work, planned, stored_file
from rodent_gateway.submissions import IdempotencyKey, Once, Seed, version_to_run
from rodent_service.database import Row, Transaction
from rodent_service.forms import MEDIA_TYPES, Body, Page, Paging, VersionNumber, require_done
from rodent_service.problems import Problem
from rodent_service.queue import wake_a_worker
from rodent_service.quotas import too_much

router = APIRouter(tags=["fits"])
MOST_SAMPLES = 20_000_000
_RUNS = """select id, track_file, simulated, steps, state, error from runs
    where project_id = %s and id = any(%s)"""


class NewFit(Body):
    version: VersionNumber | None = None
    """The newest by default."""
    runs: Annotated[list[UUID], Field(min_length=1, max_length=limits.FIT_TRACKS)]
    """Saved runs of the project, an animal each: as a rule, imported tracks of control animals."""
    held_out: Annotated[list[UUID], Field(max_length=limits.FIT_TRACKS)] = []
    """Other runs, to judge the fit by. Without any, a quarter of each run is held out."""
    seed: Seed | None = None
    """The document's by default."""


class FittedRun(BaseModel):
    id: UUID
    track_file: str | None
    simulated: bool
    held_out: bool


class FitJob(Work):
    runs: list[FittedRun]
    """As they were when it was submitted."""
    progress: float
    """From 0 to 1."""


FITS = Queued(
    "fit",
    FitJob,
    f"""runs_done::float8 / runs_total as progress, {planned("about -> 'runs'")} as runs""",
)


async def _chosen_runs(db: Transaction, project: UUID, body: NewFit) -> list[Row]:
    named = [*body.runs, *body.held_out]
    if len(set(named)) < len(named):
        raise RodentError("A run is named twice. Give each only once, fitted to or held out.")
    found = {run["id"]: run for run in await db.all(_RUNS, [project, named])}
    for name in named:
        if name not in found:
            raise Problem(404, "not-found", f"The experiment's project has no run {name}.")
        require_done(found[name], "run")
    if (samples := sum(run["steps"] for run in found.values())) > MOST_SAMPLES:
        raise too_much(
            f"These runs have {samples:,} samples, and a queued fit takes {MOST_SAMPLES:,}. "
            "Choose fewer, or fit locally."
        )
    return [
        FittedRun(**found[name], held_out=name in body.held_out).model_dump(mode="json")
        for name in named
    ]


@router.post("/experiments/{experiment_id}/fits", status_code=202, response_model=FitJob)
async def submit_fit(
    caller: SignedIn,
    experiment_id: UUID,
    body: NewFit,
    after: BackgroundTasks,
    idempotency_key: IdempotencyKey = None,
) -> object:
    """Queue a fit of the experiment's baseline to saved runs."""
    version = await version_to_run(caller, experiment_id, body.version, idempotency_key)
    check_fittable(Document.model_validate(version["document"]))
    async with caller.transaction() as db:
        once = Once(
            db, project := version["project_id"], idempotency_key, experiment_id, dict(body)
        )
        if (fit := await once.earlier()) is None:
            about = {"runs": await _chosen_runs(db, project, body)}
            plan = body.model_dump(mode="json", exclude={"version"})
            fit = await add_planned_work(db, caller, version, "fit", about, plan, FIT_PARTS, [None])
            await once.note(fit)
        made = await FITS.find(db, fit)
    after.add_task(wake_a_worker, caller.gateway.broker)
    return made


@router.get("/experiments/{experiment_id}/fits", response_model=Page[FitJob])
async def list_fits(caller: SignedIn, experiment_id: UUID, paging: Paging) -> object:
    """An experiment's fits."""
    return await FITS.of_experiment(caller, experiment_id, paging)


@router.get("/projects/{project_id}/fits", response_model=Page[FitJob])
async def list_project_fits(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """All a project's fits."""
    return await FITS.of_project(caller, project_id, paging)


@router.get("/fits/{fit_id}")
async def get_fit(caller: SignedIn, fit_id: UUID) -> FitJob:
    """Its state and progress."""
    return await FITS.show(caller, fit_id)


@router.get("/fits/{fit_id}/events", **AN_EVENT_STREAM)
async def stream_fit(caller: SignedIn, fit_id: UUID) -> Response:
    """Server-sent events: the fit, each time that it changes, until it ends."""
    return await FITS.stream(caller, fit_id)


@router.post("/fits/{fit_id}/cancel")
async def cancel_fit(caller: SignedIn, fit_id: UUID) -> FitJob:
    """For whoever submitted it, and for leads. One that has ended stays as it is."""
    return await FITS.cancel(caller, fit_id)


@router.delete("/fits/{fit_id}", status_code=204)
async def delete_fit(caller: SignedIn, fit_id: UUID) -> None:
    """For leads. Its runs stay, and so does a version that was saved from it."""
    await FITS.delete(caller, fit_id)


@router.get("/fits/{fit_id}/result", response_model=FitResult)
async def get_fit_result(caller: SignedIn, fit_id: UUID) -> Response:
    """The fitted document, which is yours to save, and the report."""
    async with caller.transaction() as db:
        await FITS.find_done(db, fit_id)
        content = await stored_file(db, fit_id, "result.json")
    return Response(content, media_type=MEDIA_TYPES["json"])
