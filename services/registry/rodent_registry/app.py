"""The registry's routes. The gateway describes them, and passes requests on as they are."""

import json
from typing import Any, Literal
from uuid import UUID

import anyio
from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from rodent import ENGINE_VERSION, OBSERVATION_NAMES, RodentError, __version__
from rodent.schemas import limits
from rodent.schemas.base import checked
from rodent.schemas.models import About
from rodent.training.model_check import ModelError, check_model
from rodent_service.callers import PassedOn, project_service, require_role
from rodent_service.database import Row, Transaction, as_json, not_found
from rodent_service.forms import AUTHOR, Name, Page, Paging, VersionNumber
from rodent_service.live_runs import forget_abandoned
from rodent_service.logs import log_as_json
from rodent_service.models import ModelVersion, RegisteredModel
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas
from rodent_service.settings import ProjectSettings
from rodent_service.web import equip, run_server

router = APIRouter()
_CHECKS = anyio.CapacityLimiter(2)  # each is a process
# A model's row outlives its versions, unseen, so that a name and a number never mean another file.
_MODELS = f"""select *, {AUTHOR} from models t, lateral (
    select max(number) as newest_version from model_versions
    where (project_id, model_id) = (t.project_id, t.id)) v where newest_version is not null"""
_VERSIONS = f"""select project_id, id, model_id, number, info, about, sha256, weights_sha256,
    octet_length(weights) as weights_bytes, created_at, {AUTHOR},
    (select name from models where id = t.model_id) from model_versions t where model_id = %s"""


def _shown(row: Row) -> ModelVersion:
    info = row["info"]
    mode = "continuous" if info["action"] == "continuous" else "discrete"
    return ModelVersion.model_validate(row | row["about"] | info | {"action_mode": mode})


async def _model(db: Transaction, model: UUID) -> Row:
    return await db.one(f"{_MODELS} and id = %s", [model])


async def _as_lead(db: Transaction, model: UUID) -> None:
    project = (await _model(db, model))["project_id"]
    await require_role(db, project, "lead")
    await forget_abandoned(db, project)


@router.post("/projects/{project_id}/models", status_code=201)
async def upload_model(caller: PassedOn, project_id: UUID, request: Request) -> ModelVersion:
    async with caller.transaction() as db:
        await require_role(db, project_id, "researcher")
    name, about, onnx, weights = await _read_form(request)
    try:
        info = (await anyio.to_thread.run_sync(check_model, onnx, limiter=_CHECKS)).model_dump()
    except ModelError as error:
        raise Problem(422, "model-refused", str(error)) from None
    for setting in ("episode_length", "dt"):
        said = getattr(about, setting)
        if None not in (said, info[setting]) and said != info[setting]:
            raise Problem(
                422,
                "model-refused",
                f"The file's {setting} is {info[setting]}, not {said}. Give one of them.",
            )
        info[setting] = info[setting] or said
    info |= {
        "observation_names": OBSERVATION_NAMES,
        "library_version": __version__,
        "engine_version": ENGINE_VERSION,
    }

    async with caller.transaction() as db:
        await require_role(db, project_id, "researcher")
        await check_quotas(db, caller.settings, project_id, "model_versions", "storage_bytes")
        await db.execute(
            "insert into models (project_id, name) values (%s, %s) on conflict do nothing",
            [project_id, name],
        )
        made = await db.one(
            """insert into model_versions (project_id, model_id, info, about, onnx, weights)
            select project_id, id, %s, %s, %b, %b::bytea from models
            where (project_id, name) = (%s, %s) returning model_id, number""",
            [as_json(info), about.model_dump_json(), onnx, weights, project_id, name],
        )
        return _shown(await db.one(f"{_VERSIONS} and number = %s", list(made.values())))


async def _read_form(request: Request) -> tuple[str, About, bytes, bytes | None]:
    async with request.form(max_files=2, max_fields=2) as form:
        name, about, onnx, weights = map(form.get, ("name", "about", "onnx", "weights"))
        if (
            not isinstance(onnx, UploadFile)
            or isinstance(weights, str)
            or isinstance(about, UploadFile)
            or set(form) - {"name", "about", "onnx", "weights"}
        ):
            raise RodentError(
                "Send a form with `name`, the file `onnx` and, if you like, `about` and the file "
                "`weights`."
            )
        if weights and (weights.size or 0) > limits.WEIGHTS_BYTES:
            raise Problem(
                413,
                "too-large",
                f"The weights are over the limit of {limits.WEIGHTS_BYTES / 1e6:g} MB.",
            )
        try:
            described = checked(About, json.loads(about or "{}"), "about")
            name = checked(Name, name, "name")
        except (ValueError, RecursionError):
            raise RodentError("`about` must be a JSON object.") from None
        except RodentError as error:
            raise RodentError(str(error)) from None
        return name, described, await onnx.read(), await weights.read() if weights else None


@router.get("/projects/{project_id}/models", response_model=Page[RegisteredModel])
async def list_models(caller: PassedOn, project_id: UUID, paging: Paging) -> object:
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await paging.fetch(db, f"{_MODELS} and project_id = %s", [project_id])


@router.get("/models/{model_id}", response_model=RegisteredModel)
async def get_model(caller: PassedOn, model_id: UUID) -> object:
    async with caller.transaction() as db:
        return await _model(db, model_id)


@router.delete("/models/{model_id}", status_code=204)
async def delete_model(caller: PassedOn, model_id: UUID) -> None:
    async with caller.transaction() as db:
        await _as_lead(db, model_id)
        await db.execute("delete from model_versions where model_id = %s", [model_id])


@router.get("/models/{model_id}/versions", response_model=Page[ModelVersion])
async def list_versions(caller: PassedOn, model_id: UUID, paging: Paging) -> object:
    async with caller.transaction() as db:
        await _model(db, model_id)
        page = await paging.fetch(db, _VERSIONS, [model_id])
    return page | {"items": list(map(_shown, page["items"]))}


@router.get("/models/{model_id}/versions/{number}")
async def get_version(caller: PassedOn, model_id: UUID, number: VersionNumber) -> ModelVersion:
    async with caller.transaction() as db:
        return _shown(await db.one(f"{_VERSIONS} and number = %s", [model_id, number]))


@router.delete("/models/{model_id}/versions/{number}", status_code=204)
async def delete_version(caller: PassedOn, model_id: UUID, number: VersionNumber) -> None:
    async with caller.transaction() as db:
        await _as_lead(db, model_id)
        await db.one(
            "delete from model_versions where (model_id, number) = (%s, %s) returning id",
            [model_id, number],
        )


@router.get("/models/{model_id}/versions/{number}/{part}")
async def download(
    caller: PassedOn, model_id: UUID, number: VersionNumber, part: Literal["onnx", "weights"]
) -> Response:
    async with caller.transaction() as db:
        query = f"select {part} from model_versions where (model_id, number) = (%s, %s)"
        content = (await db.one(query, [model_id, number], binary=True))[part]
    if content is None:
        raise not_found()
    name = f"model-{number}.{'onnx' if part == 'onnx' else 'npz'}"
    return Response(
        content,
        media_type="application/octet-stream",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def create_app(settings: ProjectSettings) -> Any:
    return equip(project_service(settings, router, max_body_size=limits.MODEL_UPLOAD_BYTES))


def serve() -> None:
    settings = ProjectSettings.load()
    log_as_json("registry")
    run_server(create_app(settings), settings)
