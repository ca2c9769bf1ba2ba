"""Alembic's entry point. It runs inside the transaction that `database.upgrade` hands it."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table_schema="migrations"
)
context.run_migrations()
