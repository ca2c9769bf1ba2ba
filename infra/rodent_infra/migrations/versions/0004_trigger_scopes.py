"""Editing a trigger takes the scopes of what it acts on."""

from rodent_infra.database import run_sql_of

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    run_sql_of(revision)
