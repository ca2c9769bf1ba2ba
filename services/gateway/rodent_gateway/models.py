"""The model registry's routes, as the public sees them."""

from typing import Any, Literal
from uuid import UUID

from fastapi import APIRouter, Request, Response

from rodent.schemas import limits
from rodent_gateway.context import SignedIn
from rodent_service.callers import require_role
from rodent_service.forms import Page, Paging, VersionNumber
from rodent_service.models import ModelVersion, RegisteredModel

router = APIRouter(tags=["models"])
_A_FILE = {"type": "string", "format": "binary"}
_FORM = {
    "type": "object",
    "required": ["name", "onnx"],
    "properties": {
        "name": {
            "type": "string",
            "description": "A new name begins a model; a known one adds a version.",
        },
        "about": {
            "type": "string",
            "description": "JSON: notes, framework, episode_length, dt, training.",
        },
        "onnx": _A_FILE,
        "weights": _A_FILE | {"description": "An .npz file, which is stored and never opened."},
    },
}
_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {"application/octet-stream": {}}}}


@router.post(
    "/projects/{project_id}/models",
    status_code=201,
    response_model=ModelVersion,
    max_body_size=limits.MODEL_UPLOAD_BYTES,
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
)
async def upload_model(caller: SignedIn, request: Request, project_id: UUID) -> Response:
    """Add the next version of a model, if it passes the model check."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "researcher")  # before a large body is read
    return await caller.gateway.registry.forward(caller, request)


@router.get("/projects/{project_id}/models", response_model=Page[RegisteredModel])
async def list_models(
    caller: SignedIn, request: Request, project_id: UUID, paging: Paging
) -> Response:
    """A project's models."""
    return await caller.gateway.registry.forward(caller, request)


@router.get("/models/{model_id}", response_model=RegisteredModel)
async def get_model(caller: SignedIn, request: Request, model_id: UUID) -> Response:
    """A model's name, and its newest version."""
    return await caller.gateway.registry.forward(caller, request)


@router.delete("/models/{model_id}", status_code=204)
async def delete_model(caller: SignedIn, request: Request, model_id: UUID) -> Response:
    """For leads. Refused while a run, a batch or a live run has used any of its versions."""
    return await caller.gateway.registry.forward(caller, request)


@router.get("/models/{model_id}/versions", response_model=Page[ModelVersion])
async def list_model_versions(
    caller: SignedIn, request: Request, model_id: UUID, paging: Paging
) -> Response:
    """A model's versions."""
    return await caller.gateway.registry.forward(caller, request)


@router.get("/models/{model_id}/versions/{number}", response_model=ModelVersion)
async def get_model_version(
    caller: SignedIn, request: Request, model_id: UUID, number: VersionNumber
) -> Response:
    """What is needed to run a version, to trust it and to understand it."""
    return await caller.gateway.registry.forward(caller, request)


@router.delete("/models/{model_id}/versions/{number}", status_code=204)
async def delete_model_version(
    caller: SignedIn, request: Request, model_id: UUID, number: VersionNumber
) -> Response:
    """For leads. Refused while a run, a batch or a live run has used it. No number is reused."""
    return await caller.gateway.registry.forward(caller, request)


@router.get(
    "/models/{model_id}/versions/{number}/{part}", response_class=Response, responses=_DOWNLOAD
)
async def download_model(
    caller: SignedIn,
    request: Request,
    model_id: UUID,
    number: VersionNumber,
    part: Literal["onnx", "weights"],
) -> Response:
    """A version's file. Check it against the version's SHA-256."""
    return await caller.gateway.registry.forward(caller, request)
