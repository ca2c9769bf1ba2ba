"""Signing up, in and out, and recovering a password. No reply tells whether an address is known."""

from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from rodent_gateway.accounts import passwords, throttles
from rodent_gateway.accounts.credentials import prove
from rodent_gateway.accounts.mail import send_mail
from rodent_gateway.accounts.passwords import Password
from rodent_gateway.context import COOKIE, Anyone, Gateway, SignedIn
from rodent_service.database import Transaction
from rodent_service.forms import Body, Text
from rodent_service.identity import Email, digest_of, new_secret
from rodent_service.problems import Problem

router = APIRouter(prefix="/auth", tags=["signing in"])
SESSION_LASTS = timedelta(days=30)
LINKS_LAST = {"confirm": timedelta(hours=24), "reset": timedelta(minutes=30)}


class Address(Body):
    email: Email


class NewPassword(Body):
    token: Annotated[str, Field(max_length=200)]
    """From the emailed link."""
    password: Password


class NewAccount(NewPassword):
    name: Text = ""


class Credentials(Address):
    password: Password
    code: Text | None = None
    """From the authenticator, or a recovery code."""


class Session(BaseModel):
    token: str
    expires_at: datetime


@router.post("/sign-up", status_code=202)
async def sign_up(gateway: Anyone, request: Request, body: Address, after: BackgroundTasks) -> None:
    """Mail a link with which to choose a password. Until then there is no account."""
    link, known = await _mail_link(gateway, request, body.email, "confirm")
    text = (
        f"To confirm your address and choose a password, open this link within a day:\n\n{link}\n"
    )
    if known:
        text = "This address already has an account. Sign in, or ask to recover your password.\n"
    after.add_task(send_mail, gateway.settings, body.email, "Your Rodent Lab account", text)


@router.post("/confirm", status_code=204)
async def confirm(gateway: Anyone, body: NewAccount, response: Response) -> None:
    """Make the account, and sign the browser in."""
    stored = await _hash_for_link(gateway, body, "confirm")
    async with gateway.database.transaction() as db:
        query = """insert into accounts.users (email, name, password_hash) values (%s, %s, %s)
            on conflict do nothing returning id"""
        user = await db.first(
            query, [await _use_link(db, body.token, "confirm"), body.name, stored]
        )
        if user is None:
            raise _dead_link()
        _set_cookie(gateway, response, await _begin_session(db, user["id"]))


@router.post("/recover", status_code=202)
async def recover(gateway: Anyone, request: Request, body: Address, after: BackgroundTasks) -> None:
    """Mail a link with which to choose a new password, if the address has an account."""
    link, known = await _mail_link(gateway, request, body.email, "reset")
    if known:
        text = f"To choose a new password, open this link within half an hour:\n\n{link}\n\n"
        text += "If you did not ask for it, do nothing.\n"
        after.add_task(send_mail, gateway.settings, body.email, "Your Rodent Lab password", text)


@router.post("/reset", status_code=204)
async def reset(gateway: Anyone, body: NewPassword) -> None:
    """Set the password, and end every sign-in and API token. The second factor stays in force."""
    stored = await _hash_for_link(gateway, body, "reset")
    async with gateway.database.transaction() as db:
        email = await _use_link(db, body.token, "reset")
        user = await db.value(
            "update accounts.users set password_hash = %s where email = %s returning id",
            [stored, email],
        )
        await db.execute("delete from accounts.tokens where user_id = %s", [user])
        await db.execute("delete from accounts.links where email = %s", [email])


@router.post("/sign-in", status_code=204)
async def sign_in(gateway: Anyone, request: Request, body: Credentials, response: Response) -> None:
    """Sign a browser in, with an HttpOnly cookie."""
    _set_cookie(gateway, response, await sign_in_for_token(gateway, request, body))


@router.post("/token")
async def sign_in_for_token(gateway: Anyone, request: Request, body: Credentials) -> Session:
    """Sign a program in, for a bearer token that lasts as long as a browser's sign-in."""
    user = await prove(gateway, request, body.email, body.password, body.code)
    async with gateway.database.transaction() as db:
        # A reset while the password was being checked must end this sign-in too.
        query = """select from accounts.users
            where id = %(id)s and password_hash = %(password_hash)s for share"""
        if not await db.execute(query, user):
            raise Problem(401, "wrong-credentials", "The address or the password is wrong.")
        return await _begin_session(db, user["id"])


@router.get("/link", status_code=303, response_class=RedirectResponse)
async def follow_sign_in_link(
    gateway: Anyone, token: Annotated[str, Query(max_length=200)]
) -> Response:
    """Sign in by the one-time link that `rodent-server up` prints."""
    response = RedirectResponse("/", 303)
    async with gateway.database.transaction() as db:
        email = await _use_link(db, token, "sign_in")
        user = await db.value("select id from accounts.users where email = %s", [email])
        _set_cookie(gateway, response, await _begin_session(db, user))
    return response


@router.post("/sign-out", status_code=204)
async def sign_out(caller: SignedIn, response: Response) -> None:
    """End this sign-in, on the server too. An API token is revoked under /me/tokens instead."""
    async with caller.transaction() as db:
        await db.execute(
            "delete from accounts.tokens where hash = %s and kind = 'session'", [caller.digest]
        )
    response.delete_cookie(COOKIE)


async def _mail_link(
    gateway: Gateway, request: Request, email: str, purpose: str
) -> tuple[str, bool]:
    """Return a link, and whether the address has an account. The work is the same either way."""
    await throttles.spend(gateway, throttles.mailing(request, email))
    token, digest = new_secret()
    async with gateway.database.transaction() as db:
        await db.execute("delete from accounts.links where expires_at < now()")
        await db.execute(
            "insert into accounts.links values (%s, %s, %s, now() + %s)",
            [digest, purpose, email, LINKS_LAST[purpose]],
        )
        known = await db.execute("select from accounts.users where email = %s", [email])
    return f"{gateway.public_url}/account#{purpose}={token}", bool(known)


def _dead_link() -> Problem:
    return Problem(400, "dead-link", "This link has been used, or has expired. Ask for a new one.")


_LIVE_LINK = "from accounts.links where hash = %s and purpose = %s and expires_at > now()"


async def _hash_for_link(gateway: Gateway, body: NewPassword, purpose: str) -> str:
    """A stranger cannot make the server hash, and a weak password does not use the link up."""
    async with gateway.database.transaction() as db:
        link = await db.first(f"select email {_LIVE_LINK}", [digest_of(body.token), purpose])
    if link is None:
        raise _dead_link()
    return await passwords.hash_new(body.password, link["email"])


async def _use_link(db: Transaction, token: str, purpose: str) -> str:
    link = await db.first(f"delete {_LIVE_LINK} returning email", [digest_of(token), purpose])
    if link is None:
        raise _dead_link()
    return str(link["email"])


async def _begin_session(db: Transaction, user: UUID) -> Session:
    token, digest = new_secret()
    await db.execute(
        """delete from accounts.tokens
        where user_id = %s and kind = 'session' and expires_at < now()""",
        [user],
    )
    query = """insert into accounts.tokens (user_id, hash, kind, expires_at)
        values (%s, %s, 'session', now() + %s) returning expires_at"""
    return Session(token=token, expires_at=await db.value(query, [user, digest, SESSION_LASTS]))


def _set_cookie(gateway: Gateway, response: Response, session: Session) -> None:
    secure, seconds = gateway.public_url.startswith("https:"), int(SESSION_LASTS.total_seconds())
    response.set_cookie(
        COOKIE, session.token, seconds, httponly=True, secure=secure, samesite="lax"
    )
