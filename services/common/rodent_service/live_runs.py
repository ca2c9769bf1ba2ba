"""Live runs as they are listed, and how long one that nobody is connected to is kept."""

from datetime import datetime
from uuid import UUID

from rodent_service.database import Transaction
from rodent_service.forms import Authored

KEPT_HOURS = 24


async def forget_abandoned(db: Transaction, project: UUID) -> None:
    query = """delete from live_runs
        where project_id = %s and updated_at < now() - make_interval(hours => %s)"""
    await db.execute(query, [project, KEPT_HOURS])


class LiveRunSummary(Authored):
    experiment_id: UUID
    version: int
    step: int
    steps: int
    updated_at: datetime
