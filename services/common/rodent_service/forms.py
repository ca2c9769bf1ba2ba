"""The forms that requests and replies share: text, pages and files."""

import base64
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar
from uuid import UUID

from fastapi import Depends, Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from rodent_service.database import Row, Transaction
from rodent_service.problems import Problem

Item = TypeVar("Item")

Text = Annotated[str, StringConstraints(max_length=500, pattern=r"^[^\x00]*$")]
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$"
    ),
]
VersionNumber = Annotated[int, Field(ge=1, le=2**31 - 1)]
State = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED = ("queued", "running")

TableFormat = Literal["json", "csv", "parquet"]
MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
}
NWB = "application/x-hdf5"
A_TABLE: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}
}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class View(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    id: UUID
    created_at: datetime


class Authored(View):
    project_id: UUID
    author: str | None
    """The address of whoever made it; null once their account is deleted."""


AUTHOR = "(select email from accounts.users where id = t.created_by) as author"


class Page(BaseModel, Generic[Item]):
    """Newest first. Pass `next_cursor` as `cursor` for the next page, until it is null."""

    items: list[Item]
    next_cursor: str | None


class _Paging:
    def __init__(self, limit: int, cursor: str | None) -> None:
        self.limit, self.after = limit, _decode(cursor) if cursor else None

    async def fetch(self, db: Transaction, query: str, values: list[Any]) -> Row:
        """`query` ends in its conditions, and calls its table `t`."""
        if self.after:
            query, values = f"{query} and (t.created_at, t.id) < (%s, %s)", [*values, *self.after]
        rows = await db.all(
            f"{query} order by t.created_at desc, t.id desc limit {self.limit + 1}", values
        )
        last = rows[self.limit - 1] if len(rows) > self.limit else None
        position = last and f"{last['created_at'].isoformat()} {last['id']}".encode()
        return {
            "items": rows[: self.limit],
            "next_cursor": position and base64.urlsafe_b64encode(position).decode(),
        }


def _decode(cursor: str) -> tuple[datetime, UUID]:
    try:
        moment, name = base64.urlsafe_b64decode(cursor).decode().split(" ")
        return datetime.fromisoformat(moment).astimezone(UTC), UUID(name)
    except (ValueError, OverflowError):
        raise Problem(400, "bad-cursor", "This cursor is not one that a page gave.") from None


async def _paging(
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: Annotated[str | None, Query(max_length=200)] = None,
) -> _Paging:
    return _Paging(limit, cursor)


Paging = Annotated[_Paging, Depends(_paging)]


def wrong_name(kind: str) -> Problem:
    return Problem(409, "wrong-name", f"`confirm` is not the {kind}'s name, so it was not deleted.")


def require_done(work: Row, kind: str) -> None:
    if work["state"] != "done":
        detail = f"The {kind} is {work['state']}, so it has no results. {work['error'] or ''}"
        raise Problem(409, "not-done", detail.strip())


async def download(name: str, form: str, write: Callable[[Path], object]) -> Response:
    """Answer with the file that `write` makes, which it may take its time over."""

    def content() -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder) / f"table.{form}")
            return path.read_bytes()

    return attachment(name, form, await run_in_threadpool(content))


def attachment(name: str, form: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{form}"'}
    return Response(content, media_type=(MEDIA_TYPES | {"nwb": NWB})[form], headers=headers)
