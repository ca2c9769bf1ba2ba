"""Lets a page ask who is signed in, without that being an error when nobody is."""

from fastapi import APIRouter, Request

from rodent_gateway.accounts.profile import User, get_me
from rodent_gateway.context import COOKIE, Anyone, Caller
from rodent_service.problems import Problem

router = APIRouter(prefix="/auth", tags=["signing in"])


@router.get("/session", response_model=User | None)
async def get_session(gateway: Anyone, request: Request) -> object:
    """The user whose sign-in this browser holds, or null."""
    try:
        return await get_me(Caller(gateway, request.cookies.get(COOKIE, "")))
    except Problem as problem:
        if problem.code == "unauthenticated":
            return None
        raise
