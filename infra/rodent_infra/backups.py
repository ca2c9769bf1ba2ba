"""A backup is a ZIP file: a manifest, and each table in PostgreSQL's own COPY format.

It needs no client program that matches the server, and restores into any later release.
"""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import psycopg
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from psycopg import sql

from rodent.errors import RodentError
from rodent.files import file_errors, replacing
from rodent_infra.database import driver, transaction, upgrade
from rodent_service.settings import AdminSettings

FORMAT = "rodent-backup"
_SCHEMAS = ("accounts", "public")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(KeyError, ValueError, TypeError, InvalidToken),
    *(psycopg.DataError, psycopg.IntegrityError),
)


def _tables(database: psycopg.Connection[Any]) -> dict[str, sql.Identifier]:
    query = "select schemaname, tablename from pg_tables where schemaname = any(%s) order by 1, 2"
    return {
        ".".join(row): sql.Identifier(*row) for row in database.execute(query, [list(_SCHEMAS)])
    }


def back_up(settings: AdminSettings, path: Path) -> None:
    """Write one consistent snapshot, while the services go on running."""
    with (
        transaction(settings, isolation_level="REPEATABLE READ") as connection,
        replacing(path) as scratch,
    ):
        database = driver(connection)
        database.execute("set local row_security = off")  # an error, then, rather than missing rows
        ((revision,),) = database.execute("select version_num from migrations.alembic_version")
        scratch.touch(0o600)
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = {
                "format": FORMAT,
                "revision": revision,
                "totp_key": settings.totp_key.get_secret_value(),
            }
            archive.writestr("manifest.json", json.dumps(manifest))
            for name, table in _tables(database).items():
                with (
                    archive.open(name, "w", force_zip64=True) as file,
                    database.cursor().copy(
                        sql.SQL("copy {} to stdout (format binary)").format(table)
                    ) as rows,
                ):
                    for block in rows:
                        file.write(block)


def restore(settings: AdminSettings, path: Path, replace: bool) -> None:
    """Make the database what it was, at this release's schema. A failure changes nothing."""
    try:
        with (
            file_errors("read", path),
            zipfile.ZipFile(path) as archive,
            transaction(settings) as connection,
        ):
            manifest, database = json.loads(archive.read("manifest.json")), driver(connection)
            upgrade(connection, settings)
            if database.execute("select from accounts.users limit 1").rowcount and not replace:
                raise RodentError(
                    "This deployment already has accounts. Restore into a new one, or add "
                    "--replace to discard all that it holds."
                )
            database.execute("drop schema accounts, rules, migrations, public cascade")
            database.execute("create schema public; grant usage on schema public to public")
            upgrade(connection, settings, manifest["revision"])
            _load(database, archive)
            upgrade(connection, settings)
            _encrypt_again(database, manifest["totp_key"], settings.totp_key.get_secret_value())
            _disconnect_services(database)
    except _DAMAGE as error:
        raise RodentError(
            f"'{path}' is not a whole backup ({error}). Nothing was changed."
        ) from None


def _load(database: psycopg.Connection[Any], archive: zipfile.ZipFile) -> None:
    database.execute("set local session_replication_role = replica")  # no triggers: they have run
    for name, table in _tables(database).items():
        statement = sql.SQL("copy {} from stdin (format binary)").format(table)
        with archive.open(name) as file, database.cursor().copy(statement) as rows:
            while block := file.read(1 << 20):
                rows.write(block)
    database.execute("set local session_replication_role = default; analyze")


def _disconnect_services(database: psycopg.Connection[Any]) -> None:
    """Their prepared statements name the types of the schema that has just been dropped."""
    database.execute(
        """select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and starts_with(usename, 'rodent_')
            and usename <> current_user"""
    )


def _encrypt_again(database: psycopg.Connection[Any], old_key: str, new_key: str) -> None:
    keys = MultiFernet([Fernet(new_key), Fernet(old_key)])
    secrets = database.execute(
        "select id, totp_secret from accounts.users where totp_secret is not null"
    )
    database.cursor().executemany(
        "update accounts.users set totp_secret = %s where id = %s",
        [(keys.rotate(secret).decode(), user) for user, secret in secrets],
    )
