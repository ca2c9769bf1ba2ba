"""Choosing, hashing and checking passwords."""

import secrets
import unicodedata
from typing import Annotated

import anyio
from pwdlib import PasswordHash
from pydantic import Field
from zxcvbn import zxcvbn

from rodent_service.problems import Problem

Password = Annotated[
    str, Field(min_length=1, max_length=1024, json_schema_extra={"format": "password"})
]
SHORTEST, WEAKEST_SCORE = 15, 2

_ARGON2 = PasswordHash.recommended()
_HASHERS = anyio.CapacityLimiter(4)  # each takes 64 MiB
_NOBODYS_HASH = _ARGON2.hash(secrets.token_hex())


def _normal(password: str) -> str:
    """An accent is the same however the keyboard composed it."""
    return unicodedata.normalize("NFKC", password)


async def hash_new(password: str, email: str) -> str:
    def check_and_hash() -> str:
        words = [email, *email.split("@"), "rodent", "rodentlab"]
        if len(password) < SHORTEST:
            raise Problem(
                422, "weak-password", f"Use at least {SHORTEST} characters. A few words do well."
            )
        if zxcvbn(password[:72], words)["score"] < WEAKEST_SCORE:
            raise Problem(
                422,
                "weak-password",
                "That password is too easy to guess. Use a few unrelated words.",
            )
        return _ARGON2.hash(_normal(password))

    return await anyio.to_thread.run_sync(check_and_hash, limiter=_HASHERS)


async def matches(password: str, stored: str | None) -> bool:
    """It takes as long where there is no account, or no password."""
    return await anyio.to_thread.run_sync(
        _ARGON2.verify, _normal(password), stored or _NOBODYS_HASH, limiter=_HASHERS
    )
