"""Accounts, projects, experiments, runs, batches and the queue."""

from rodent_infra.database import run_sql_of

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_sql_of(revision)
