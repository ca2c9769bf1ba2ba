"""Proving who one is: the password and, if one is set up, the second factor."""

import re

import pyotp
from cryptography.fernet import Fernet
from fastapi import Request

from rodent_gateway.accounts import passwords, throttles
from rodent_gateway.context import Caller, Gateway
from rodent_service.database import Row, Transaction
from rodent_service.identity import digest_of
from rodent_service.problems import Problem


def totp_cipher(gateway: Gateway) -> Fernet:
    return Fernet(gateway.settings.totp_key.get_secret_value())


def plain_code(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()


async def prove(
    gateway: Gateway,
    request: Request,
    email: str,
    password: str,
    code: str | None,
    status: int = 401,
) -> Row:
    """Return the user, or refuse with `status`. Wrong tries are throttled."""
    limits = throttles.guessing(request, email)
    await throttles.spend(gateway, limits)
    async with gateway.database.transaction() as db:
        user = await db.first("select * from accounts.users where email = %s", [email]) or {}
    if not await passwords.matches(password, user.get("password_hash")):
        raise Problem(status, "wrong-credentials", "The address or the password is wrong.")
    if user["totp_timecode"] is not None:
        if not code:
            await throttles.refund(gateway, limits)
            raise Problem(
                status, "code-required", "Also give your authenticator's code, or a recovery code."
            )
        async with gateway.database.transaction() as db:
            if not (
                await use_totp(db, gateway, user, code) or await _use_recovery_code(db, user, code)
            ):
                raise Problem(
                    status, "wrong-code", "The code is wrong, or has been used. Try the next one."
                )
    await throttles.refund(gateway, limits)
    return user


async def prove_again(caller: Caller, request: Request, password: str, code: str | None) -> Row:
    """Before a weighty change, a signed-in user shows that it is still they."""
    async with caller.account() as db:
        email = await db.value("select email from accounts.users where id = me()")
    return await prove(caller.gateway, request, email, password, code, status=403)


async def use_totp(db: Transaction, gateway: Gateway, user: Row, code: str) -> bool:
    """Accept a code only if it is later than the last one accepted."""
    totp = pyotp.TOTP(totp_cipher(gateway).decrypt(user["totp_secret"]).decode())
    try:
        timecode = totp.verify_and_get_timecode(plain_code(code), valid_window=1)
    except pyotp.exceptions.OTPVerificationError:
        return False
    query = """update accounts.users set totp_timecode = %(now)s
        where id = %(id)s and totp_secret = %(totp_secret)s
            and coalesce(totp_timecode, -1) < %(now)s"""
    return bool(await db.execute(query, user | {"now": timecode}))


async def _use_recovery_code(db: Transaction, user: Row, code: str) -> bool:
    query = "delete from accounts.recovery_codes where (user_id, hash) = (%s, %s)"
    return bool(await db.execute(query, [user["id"], digest_of(plain_code(code))]))
