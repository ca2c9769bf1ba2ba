"""A run can be a real animal's track."""

from rodent_infra.database import run_sql_of

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    run_sql_of(revision)
