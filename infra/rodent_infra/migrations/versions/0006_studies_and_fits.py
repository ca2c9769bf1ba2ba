"""Studies and fits, as jobs of the queue."""

from rodent_infra.database import run_sql_of

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    run_sql_of(revision)
