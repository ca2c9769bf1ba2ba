"""Readiness and metrics."""

from typing import Annotated

from fastapi import APIRouter, Header, Response
from prometheus_client import Gauge
from pydantic import BaseModel

from rodent_gateway.context import Anyone
from rodent_service.problems import Problem
from rodent_service.web import is_secret, metrics_response

router = APIRouter(tags=["health"])
_JOBS = Gauge("rodent_jobs", "Jobs that have not ended.", ["state"])


class Readiness(BaseModel):
    status: str


@router.get("/readyz")
async def readyz(gateway: Anyone) -> Readiness:
    """Ready while the database answers. Without another service, only its own routes fail."""
    async with gateway.database.transaction() as db:
        await db.execute("select")
    return Readiness(status="ok")


@router.get("/metrics", include_in_schema=False)
async def metrics(gateway: Anyone, authorization: Annotated[str, Header()] = "") -> Response:
    if not is_secret(authorization.removeprefix("Bearer "), gateway.settings.metrics_token):
        raise Problem(
            401,
            "unauthenticated",
            "Send the deployment's metrics token.",
            {"WWW-Authenticate": "Bearer"},
        )
    async with gateway.database.transaction() as db:
        for state, count in (await db.one("select * from count_jobs()")).items():
            _JOBS.labels(state).set(count)
    return metrics_response()
