"""Projects, and their audit trails."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import BaseModel

from rodent.schemas.scopes import Scope
from rodent_gateway.context import SignedIn
from rodent_gateway.experiments.store import add_experiment
from rodent_gateway.projects.members import HELD_SCOPES, Role
from rodent_service import quotas
from rodent_service.callers import require_role
from rodent_service.forms import AUTHOR, Authored, Body, Name, Page, Paging, View, wrong_name
from rodent_service.problems import Problem

router = APIRouter(prefix="/projects", tags=["projects"])
_PROJECTS = f"""select * from (
    select p.project_id as id, p.name, p.template, p.created_at, m.role, m.joined_at,
        {HELD_SCOPES} as scopes
    from projects p join members m using (project_id)
    where m.email = (select email from accounts.users where id = me())) t where true"""
_AUDIT = f"""select *, {AUTHOR}, coalesce(
        (select name from experiments where id = (details ->> 'experiment_id')::uuid),
        (select name from models where id = (details ->> 'model_id')::uuid)) as subject
    from audit t where project_id = %s"""


class NewProject(Body):
    name: Name
    template: Name | None = None
    """The preset of its first experiment. With none, it starts empty."""


class ProjectRenaming(Body):
    name: Name


class Project(View):
    name: str
    template: str | None
    role: Role
    """Yours."""
    scopes: list[Scope]
    """Yours."""


class AuditEntry(Authored):
    action: str
    details: dict[str, Any]
    subject: str | None
    """The present name of the experiment or model in `details`; null once that is deleted."""


class Quota(BaseModel):
    used: int
    limit: int


@router.post("", status_code=201, response_model=Project)
async def create_project(caller: SignedIn, body: NewProject) -> object:
    """Start a project, as its first lead."""
    validation, first = caller.gateway.validation, None
    if body.template:
        async with caller.account():
            pass
        first = await validation.accept((await validation.template(body.template)).document)
    async with caller.account() as db:
        await quotas.take_turn(db, caller.token["user_id"])
        most = caller.settings.quota_projects
        if await db.value("select count(*) from projects where created_by = me()") >= most:
            raise Problem(
                403,
                "quota-exceeded",
                f"You have started the limit of {most} projects. Delete some.",
            )
        project = await db.value("select create_project(%s, %s)", [body.name, body.template])
        if first:
            await add_experiment(db, caller, project, first)
        return await db.one(f"{_PROJECTS} and id = %s", [project])


@router.get("", response_model=Page[Project])
async def list_projects(caller: SignedIn, paging: Paging) -> object:
    """The projects that you are a member of, or invited to."""
    async with caller.transaction() as db:
        return await paging.fetch(db, _PROJECTS, [])


@router.get("/{project_id}", response_model=Project)
async def open_project(caller: SignedIn, project_id: UUID) -> object:
    """Open a project. The first time, its members see that you have joined."""
    async with caller.transaction() as db:
        project = await db.one(f"{_PROJECTS} and id = %s", [project_id])
        if project["joined_at"] is None:
            await db.execute("select open_project(%s)", [project_id])
        return project


@router.patch("/{project_id}", response_model=Project)
async def rename_project(caller: SignedIn, project_id: UUID, body: ProjectRenaming) -> object:
    """For leads."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "lead")
        await db.execute(
            "update projects set name = %s where project_id = %s", [body.name, project_id]
        )
        return await db.one(f"{_PROJECTS} and id = %s", [project_id])


@router.delete("/{project_id}", status_code=204)
async def delete_project(
    caller: SignedIn,
    project_id: UUID,
    confirm: Annotated[Name, Query(description="The project's name.")],
) -> None:
    """For leads. Its experiments, runs and batches go with it."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "lead")
        query = "delete from projects where (project_id, name) = (%s, %s)"
        if not await db.execute(query, [project_id, confirm]):
            raise wrong_name("project")


@router.post("/{project_id}/leave", status_code=204)
async def leave_project(caller: SignedIn, project_id: UUID) -> None:
    """For any member but the last lead. Your work stays with the project."""
    async with caller.transaction() as db:
        await db.execute("select leave_project(%s)", [project_id])


@router.get("/{project_id}/audit", response_model=Page[AuditEntry])
async def list_audit(caller: SignedIn, project_id: UUID, paging: Paging) -> object:
    """Who did what. The database writes it, and nobody can edit it."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await paging.fetch(db, _AUDIT, [project_id])


@router.get("/{project_id}/quotas", response_model=dict[str, Quota])
async def get_quotas(caller: SignedIn, project_id: UUID) -> object:
    """What the project uses, and may use."""
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await quotas.usage(db, caller.settings, project_id)
