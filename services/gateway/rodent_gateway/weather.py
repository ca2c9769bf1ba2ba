"""The weather service's routes, as the public sees them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from rodent.schemas.weather import Places, Suggestions, WeatherRequest
from rodent_gateway.accounts import throttles
from rodent_gateway.context import Caller, SignedIn
from rodent_service.problems import Problem

router = APIRouter(prefix="/weather", tags=["weather"])
CALLS_AN_HOUR = 300


async def _ask(caller: Caller, request: Request) -> Response:
    """One user cannot spend the whole deployment's allowance."""
    async with caller.transaction():
        share = throttles.Limit(f"weather {caller.token['user_id']}", CALLS_AN_HOUR, 3600)
    await throttles.spend(caller.gateway, [share])
    try:
        return await caller.gateway.weather.forward(caller, request)
    except Problem:  # the service is down, and a client that waits for it asks many times
        await throttles.refund(caller.gateway, [share])
        raise


@router.get("/places", response_model=Places)
async def find_places(
    caller: SignedIn, request: Request, name: Annotated[str, Query(min_length=2, max_length=100)]
) -> Response:
    """Places with a name like this one; none if nothing matches."""
    return await _ask(caller, request)


@router.post("/suggestions", response_model=Suggestions)
async def suggest_from_weather(
    caller: SignedIn, request: Request, body: WeatherRequest
) -> Response:
    """Patches to review, from the weather at a place and time. Nothing is applied or stored."""
    return await _ask(caller, request)
