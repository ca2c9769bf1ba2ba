"""Where links that people open in a browser lead."""

from pathlib import Path
from uuid import UUID

from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse

router = APIRouter(include_in_schema=False)
_STATIC = Path(__file__).with_name("static")
_POLICY = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; "
    "connect-src 'self'; form-action 'none'"
}


@router.get("/")
async def home() -> RedirectResponse:
    return RedirectResponse("/docs")


@router.get("/account")
async def account_page() -> FileResponse:
    return FileResponse(_STATIC / "account.html", headers=_POLICY)


@router.get("/account.js")
async def account_script() -> FileResponse:
    return FileResponse(_STATIC / "account.js")


@router.get("/runs/{run_id}")
async def review_link(run_id: UUID) -> RedirectResponse:
    return RedirectResponse(f"/api/v1/runs/{run_id}")
