"""The model registry, and live runs."""

from rodent_infra.database import run_sql_of

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_sql_of(revision)
