"""Addresses, and the random secrets that stand for a user."""

import hashlib
import re
import secrets
from typing import Annotated

from pydantic import AfterValidator, Field

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]{1,64}@([a-z0-9-]{1,63}\.)+[a-z0-9-]{2,63}")


def _address(text: str) -> str:
    address = text.strip().lower()
    if not text.isascii() or not _ADDRESS.fullmatch(address) or "=?" in address:
        raise ValueError("it is not an email address like name@lab.example")
    return address


Email = Annotated[
    str, Field(max_length=254, examples=["name@lab.example"]), AfterValidator(_address)
]


def digest_of(secret: str) -> bytes:
    """Only this is stored. The secrets are random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def new_secret() -> tuple[str, bytes]:
    secret = f"rodent_{secrets.token_urlsafe(32)}"
    return secret, digest_of(secret)
