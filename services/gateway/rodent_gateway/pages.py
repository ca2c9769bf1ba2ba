"""Serves the portal, which is one page and its assets."""

import secrets
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.types import Scope

_NONCE_MARK = "RODENT_NONCE"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "img-src 'self' blob:; font-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class _OutsideTheApi(PathConvertor):
    regex = "(?!api/).*"


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Each name holds a hash of the content.
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def serve_portal(app: FastAPI, built: Path) -> None:
    """Answer every address that is still free with the page, which shows what belongs there."""
    page = (built / "index.html").read_text(encoding="utf-8")

    async def portal(request: Request) -> Response:
        nonce = secrets.token_urlsafe()
        policy = {"Content-Security-Policy": _POLICY.format(nonce=nonce)}
        return HTMLResponse(page.replace(_NONCE_MARK, nonce), headers=policy)

    register_url_convertor("page", _OutsideTheApi())
    app.mount("/assets", GZipMiddleware(_Assets(directory=built / "assets"), compresslevel=4))
    app.add_route("/{address:page}", portal, include_in_schema=False)
