"""Accounts that an operator makes, without any email."""

from datetime import timedelta

from rodent.schemas.base import checked
from rodent_infra.database import driver, transaction
from rodent_service.identity import Email, new_secret
from rodent_service.settings import AdminSettings

SIGN_IN_LINK_LASTS = timedelta(hours=1)


def api_token_for(settings: AdminSettings, email: str, lasts: timedelta | None = None) -> str:
    """Make the account if there is none, and return a new API token for it."""
    address, (token, digest) = checked(Email, email, "EMAIL"), new_secret()
    with transaction(settings) as connection:
        database = driver(connection)
        database.execute(
            "insert into accounts.users (email) values (%s) on conflict do nothing", [address]
        )
        database.execute(
            """insert into accounts.tokens (user_id, hash, kind, name, expires_at)
            select id, %s, 'api', 'Made by the operator', now() + %s::interval
            from accounts.users where email = %s""",
            [digest, lasts, address],
        )
    return token


def sign_in_token_for(settings: AdminSettings, email: str) -> str | None:
    """Return a token that signs a browser in once, or None if there is no such account."""
    token, digest = new_secret()
    with transaction(settings) as connection:
        made = driver(connection).execute(
            """insert into accounts.links (hash, purpose, email, expires_at)
            select %s, 'sign_in', email, now() + %s from accounts.users where email = %s""",
            [digest, SIGN_IN_LINK_LASTS, email],
        )
        return token if made.rowcount else None
