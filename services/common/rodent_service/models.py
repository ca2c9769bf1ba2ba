"""Registered models, as the services show them and find them for a run."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal
from uuid import UUID

from rodent.schemas.models import About
from rodent_service.database import Row, Transaction
from rodent_service.forms import Authored
from rodent_service.problems import Problem

FIND_VERSION = """select v.id, m.name, v.number, v.sha256, v.info {more} from models m
    join model_versions v on (v.project_id, v.model_id) = (m.project_id, m.id)
    where (m.project_id, m.name, v.number) = (%s, %s, %s)"""


class RegisteredModel(Authored):
    name: str
    newest_version: int


class ModelVersion(Authored, About):
    """`notes`, `framework`, `uploaded_from` and `training` are only the uploader's word."""

    model_config = {"extra": "ignore"}

    model_id: UUID
    name: str
    number: int
    sha256: str
    size_bytes: int
    weights_sha256: str | None
    weights_bytes: int | None
    observation_names: list[str]
    action_mode: Literal["continuous", "discrete"]
    library_version: str
    engine_version: int


def provenance_of(version: Row) -> Row:
    return {
        "type": "onnx",
        "name": version["name"],
        "sha256": version["sha256"],
        "version": version["number"],
    }


def models_named(changes: Iterable[Row]) -> Iterator[Row]:
    """Yield the reference of each change, or document, whose controller names a model."""
    return filter(None, ((change.get("controller") or {}).get("model") for change in changes))


async def find_model(db: Transaction, project: UUID, wanted: Row, with_file: bool = False) -> Row:
    query = FIND_VERSION.format(more=", v.onnx" * with_file)
    found = await db.all(query, [project, wanted["name"], wanted["version"]], binary=True)
    if not found:
        detail = (
            f"The project has no version {wanted['version']} of a model named '{wanted['name']}'."
        )
        raise Problem(422, "unknown-model", f"{detail} Upload it, or choose another.")
    return found[0]


async def hold_models(db: Transaction, project: UUID, wanted: Iterable[Row], **user: Any) -> None:
    """Keep these versions from being deleted while a `batch_id`, `run_id` or `live_id` exists."""
    ((column, name),) = user.items()
    for reference in wanted:
        await db.execute(
            f"""insert into model_uses (project_id, version_id, {column}) values (%s, %s, %s)
            on conflict do nothing""",
            [project, (await find_model(db, project, reference))["id"], name],
        )
