"""What one project may hold and have under way."""

from uuid import UUID

from rodent_service.database import Transaction
from rodent_service.problems import Problem
from rodent_service.settings import GatewaySettings

_USAGE = {
    "members": "select count(*) from members where project_id = %(project)s",
    "experiments": "select count(*) from experiments where project_id = %(project)s",
    "active_batches": """select count(*) from batches
        where project_id = %(project)s and state in ('queued', 'running')""",
    "active_runs": """select count(*) from runs
        where project_id = %(project)s and state in ('queued', 'running')""",
    "storage_bytes": "select "
    + " + ".join(
        f"(select coalesce(sum(bytes), 0)::bigint from {table} where project_id = %(project)s)"
        for table in ("versions", "variants", "batches", "runs")
    ),
}


async def take_turn(db: Transaction, owner: UUID) -> None:
    """Hold back others' additions until this transaction ends, so that counts stay true."""
    await db.execute("select pg_advisory_xact_lock(hashtextextended(%s, 0))", [str(owner)])


async def usage(
    db: Transaction, settings: GatewaySettings, project: UUID
) -> dict[str, dict[str, int]]:
    return {
        name: {
            "used": await db.value(query, {"project": project}),
            "limit": getattr(settings, f"quota_{name}"),
        }
        for name, query in _USAGE.items()
    }


async def check_quotas(
    db: Transaction, settings: GatewaySettings, project: UUID, *names: str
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
