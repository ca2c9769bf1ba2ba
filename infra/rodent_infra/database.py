"""Brings a database to this release's schema. It needs a role that bypasses row-level security."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy
from alembic import command, op
from alembic.config import Config
from alembic.util import CommandError
from psycopg import sql

from rodent.errors import RodentError
from rodent.schemas.scopes import ACTION_SCOPES, KEY_SCOPES, TYPE_SCOPES
from rodent_service.settings import AdminSettings

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x726F64656E74


@contextmanager
def transaction(settings: AdminSettings, **options: Any) -> Iterator[sqlalchemy.Connection]:
    url = settings.admin_database_url.get_secret_value()
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(url),
        poolclass=sqlalchemy.NullPool,
        **options,
    )
    try:
        with engine.begin() as connection:
            yield connection
    except (psycopg.OperationalError, sqlalchemy.exc.OperationalError) as error:
        raise RodentError(f"Cannot use the database: {str(error).splitlines()[0]}") from None


def driver(connection: sqlalchemy.Connection) -> psycopg.Connection[Any]:
    own = connection.connection.driver_connection
    assert isinstance(own, psycopg.Connection)
    return own


def migrate(settings: AdminSettings) -> None:
    """All or nothing, and one at a time."""
    with transaction(settings) as connection:
        upgrade(connection, settings)


def upgrade(
    connection: sqlalchemy.Connection, settings: AdminSettings, revision: str = "head"
) -> None:
    database = driver(connection)
    database.execute("select pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
    passwords = {"rodent_app": settings.app_password, "rodent_worker": settings.worker_password}
    for role, password in passwords.items():
        exists = database.execute("select from pg_roles where rolname = %s", [role]).rowcount
        statement = sql.SQL("{} role {} login password {}")
        verb = sql.SQL("alter" if exists else "create")
        database.execute(statement.format(verb, sql.Identifier(role), password.get_secret_value()))
    database.execute("create schema if not exists migrations")

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise RodentError(
            f"The data is from a later release ({error}). Upgrade rodent-lab."
        ) from None
    for kind, scopes in (("key", KEY_SCOPES), ("type", TYPE_SCOPES), ("action", ACTION_SCOPES)):
        table = f"rules.{kind}_scopes"
        database.execute(f"delete from {table}")
        database.cursor().executemany(f"insert into {table} values (%s, %s)", list(scopes.items()))


def run_sql_of(revision: str) -> None:
    """Within a migration, run its files of `migrations/sql` in order."""
    for path in sorted((MIGRATIONS / "sql").glob(f"{revision}_*.sql")):
        driver(op.get_bind()).execute(path.read_bytes())
