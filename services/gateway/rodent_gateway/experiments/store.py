"""Reading and adding experiments' versions. The database checks roles, scopes and staleness."""

from uuid import UUID

from rodent.schemas.messages import Accepted
from rodent_gateway.context import Caller
from rodent_service.callers import require_role
from rodent_service.database import Row, Transaction, as_json
from rodent_service.forms import AUTHOR
from rodent_service.quotas import check_quotas

EXPERIMENT_NAME = "(select name from experiments where id = t.experiment_id) as experiment_name"


async def find_version(db: Transaction, experiment: UUID, number: int | None = None) -> Row:
    """Return a version, by default the newest."""
    return await db.one(
        f"""select t.*, {AUTHOR} from experiments e join versions t
        on (t.project_id, t.experiment_id, t.number) = (e.project_id, e.id, coalesce(%s, e.version))
        where e.id = %s""",
        [number, experiment],
    )


async def add_experiment(
    db: Transaction,
    caller: Caller,
    project: UUID,
    accepted: Accepted,
    copied_from: UUID | None = None,
) -> UUID:
    await require_role(db, project, "researcher")
    await check_quotas(db, caller.settings, project, "experiments")
    experiment: UUID = await db.value(
        "insert into experiments (project_id) values (%s) returning id", [project]
    )
    await add_version(
        db,
        caller,
        {"project_id": project, "experiment_id": experiment, "number": 0},
        accepted,
        "",
        copied_from,
    )
    return experiment


async def add_version(
    db: Transaction,
    caller: Caller,
    after: Row,
    accepted: Accepted,
    note: str,
    copied_from: UUID | None = None,
) -> None:
    await check_quotas(db, caller.settings, after["project_id"], "storage_bytes")
    warnings = [warning.to_dict() for warning in accepted.warnings]
    await db.execute(
        """insert into versions
            (project_id, experiment_id, number, document, sha256, warnings, note, copied_from)
        values (%s, %s, %s, %s, %s, %s, %s, %s)""",
        [
            *(after["project_id"], after["experiment_id"], after["number"] + 1),
            *(as_json(accepted.document), accepted.sha256, as_json(warnings), note, copied_from),
        ],
    )
