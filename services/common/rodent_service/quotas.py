"""What one project may hold and have under way."""

from uuid import UUID

from rodent.schemas.messages import JsonObject
from rodent_service.database import Transaction
from rodent_service.problems import Problem
from rodent_service.settings import ProjectSettings

RECORDING_BYTES = 200_000_000
_USAGE = {
    "members": "select count(*) from members where project_id = %(project)s",
    "experiments": "select count(*) from experiments where project_id = %(project)s",
    "active_batches": """select count(*) from batches
        where project_id = %(project)s and state in ('queued', 'running')""",
    "active_runs": """select count(*) from runs
        where project_id = %(project)s and state in ('queued', 'running')""",
    "active_live_runs": "select count(*) from live_runs where project_id = %(project)s",
    "model_versions": "select count(*) from model_versions where project_id = %(project)s",
    "storage_bytes": "select "
    + " + ".join(
        f"(select coalesce(sum(bytes), 0)::bigint from {table} where project_id = %(project)s)"
        for table in ("versions", "variants", "plans", "batches", "runs", "model_versions")
    ),
}


async def take_turn(db: Transaction, owner: UUID) -> None:
    """Hold back others' additions until this transaction ends, so that counts stay true."""
    await db.execute("select pg_advisory_xact_lock(hashtextextended(%s, 0))", [str(owner)])


async def usage(
    db: Transaction, settings: ProjectSettings, project: UUID
) -> dict[str, dict[str, int]]:
    return {
        name: {
            "used": await db.value(query, {"project": project}),
            "limit": getattr(settings, f"quota_{name}"),
        }
        for name, query in _USAGE.items()
    }


async def check_quotas(
    db: Transaction, settings: ProjectSettings, project: UUID, *names: str
) -> None:
    """Refuse to add to a project that has used up one of these."""
    await take_turn(db, project)
    for name in names:
        limit, noun = getattr(settings, f"quota_{name}"), name.replace("_", " ")
        if await db.value(_USAGE[name], {"project": project}) < limit:
            continue
        reached = f"The project has its limit of {limit:,} {noun}."
        if name.startswith("active"):
            detail = f"{reached} Wait for one to end, or cancel one."
            raise Problem(429, "too-many-jobs", detail, {"Retry-After": "5"})
        raise Problem(403, "quota-exceeded", f"{reached} A lead can delete some.")


def too_much(detail: str) -> Problem:
    return Problem(422, "over-limit", detail)


def recording_bytes(document: JsonObject, steps: int) -> int:
    return steps * (88 + 64 * len(document["stimuli"]))


def most_recorded_steps(document: JsonObject) -> int:
    return RECORDING_BYTES // recording_bytes(document, 1)


def check_recording_size(document: JsonObject, steps: int) -> None:
    if steps > (most := most_recorded_steps(document)):
        raise too_much(
            f"A stored recording of this experiment has at most {most:,} steps. Run it locally."
        )
