"""Puts the gateway together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi_offline import FastAPIOffline

from rodent import __version__
from rodent_gateway import checks, health, live, models, pages, readouts, weather
from rodent_gateway.accounts import profile, second_factor, session, signing_in, tokens
from rodent_gateway.batches import measures
from rodent_gateway.batches import routes as batches
from rodent_gateway.context import Gateway
from rodent_gateway.experiments import routes as experiments
from rodent_gateway.projects import members
from rodent_gateway.projects import routes as projects
from rodent_gateway.runs import downloads, review
from rodent_gateway.runs import routes as runs
from rodent_gateway.studies import fits
from rodent_gateway.studies import routes as studies
from rodent_gateway.tracks import routes as tracks
from rodent_service.logs import log_as_json
from rodent_service.problems import MEDIA_TYPE, ProblemDetails
from rodent_service.settings import GatewaySettings
from rodent_service.web import BODY_BYTES, equip, run_server

_FEATURES = (
    signing_in,
    session,
    profile,
    second_factor,
    tokens,
    checks,
    projects,
    members,
    experiments,
    batches,
    measures,
    runs,
    review,
    readouts,
    downloads,
    tracks,
    studies,
    fits,
    models,
    live,
    weather,
)
_PROBLEM = {"model": ProblemDetails, "description": "Problem details (RFC 9457)."}


def create_api() -> FastAPI:
    """Return the routes, which need `state.gateway` before they can answer."""

    @asynccontextmanager
    async def connected(app: FastAPI) -> AsyncIterator[None]:
        async with app.state.gateway.database.opened(), app.state.gateway.validation.http:
            yield

    app: FastAPI = FastAPIOffline(
        title="Rodent Lab",
        version=__version__,
        description="Experiments, simulated runs, batches and real tracks, shared within projects.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=connected,
        max_body_size=BODY_BYTES,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": _PROBLEM, "5XX": _PROBLEM},
    )
    api = APIRouter(prefix="/api/v1")
    for feature in _FEATURES:
        api.include_router(feature.router)
    for router in (api, health.router):
        app.include_router(router)
    return app


def create_app(settings: GatewaySettings) -> Any:
    app = create_api()
    app.state.gateway = Gateway(settings)
    served = equip(app)
    if settings.portal_dir:
        pages.serve_portal(app, settings.portal_dir)
    # The schema is kept, and served as it is left here.
    for operations in app.openapi()["paths"].values():
        for operation in operations.values():
            for status in ("4XX", "5XX"):
                content = operation["responses"][status]["content"]
                content[MEDIA_TYPE] = content.pop(next(iter(content)))
    return served


def serve() -> None:
    settings = GatewaySettings.load()
    log_as_json("gateway")
    run_server(create_app(settings), settings)
