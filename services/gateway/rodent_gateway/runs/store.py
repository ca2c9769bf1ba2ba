"""Runs as the database holds them, and as they are shown."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from rodent.schemas.messages import JsonObject
from rodent_gateway.experiments.store import EXPERIMENT_NAME
from rodent_service.database import Row, Transaction, as_json
from rodent_service.forms import AUTHOR, Authored, State

Origin = Literal["queued", "batch", "uploaded", "live", "track"]


class RunSummary(Authored):
    experiment_id: UUID
    experiment_name: str
    version: int
    origin: Origin
    """An uploaded run was made elsewhere; the deployment has not run it. `track` is a
    tracking file that the deployment measured."""
    batch_id: UUID | None
    variant: str | None
    simulated: bool
    """False for a real animal."""
    seed: int | None
    """Null for a track."""
    track_file: str | None
    steps: int
    state: State
    error: str | None
    engine_version: int | None
    finished_at: datetime | None


class Run(RunSummary):
    changes: JsonObject
    start: str
    summary: JsonObject | None


async def show_run(db: Transaction, run: UUID) -> Row:
    return await db.one(f"select *, {AUTHOR}, {EXPERIMENT_NAME} from runs t where id = %s", [run])


async def add_run(db: Transaction, version: Row, **fields: Any) -> UUID:
    fields |= {
        "project_id": version["project_id"],
        "experiment_id": version["experiment_id"],
        "version": version["number"],
    }
    places = ", ".join(["%s"] * len(fields))
    query = f"insert into runs ({', '.join(fields)}) values ({places}) returning id"
    run: UUID = await db.value(query, list(fields.values()))
    return run


async def add_recorded_run(
    db: Transaction,
    version: Row,
    origin: Literal["uploaded", "track"],
    provenance: JsonObject,
    summary: JsonObject,
    parquet: bytes,
    changes: JsonObject | None = None,
    start: str = "experiment",
) -> UUID:
    run = await add_run(
        db,
        version,
        origin=origin,
        changes=as_json(changes or {}),
        start=start,
        summary=as_json(summary),
        track_file=provenance.get("track", {}).get("file"),
        **{name: provenance[name] for name in ("seed", "steps", "engine_version", "simulated")},
    )
    query = "insert into recordings values (%s, %s, %b)"
    await db.execute(query, [version["project_id"], run, parquet])
    return run
