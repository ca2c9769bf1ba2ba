"""Studies: checking a design, submitting, watching, cancelling, and their files."""

from collections.abc import Iterator
from pathlib import PurePath
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Response

from rodent.errors import InvalidExperiment
from rodent.schemas import Diagnostic
from rodent.schemas.messages import GivenObject, PlannedStudy, StudyCheck, StudyRequest
from rodent.schemas.studies import StudyDesign, StudyPlan
from rodent.schemas.study_results import StudyFile, StudyRecord
from rodent_gateway.batches.chunks import runs_a_job
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.experiments.store import find_version
from rodent_gateway.queued import AN_EVENT_STREAM, Queued, Work
from rodent_gateway.studies.store import add_planned_work, planned, stored_file
from rodent_gateway.submissions import IdempotencyKey, Once, check_length, version_to_run
from rodent_service.database import Row
from rodent_service.forms import MEDIA_TYPES, Body, Page, Paging, VersionNumber
from rodent_service.queue import wake_a_worker

router = APIRouter(tags=["studies"])
_MEDIA_TYPES = {".csv": MEDIA_TYPES["csv"], ".json": MEDIA_TYPES["json"]}
_SHOWN_IN_PLACE = {".png": "image/png", ".html": "text/html"}
# The report holds users' text, escaped. Even so it gets no script, no request and not our origin.
_INERT = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class NewStudy(Body):
    version: VersionNumber | None = None
    """The newest by default."""
    design: GivenObject
    """A `StudyDesign`: a study document without its `experiment`. Faults point into it."""


class StudySummary(Work):
    name: str
    groups: list[str]
    """The control is the first."""
    animals_total: int
    """The simulated animals of all the pools."""
    animals_done: int
    """Once all are done, the study still runs while its groups are compared and drawn."""


class Study(StudySummary):
    design: StudyDesign
    """With its defaults filled in."""
    warnings: list[Diagnostic]


STUDIES = Queued(
    "study",
    StudySummary,
    f"""runs_total as animals_total, runs_done as animals_done,
    {planned("about -> 'name'")} as name, {planned("about -> 'groups'")} as groups""",
)


async def _planned(caller: Caller, version: Row, body: NewStudy) -> PlannedStudy:
    check_length(version["document"]["simulation"]["steps"])
    asked = StudyRequest(document=version["document"], design=body.design)
    return await caller.gateway.validation.ask("/studies", asked, PlannedStudy)


def _pieces(plan: StudyPlan) -> Iterator[list[int]]:
    """Cut as a batch is, so that projects take turns as fairly. No result depends on how."""
    for number, group in enumerate(plan.groups):
        animals, size = plan.simulated(group), runs_a_job(group.document, plan.steps)
        yield from (
            [number, first, min(size, animals - first)] for first in range(0, animals, size)
        )


@router.post("/experiments/{experiment_id}/studies/check")
async def check_study(caller: SignedIn, experiment_id: UUID, body: NewStudy) -> StudyCheck:
    """A design's faults, each with its place, or else its size. Nothing is stored."""
    async with caller.transaction() as db:
        version = await find_version(db, experiment_id, body.version)
    return (await _planned(caller, version, body)).check


@router.post("/experiments/{experiment_id}/studies", status_code=202)
async def submit_study(
    caller: SignedIn,
    experiment_id: UUID,
    body: NewStudy,
    after: BackgroundTasks,
    idempotency_key: IdempotencyKey = None,
) -> Study:
    """Queue a study. Its groups' overrides take the scopes that a batch's variants do."""
    version = await version_to_run(caller, experiment_id, body.version, idempotency_key)
    found = await _planned(caller, version, body)
    if (plan := found.plan) is None:
        raise InvalidExperiment(found.check.diagnostics)
    about = {"name": plan.name, "groups": [group.name for group in plan.groups]}
    kept = plan.model_dump(mode="json") | {"design": found.design}
    async with caller.transaction() as db:
        once = Once(db, version["project_id"], idempotency_key, experiment_id, dict(body))
        if (study := await once.earlier()) is None:
            study = await add_planned_work(
                db, caller, version, "study", about, kept, plan.total_animals, _pieces(plan)
            )
            await once.note(study)
    after.add_task(wake_a_worker, caller.gateway.broker)
    return await get_study(caller, study)


@router.get("/experiments/{experiment_id}/studies", response_model=Page[StudySummary])
async def list_studies(caller: SignedIn, experiment_id: UUID, paging: Paging) -> object:
    """An experiment's studies."""
    return await STUDIES.of_experiment(caller, experiment_id, paging)


@router.get("/projects/{project_id}/studies", response_model=Page[StudySummary])
async def list_project_studies(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """All a project's studies."""
    return await STUDIES.of_project(caller, project_id, paging)


@router.get("/studies/{study_id}")
async def get_study(caller: SignedIn, study_id: UUID) -> Study:
    """Its state, its progress and its design."""
    query = """select plan -> 'design' as design, plan -> 'warnings' as warnings
        from plans where batch_id = %s"""
    async with caller.transaction() as db:
        study = await STUDIES.find(db, study_id)
        return Study.model_validate(study | await db.one(query, [study_id]))


@router.get("/studies/{study_id}/events", **AN_EVENT_STREAM)
async def stream_study(caller: SignedIn, study_id: UUID) -> Response:
    """Server-sent events: its `StudySummary`, each time that it changes, until it ends."""
    return await STUDIES.stream(caller, study_id)


@router.post("/studies/{study_id}/cancel")
async def cancel_study(caller: SignedIn, study_id: UUID) -> StudySummary:
    """For whoever submitted it, and for leads. One that has ended stays as it is."""
    return await STUDIES.cancel(caller, study_id)


@router.delete("/studies/{study_id}", status_code=204)
async def delete_study(caller: SignedIn, study_id: UUID) -> None:
    """For leads."""
    await STUDIES.delete(caller, study_id)


async def _file(caller: Caller, study: UUID, name: StudyFile) -> bytes:
    async with caller.transaction() as db:
        await STUDIES.find_done(db, study)
        return await stored_file(db, study, name)


@router.get("/studies/{study_id}/result", response_model=StudyRecord)
async def get_study_result(caller: SignedIn, study_id: UUID) -> Response:
    """All that it found. Show its `assumptions` wherever its figures are shown."""
    return Response(await _file(caller, study_id, "result.json"), media_type=MEDIA_TYPES["json"])


@router.get(
    "/studies/{study_id}/files/{name}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in (_MEDIA_TYPES | _SHOWN_IN_PLACE).values()}}},
)
async def get_study_file(caller: SignedIn, study_id: UUID, name: StudyFile) -> Response:
    """A table, a picture or the report. A browser shows the last two, and saves the others."""
    content, suffix = await _file(caller, study_id, name), PurePath(name).suffix
    disposition = "inline" if suffix in _SHOWN_IN_PLACE else "attachment"
    headers = {
        "Content-Disposition": f'{disposition}; filename="study-{study_id}-{name}"',
        "Content-Security-Policy": _INERT,
    }
    return Response(content, media_type=(_MEDIA_TYPES | _SHOWN_IN_PLACE)[suffix], headers=headers)
