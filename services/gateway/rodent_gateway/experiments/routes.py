"""Experiments. Each save is validated, and makes a version that never changes."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Header, Query, Response
from pydantic import BaseModel

from rodent.schemas import Diagnostic
from rodent.schemas.differences import differences
from rodent.schemas.messages import GivenObject, JsonObject
from rodent_gateway.context import Caller, SignedIn
from rodent_gateway.experiments.store import add_experiment, add_version, find_version
from rodent_service.callers import require_role, require_role_over
from rodent_service.database import Row, Transaction
from rodent_service.forms import (
    AUTHOR,
    Authored,
    Body,
    Name,
    Page,
    Paging,
    Text,
    VersionNumber,
    wrong_name,
)
from rodent_service.problems import Problem

router = APIRouter(tags=["experiments"])
IfMatch = Annotated[
    str | None, Header(description="The ETag of the version that was edited. Required.")
]


class NewExperiment(Body):
    """Give a template or a document."""

    name: Name | None = None
    """The document's by default."""
    template: Name | None = None
    document: GivenObject | None = None


class Saving(Body):
    document: GivenObject
    note: Text = ""


class ExperimentRenaming(Body):
    name: Name


class Copying(ExperimentRenaming):
    version: VersionNumber | None = None
    """The newest by default."""
    document: GivenObject | None = None
    """An edit of that version to save instead. It takes only the scopes of what it changes."""


class ExperimentSummary(Authored):
    name: str
    version: int
    updated_at: datetime


class Experiment(ExperimentSummary):
    document: JsonObject
    sha256: str
    warnings: list[Diagnostic]


class VersionSummary(Authored):
    number: int
    sha256: str
    note: str


class Version(VersionSummary):
    document: JsonObject
    warnings: list[Diagnostic]


class Difference(BaseModel):
    """`path` names list items by id. A value that is not there on one side is null."""

    path: str
    before: Any
    after: Any


async def _show(db: Transaction, experiment: UUID, response: Response) -> Row:
    shown = await db.one(
        f"""select t.*, {AUTHOR}, v.document, v.sha256, v.warnings
        from experiments t join versions v
        on (v.project_id, v.experiment_id, v.number) = (t.project_id, t.id, t.version)
        where t.id = %s""",
        [experiment],
    )
    response.headers["ETag"] = f'"{shown["version"]}"'
    return shown


async def _save(
    caller: Caller,
    experiment: UUID,
    if_match: str | None,
    response: Response,
    edit: Callable[[JsonObject], JsonObject],
    note: str,
) -> Row:
    """Make the next version from the one that `if_match` names, which must be the newest."""
    async with caller.transaction() as db:
        newest = await find_version(db, experiment)
        await require_role(db, newest["project_id"], "researcher")
    if if_match is None:
        raise Problem(
            428, "if-match-required", "Send the ETag of the version that you edited, as If-Match."
        )
    if not re.fullmatch(rf'(W/)?"?{newest["number"]}"?', if_match):
        raise Problem(
            412,
            "stale-version",
            f"The newest version is {newest['number']}, not the one that you edited, so nothing "
            "was saved. Load it and edit again, or save yours as a new experiment.",
        )
    accepted = await caller.gateway.validation.accept(edit(newest["document"]))
    async with caller.transaction() as db:
        await add_version(db, caller, newest, accepted, note)
        return await _show(db, experiment, response)


@router.post("/projects/{project_id}/experiments", status_code=201, response_model=Experiment)
async def create_experiment(
    caller: SignedIn, project_id: UUID, body: NewExperiment, response: Response
) -> object:
    """Add an experiment from a template or a document. It takes every scope."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "researcher")
    if (body.template is None) == (body.document is None):
        raise Problem(422, "invalid-request", "Give either `template` or `document`.")
    validation = caller.gateway.validation
    document = (
        (await validation.template(body.template)).document
        if body.template
        else body.document or {}
    )
    accepted = await validation.accept(document | ({"name": body.name} if body.name else {}))
    async with caller.transaction() as db:
        return await _show(db, await add_experiment(db, caller, project_id, accepted), response)


@router.get("/projects/{project_id}/experiments", response_model=Page[ExperimentSummary])
async def list_experiments(
    caller: SignedIn, project_id: UUID, paging: Paging, name: Text | None = None
) -> object:
    """A project's experiments, or the one with this name."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        query = f"""select *, {AUTHOR} from experiments t
            where project_id = %s and name = coalesce(%s, name)"""
        return await paging.fetch(db, query, [project_id, name])


@router.get("/experiments/{experiment_id}", response_model=Experiment)
async def get_experiment(caller: SignedIn, experiment_id: UUID, response: Response) -> object:
    """The newest version, with its ETag."""
    async with caller.transaction() as db:
        return await _show(db, experiment_id, response)


@router.put("/experiments/{experiment_id}", response_model=Experiment)
async def save_experiment(
    caller: SignedIn,
    experiment_id: UUID,
    body: Saving,
    response: Response,
    if_match: IfMatch = None,
) -> object:
    """Save a new version. Errors block it, and warnings are kept with it."""
    return await _save(
        caller,
        experiment_id,
        if_match,
        response,
        lambda old: {"name": old["name"]} | body.document,
        body.note,
    )


@router.patch("/experiments/{experiment_id}", response_model=Experiment)
async def rename_experiment(
    caller: SignedIn,
    experiment_id: UUID,
    body: ExperimentRenaming,
    response: Response,
    if_match: IfMatch = None,
) -> object:
    """The name is the document's, so this too saves a version."""
    return await _save(
        caller, experiment_id, if_match, response, lambda old: old | {"name": body.name}, "Renamed"
    )


@router.delete("/experiments/{experiment_id}", status_code=204)
async def delete_experiment(
    caller: SignedIn,
    experiment_id: UUID,
    confirm: Annotated[Text, Query(description="The experiment's name.")],
) -> None:
    """For leads. Its versions, runs and batches go with it."""
    async with caller.transaction() as db:
        await require_role_over(db, "experiments", experiment_id, "lead")
        query = "delete from experiments where (id, name) = (%s, %s)"
        if not await db.execute(query, [experiment_id, confirm]):
            raise wrong_name("experiment")


@router.post("/experiments/{experiment_id}/copies", status_code=201, response_model=Experiment)
async def copy_experiment(
    caller: SignedIn, experiment_id: UUID, body: Copying, response: Response
) -> object:
    """Save a version, or an edit of one, as a new experiment of the same project."""
    async with caller.transaction() as db:
        source = await find_version(db, experiment_id, body.version)
        await require_role(db, source["project_id"], "researcher")
    document = source["document"] if body.document is None else body.document
    accepted = await caller.gateway.validation.accept(document | {"name": body.name})
    async with caller.transaction() as db:
        return await _show(
            db,
            await add_experiment(db, caller, source["project_id"], accepted, source["id"]),
            response,
        )


@router.get("/experiments/{experiment_id}/versions", response_model=Page[VersionSummary])
async def list_versions(caller: SignedIn, experiment_id: UUID, paging: Paging) -> object:
    """The history."""
    async with caller.transaction() as db:
        await db.one("select id from experiments where id = %s", [experiment_id])
        query = f"""select id, project_id, created_at, number, sha256, note, {AUTHOR}
            from versions t where experiment_id = %s"""
        return await paging.fetch(db, query, [experiment_id])


@router.get("/experiments/{experiment_id}/versions/{number}", response_model=Version)
async def get_version(caller: SignedIn, experiment_id: UUID, number: VersionNumber) -> object:
    """One version, with its document."""
    async with caller.transaction() as db:
        return await find_version(db, experiment_id, number)


@router.get("/experiments/{experiment_id}/versions/{number}/differences")
async def compare_versions(
    caller: SignedIn, experiment_id: UUID, number: VersionNumber, since: VersionNumber | None = None
) -> list[Difference]:
    """What changed from version `since`, by default the one before, to this one."""
    async with caller.transaction() as db:
        after = await find_version(db, experiment_id, number)
        before = await find_version(db, experiment_id, since or max(number - 1, 1))
    return [
        Difference(**found._asdict())
        for found in differences(before["document"], after["document"])
    ]


@router.post("/experiments/{experiment_id}/versions/{number}/restore", response_model=Experiment)
async def restore_version(
    caller: SignedIn,
    experiment_id: UUID,
    number: VersionNumber,
    response: Response,
    if_match: IfMatch = None,
) -> object:
    """Save an old version again as the newest, under the present name."""
    async with caller.transaction() as db:
        earlier = (await find_version(db, experiment_id, number))["document"]
    note = f"Restored version {number}"
    return await _save(
        caller, experiment_id, if_match, response, lambda old: earlier | {"name": old["name"]}, note
    )
