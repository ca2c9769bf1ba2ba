"""What each user has of the service just now, so that nobody crowds the others out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID
from weakref import WeakValueDictionary

from rodent.schemas import live
from rodent_service.callers import TokenHolder
from rodent_service.problems import Problem
from rodent_simulation.live.protocol import Closing

MOST_CONNECTIONS, MOST_A_USER = 500, 64
MOST_BYTES_A_USER = 1_000_000_000


class Share:
    def __init__(self) -> None:
        self.opening, self.mapping = asyncio.Lock(), asyncio.Lock()
        self.planned: dict[object, int] = {}
        """For each of their connections, the bytes of its run's whole recording."""

    @contextmanager
    def connected(self, connection: object) -> Iterator[None]:
        if len(self.planned) >= MOST_A_USER:
            raise Closing(live.TRY_AGAIN, f"You have {MOST_A_USER} live connections. Close some.")
        if sum(len(share.planned) for share in _shares.values()) >= MOST_CONNECTIONS:
            raise Closing(live.TRY_AGAIN, "There are too many live runs just now.")
        self.planned[connection] = 0
        try:
            yield
        finally:
            del self.planned[connection]

    def check_room(self, connection: object) -> None:
        if sum(self.planned.values()) - self.planned[connection] >= MOST_BYTES_A_USER:
            detail = "Your open live runs plan 1 GB of recordings already. Close one first."
            raise Problem(429, "too-many-jobs", detail)


_shares = WeakValueDictionary[UUID, Share]()


async def share_of(caller: TokenHolder) -> Share:
    async with caller.transaction():
        return _shares.setdefault(caller.token["user_id"], Share())
