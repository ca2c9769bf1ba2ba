"""The live service's routes, as the public sees them, and the way in to its WebSocket."""

import asyncio
from contextlib import suppress
from uuid import UUID

from fastapi import APIRouter, Request, Response, WebSocket, WebSocketDisconnect
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from rodent.schemas import live
from rodent_gateway.context import COOKIE, Caller, SignedIn, is_our_page
from rodent_service.callers import unauthenticated
from rodent_service.forms import Page, Paging
from rodent_service.live_runs import LiveRunSummary
from rodent_service.problems import Problem, unavailable

router = APIRouter(tags=["live runs"])
_ON_PURPOSE = (1000, live.TAKEN_OVER, live.ACCESS_ENDED, live.TRY_AGAIN)


@router.post("/fields", response_model=live.FieldMap)
async def map_field(caller: SignedIn, request: Request, body: live.FieldRequest) -> Response:
    """A stimulus's exposure over a document's floor."""
    return await caller.gateway.live.forward(caller, request)


@router.get("/projects/{project_id}/live-runs", response_model=Page[LiveRunSummary])
async def list_live_runs(
    caller: SignedIn, request: Request, project_id: UUID, paging: Paging
) -> Response:
    """Live runs that can be taken up again, through the WebSocket at /api/v1/live."""
    return await caller.gateway.live.forward(caller, request)


@router.websocket("/live")
async def live_run(viewer: WebSocket) -> None:
    try:
        service = await _connect(await _caller(viewer))
    except Problem as problem:
        return await viewer.send_denial_response(problem.response())
    async with service:
        await viewer.accept()
        passing = [
            asyncio.create_task(way(viewer, service)) for way in (_pass_commands, _pass_notices)
        ]
        try:
            await asyncio.wait(passing, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in passing:
                task.cancel()
            await asyncio.gather(*passing, return_exceptions=True)


async def _caller(viewer: WebSocket) -> Caller:
    """Browsers let any site's page open a WebSocket, so the origin is checked."""
    scheme, _, bearer = viewer.headers.get("authorization", "").partition(" ")
    by_token = scheme.lower() == "bearer"
    if not (token := bearer if by_token else viewer.cookies.get(COOKIE)):
        raise unauthenticated("The request does not say who is asking.")
    if ("origin" in viewer.headers or not by_token) and not is_our_page(viewer):
        raise Problem(403, "cross-site", "This request came from another site's page.")
    async with (caller := Caller(viewer.app.state.gateway, token)).transaction():
        return caller


async def _connect(caller: Caller) -> ClientConnection:
    relay = caller.gateway.live
    try:
        return await connect(
            f"ws{relay.url.removeprefix('http')}/live",
            additional_headers=relay.headers(caller),
            close_timeout=1,
            max_queue=2,  # so that a slow viewer holds the service back
            max_size=None,
            compression=None,
            proxy=None,
            ping_interval=None,
        )
    except (OSError, WebSocketException):
        raise unavailable(relay.name) from None


async def _pass_commands(viewer: WebSocket, service: ClientConnection) -> None:
    while (message := await viewer.receive())["type"] == "websocket.receive":
        with suppress(ConnectionClosed):  # the other direction tells the viewer why
            await service.send(message.get("text") or message.get("bytes") or "")


async def _pass_notices(viewer: WebSocket, service: ClientConnection) -> None:
    with suppress(WebSocketDisconnect):
        try:
            while True:
                await viewer.send_text(await service.recv(decode=True))
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code in _ON_PURPOSE:
                await viewer.close(closed.rcvd.code, closed.rcvd.reason)
            else:
                await viewer.close(live.TRY_AGAIN, "Live runs are restarting.")
