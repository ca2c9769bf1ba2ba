"""A project's members. Adding an address tells nothing of whether it has an account."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks
from pydantic import Field

from rodent.schemas.scopes import SCOPES, Scope
from rodent_gateway.accounts import throttles
from rodent_gateway.accounts.mail import send_mail
from rodent_gateway.context import SignedIn
from rodent_service.callers import require_role
from rodent_service.database import Transaction
from rodent_service.forms import Body, Page, Paging, View
from rodent_service.identity import Email
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas

router = APIRouter(prefix="/projects/{project_id}/members", tags=["projects"])
Role = Literal["observer", "researcher", "lead"]
Scopes = Annotated[list[Scope], Field(max_length=2 * len(SCOPES))]

HELD_SCOPES = f"case role when 'lead' then '{{{','.join(SCOPES)}}}' else scopes end"
_MEMBERS = f"""select id, created_at, email, role, {HELD_SCOPES} as scopes,
    case when joined_at is null then 'invited' else 'active' end as status,
    (select id as user_id from accounts.users u where u.email = t.email and joined_at is not null),
    (select name from accounts.users u where u.email = t.email and joined_at is not null)
    from members t where project_id = %s"""


class NewMember(Body):
    email: Email
    role: Role = "researcher"
    scopes: Scopes | None = None
    """A researcher's; all of them by default."""


class MemberChange(Body):
    """What is left out stays as it is."""

    role: Role | None = None
    scopes: Scopes | None = None


class Member(View):
    email: str
    name: str | None
    user_id: UUID | None
    """As the events of live runs name their authors."""
    role: Role
    scopes: list[Scope]
    status: Literal["invited", "active"]
    """Invited until they first open the project."""


def _scopes_for(role: str, given: list[Scope] | None) -> list[Scope]:
    if role == "researcher":
        return [scope for scope in SCOPES if given is None or scope in given]
    if given:
        raise Problem(
            422,
            "invalid-request",
            "Only a researcher has scopes. A lead may do all, and an observer none.",
        )
    return []


async def _as_lead(db: Transaction, project: UUID) -> None:
    await require_role(db, project, "lead")
    await db.execute("select open_project(%s)", [project])


@router.get("", response_model=Page[Member])
async def list_members(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """The members, and those who are invited."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await paging.fetch(db, _MEMBERS, [project_id])


@router.post("", status_code=201, response_model=Member)
async def add_member(
    caller: SignedIn, project_id: UUID, body: NewMember, after: BackgroundTasks
) -> object:
    """For leads. The address has access at once, or as soon as it signs up."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "lead")
        inviter = await db.value("select email from accounts.users where id = me()")
    await throttles.spend(caller.gateway, throttles.inviting(inviter))
    async with caller.transaction() as db:
        await _as_lead(db, project_id)
        await check_quotas(db, caller.settings, project_id, "members")
        query = """insert into members (project_id, email, role, scopes)
            values (%s, %s, %s, %s) returning id"""
        added = await db.value(
            query, [project_id, body.email, body.role, _scopes_for(body.role, body.scopes)]
        )
        member = await db.one(f"{_MEMBERS} and id = %s", [project_id, added])
    text = f"{inviter} has added you to a project. Sign in, or sign up with this address:\n\n"
    text += f"{caller.gateway.public_url}\n"
    after.add_task(
        send_mail, caller.settings, body.email, "A Rodent Lab project is shared with you", text
    )
    return member


@router.patch("/{member_id}", response_model=Member)
async def change_member(
    caller: SignedIn, project_id: UUID, member_id: UUID, body: MemberChange
) -> object:
    """For leads. A project always keeps a lead who has opened it."""
    async with caller.transaction() as db:
        await _as_lead(db, project_id)
        member = await db.one(f"{_MEMBERS} and id = %s for update", [project_id, member_id])
        role = body.role or member["role"]
        kept = member["scopes"] if role == member["role"] == "researcher" else None
        scopes = _scopes_for(role, kept if body.scopes is None else body.scopes)
        await db.execute(
            "update members set role = %s, scopes = %s where id = %s", [role, scopes, member_id]
        )
        return await db.one(f"{_MEMBERS} and id = %s", [project_id, member_id])


@router.delete("/{member_id}", status_code=204)
async def remove_member(caller: SignedIn, project_id: UUID, member_id: UUID) -> None:
    """For leads. Their access ends at once."""
    async with caller.transaction() as db:
        await _as_lead(db, project_id)
        await db.one(
            "delete from members where (project_id, id) = (%s, %s) returning id",
            [project_id, member_id],
        )
