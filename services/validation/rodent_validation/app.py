"""The validation service's routes, which only the gateway may call."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from rodent.schemas import Report
from rodent.schemas.messages import (
    Accepted,
    AcceptedPlan,
    DocumentMessage,
    DryRun,
    Geometry,
    GeometryRequest,
    Inspection,
    Merge,
    Merged,
    Plan,
    PlannedStudy,
    Preview,
    StudyRequest,
    Templates,
)
from rodent.validation import Edit, EditBus, check_content
from rodent_service.logs import log_as_json
from rodent_service.settings import WebSettings
from rodent_service.web import BODY_BYTES, equip, internal_service, run_server
from rodent_validation.accepting import accept_document, accept_plan, accept_study, sound_templates
from rodent_validation.merging import merge
from rodent_validation.shapes import geometry_of, inspect


def create_app(settings: WebSettings) -> Any:
    router = APIRouter()
    offered = Templates(items=list(sound_templates()))

    @router.get("/templates")
    async def templates() -> Templates:
        return offered

    @router.post("/validate")
    async def validate(request: Request) -> Report:
        return (await run_in_threadpool(check_content, await request.body())).report

    @router.post("/inspect")
    async def inspect_text(request: Request) -> Inspection:
        return await run_in_threadpool(inspect, await request.body())

    @router.post("/edits/merge")
    def merge_edits(message: Merge) -> Merged:
        return merge(message)

    @router.post("/accept")
    def accept(message: DocumentMessage) -> Accepted:
        return accept_document(message.document)

    @router.post("/plans")
    def plans(message: Plan) -> AcceptedPlan:
        return accept_plan(message)

    @router.post("/studies")
    def studies(message: StudyRequest) -> PlannedStudy:
        return accept_study(message)

    @router.post("/edits/dry-run")
    def dry_run(message: DryRun) -> Preview:
        done = EditBus(message.document).dry_run(*(Edit(e.source, e.patch) for e in message.edits))
        return Preview(
            document=done.document,
            diff=done.diff,
            inverse=done.inverse.patch,
            before=done.before,
            after=done.after,
        )

    @router.post("/geometry")
    def geometry(message: GeometryRequest) -> Geometry:
        return geometry_of(message.document, message.arena)

    return equip(internal_service(settings, router, max_body_size=3 * BODY_BYTES))


def serve() -> None:
    settings = WebSettings.load()
    log_as_json("validation")
    run_server(create_app(settings), settings)
