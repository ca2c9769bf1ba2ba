"""Routes about documents, most of them the validation service's. They store nothing."""

from fastapi import APIRouter, Request

from rodent.schemas import Report, limits
from rodent.schemas.messages import (
    DryRun,
    Geometry,
    GeometryRequest,
    Inspection,
    Merge,
    Merged,
    Preview,
    Templates,
)
from rodent.schemas.reference import Reference, reference
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.validation_client import ValidationClient

router = APIRouter(tags=["documents"])
_REFERENCE = reference()
_A_DOCUMENT = {"requestBody": {"required": True, "content": {"application/json": {"schema": {}}}}}


async def _service(caller: Caller) -> ValidationClient:
    async with caller.transaction():
        return caller.gateway.validation


async def _text_of(request: Request) -> bytes:
    return (await request.body())[: limits.DOCUMENT_BYTES + 1]


@router.get("/templates")
async def list_templates(caller: SignedIn) -> Templates:
    """The presets, each with its whole document."""
    return await (await _service(caller)).ask("/templates", None, Templates)


@router.get("/reference")
async def get_reference(caller: SignedIn) -> Reference:
    """The document's JSON Schema, the materials, the baseline's profiles, and the scopes."""
    async with caller.transaction():
        return _REFERENCE


@router.post("/validate", openapi_extra=_A_DOCUMENT)
async def validate(caller: SignedIn, request: Request) -> Report:
    """Check the document that is the body. Diagnostics give lines and columns of that text."""
    return await (await _service(caller)).ask("/validate", await _text_of(request), Report)


@router.post("/inspect", openapi_extra=_A_DOCUMENT)
async def inspect(caller: SignedIn, request: Request) -> Inspection:
    """The same, with the document filled in and the floor that the rat cannot reach."""
    return await (await _service(caller)).ask("/inspect", await _text_of(request), Inspection)


@router.post("/edits/merge")
async def merge_edits(caller: SignedIn, body: Merge) -> Merged:
    """Combine two edits of one document. Objects go by id, and the result is not checked."""
    return await (await _service(caller)).ask("/edits/merge", body, Merged)


@router.post("/edits/dry-run")
async def dry_run(caller: SignedIn, body: DryRun) -> Preview:
    """Apply JSON Patches: the result, its inverse, and diagnostics before and after."""
    return await (await _service(caller)).ask("/edits/dry-run", body, Preview)


@router.post("/geometry")
async def geometry(caller: SignedIn, body: GeometryRequest) -> Geometry:
    """A document's compiled solids, regions and reachable floor."""
    return await (await _service(caller)).ask("/geometry", body, Geometry)
