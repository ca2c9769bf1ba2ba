"""API tokens."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import Field

from rodent_gateway.context import SignedIn
from rodent_service.callers import require_role
from rodent_service.forms import Body, Name, Page, Paging, View
from rodent_service.identity import new_secret
from rodent_service.problems import Problem

router = APIRouter(prefix="/me/tokens", tags=["account"])
MOST_TOKENS = 200
_MINE = "from accounts.tokens t where user_id = me() and kind = 'api'"


class NewToken(Body):
    name: Name
    expires_in_days: Annotated[float, Field(gt=0, le=3650)] | None = None
    """Null never expires. A token made with an API token expires no later than that one."""
    project_id: UUID | None = None
    """Limits it to one project."""
    read_only: bool = False


class Token(View):
    name: str
    expires_at: datetime | None
    project_id: UUID | None
    read_only: bool


class CreatedToken(Token):
    token: str
    """Shown only now."""


@router.post("", status_code=201, response_model=CreatedToken)
async def create_token(caller: SignedIn, body: NewToken) -> object:
    """Make an API token."""
    token, digest = new_secret()
    async with caller.account() as db:
        if body.project_id:
            await require_role(db, body.project_id, "observer")
        if await db.value(f"select count(*) {_MINE}") >= MOST_TOKENS:
            raise Problem(
                403, "quota-exceeded", f"You have the limit of {MOST_TOKENS} tokens. Revoke some."
            )
        latest = caller.token["expires_at"] if caller.token["kind"] == "api" else None
        made = await db.one(
            """insert into accounts.tokens
                (user_id, hash, kind, name, project_id, read_only, expires_at)
            values (me(), %(hash)s, 'api', %(name)s, %(project_id)s, %(read_only)s,
                least(now() + %(expires_in_days)s::float8 * interval '1 day',
                    %(latest)s::timestamptz))
            returning *""",
            dict(body) | {"hash": digest, "latest": latest},
        )
    return made | {"token": token}


@router.get("", response_model=Page[Token])
async def list_tokens(caller: SignedIn, paging: Paging) -> object:
    """Your API tokens, without their secrets."""
    async with caller.account() as db:
        return await paging.fetch(db, f"select * {_MINE}", [])


@router.delete("/{token_id}", status_code=204)
async def revoke_token(caller: SignedIn, token_id: UUID) -> None:
    """End a token at once."""
    async with caller.account() as db:
        await db.one(f"delete {_MINE} and id = %s returning id", [token_id])
