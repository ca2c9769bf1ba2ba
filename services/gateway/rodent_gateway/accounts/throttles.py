"""Limits on guessing and on mail. The database counts them, so restarts do not lift them."""

from typing import NamedTuple

from fastapi import Request

from rodent_gateway.context import Gateway
from rodent_service.identity import digest_of
from rodent_service.problems import Problem


class Limit(NamedTuple):
    key: str
    tries: int
    seconds: int


def _source(request: Request) -> str:
    return request.client.host if request.client else ""


def guessing(request: Request, email: str) -> list[Limit]:
    """One source can lock an address only for itself; many must join to lock it for all."""
    source = _source(request)
    return [
        Limit(f"guess {source} {email}", 10, 900),
        Limit(f"guess {source}", 200, 900),
        Limit(f"guess {email}", 50, 900),
    ]


def mailing(request: Request, email: str) -> list[Limit]:
    return [Limit(f"mail {_source(request)}", 200, 3600), Limit(f"mail {email}", 5, 900)]


def inviting(user: object) -> list[Limit]:
    return [Limit(f"invite {user}", 500, 86_400)]


async def spend(gateway: Gateway, limits: list[Limit]) -> None:
    """Count a try before it is judged, so that many at once cannot outrun the count."""
    async with gateway.database.transaction() as db:
        await db.execute(
            """delete from accounts.throttles where key in (
            select key from accounts.throttles where expires_at < now() for update skip locked)"""
        )
    async with gateway.database.transaction() as db:
        for limit in limits:
            count = await db.one(
                """insert into accounts.throttles as t
                values (%s, 1, now() + make_interval(secs => %s))
                on conflict (key) do update set tries = t.tries + 1
                returning tries, ceil(extract(epoch from expires_at - now()))::int as wait""",
                [digest_of(limit.key), limit.seconds],
            )
            if count["tries"] > limit.tries:
                wait = max(count["wait"], 1)
                raise Problem(
                    429,
                    "too-many-tries",
                    f"Too many tries. Wait {wait} s.",
                    {"Retry-After": str(wait)},
                )


async def refund(gateway: Gateway, limits: list[Limit]) -> None:
    async with gateway.database.transaction() as db:
        query = "update accounts.throttles set tries = tries - 1 where key = %s and tries > 0"
        await db.execute_many(query, [[digest_of(limit.key)] for limit in limits])
