"""Setting up and removing an authenticator (TOTP), and its recovery codes."""

import secrets

import pyotp
from fastapi import APIRouter, Request
from pydantic import BaseModel

from rodent_gateway.accounts import throttles
from rodent_gateway.accounts.credentials import plain_code, prove_again, totp_cipher, use_totp
from rodent_gateway.accounts.profile import Proof
from rodent_gateway.context import SignedIn
from rodent_service.database import Transaction
from rodent_service.forms import Body, Text
from rodent_service.identity import digest_of
from rodent_service.problems import Problem

router = APIRouter(prefix="/me/totp", tags=["account"])
RECOVERY_CODES = 10


class Enrolment(BaseModel):
    secret: str
    uri: str


class FirstCode(Body):
    code: Text


class RecoveryCodes(BaseModel):
    """Each works once in place of a code. They are shown only now."""

    recovery_codes: list[str]


@router.post("")
async def begin_totp(caller: SignedIn, request: Request, body: Proof) -> Enrolment:
    """Make a secret for an authenticator. It comes into force once a code confirms it."""
    user = await prove_again(caller, request, body.password, body.code)
    secret = pyotp.random_base32()
    stored = totp_cipher(caller.gateway).encrypt(secret.encode()).decode()
    async with caller.account() as db:
        query = (
            "update accounts.users set totp_secret = %s where id = me() and totp_timecode is null"
        )
        if not await db.execute(query, [stored]):
            raise Problem(409, "conflict", "A second factor is on already. Remove it first.")
    return Enrolment(
        secret=secret,
        uri=pyotp.TOTP(secret).provisioning_uri(user["email"], issuer_name="Rodent Lab"),
    )


@router.post("/confirm")
async def confirm_totp(caller: SignedIn, request: Request, body: FirstCode) -> RecoveryCodes:
    """Turn the second factor on, with the authenticator's first code."""
    async with caller.account() as db:
        user = await db.one("select * from accounts.users where id = me()")
    if user["totp_secret"] is None or user["totp_timecode"] is not None:
        raise Problem(409, "conflict", "No authenticator is waiting to be confirmed.")
    await throttles.spend(caller.gateway, limits := throttles.guessing(request, user["email"]))
    async with caller.account() as db:
        if not await use_totp(db, caller.gateway, user, body.code):
            raise Problem(403, "wrong-code", "The code is wrong. Check the authenticator's clock.")
        codes = await _new_recovery_codes(db)
    await throttles.refund(caller.gateway, limits)
    return codes


@router.post("/recovery-codes")
async def replace_recovery_codes(caller: SignedIn, request: Request, body: Proof) -> RecoveryCodes:
    """Make new recovery codes, which ends the old ones."""
    if (await prove_again(caller, request, body.password, body.code))["totp_timecode"] is None:
        raise Problem(409, "conflict", "No second factor is on. Set one up first.")
    async with caller.account() as db:
        return await _new_recovery_codes(db)


@router.delete("", status_code=204)
async def remove_totp(caller: SignedIn, request: Request, body: Proof) -> None:
    """Turn the second factor off."""
    await prove_again(caller, request, body.password, body.code)
    async with caller.account() as db:
        await db.execute(
            "update accounts.users set totp_secret = null, totp_timecode = null where id = me()"
        )
        await db.execute("delete from accounts.recovery_codes where user_id = me()")


async def _new_recovery_codes(db: Transaction) -> RecoveryCodes:
    codes = ["-".join(secrets.token_hex(3) for _ in range(5)) for _ in range(RECOVERY_CODES)]
    await db.execute("delete from accounts.recovery_codes where user_id = me()")
    hashes = [[digest_of(plain_code(code))] for code in codes]
    await db.execute_many("insert into accounts.recovery_codes values (me(), %s)", hashes)
    return RecoveryCodes(recovery_codes=codes)
