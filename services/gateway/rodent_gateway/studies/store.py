"""How a study or a fit is queued, and where its results are found."""

from collections.abc import Iterable
from uuid import UUID

from rodent.schemas.messages import JsonObject
from rodent_gateway.context import Caller
from rodent_service.database import Row, Transaction, as_json
from rodent_service.quotas import check_quotas


def planned(column: str) -> str:
    """Return the SQL for a column of the plan that goes with `t`."""
    return f"(select {column} from plans where (project_id, batch_id) = (t.project_id, t.id))"


async def add_planned_work(
    db: Transaction,
    caller: Caller,
    version: Row,
    kind: str,
    about: JsonObject,
    plan: JsonObject,
    total: int,
    pieces: Iterable[list[int] | None],
) -> UUID:
    """Queue a job for each piece. `about` is what lists show, and `plan` what workers read."""
    project, steps = version["project_id"], version["document"]["simulation"]["steps"]
    await check_quotas(db, caller.settings, project, "active_batches", "storage_bytes")
    work: UUID = await db.value(
        """insert into batches
            (project_id, experiment_id, version, kind, steps, changes, start, runs_total)
        values (%s, %s, %s, %s, %s, '{}', 'experiment', %s) returning id""",
        [project, version["experiment_id"], version["number"], kind, steps, total],
    )
    await db.execute(
        "insert into plans (project_id, batch_id, about, plan) values (%s, %s, %s, %s)",
        [project, work, as_json(about), as_json(plan)],
    )
    await db.execute_many(
        """insert into jobs (project_id, batch_id, position, piece, seeds)
        values (%s, %s, %s, %s, '{}')""",
        ([project, work, position, piece] for position, piece in enumerate(pieces)),
    )
    return work


async def stored_file(db: Transaction, work: UUID, name: str) -> bytes:
    query = "select content from result_files where (batch_id, name) = (%s, %s)"
    content: bytes = (await db.one(query, [work, name], binary=True))["content"]
    return content
