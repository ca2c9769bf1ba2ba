"""The `rodent-server` command."""

import enum
import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

from rodent.cli import run_command
from rodent.errors import RodentError, needs

if TYPE_CHECKING:
    from rodent_service.settings import AdminSettings

app = typer.Typer(
    help="Run and look after a Rodent Lab deployment.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Data = Annotated[Path | None, typer.Option(help="The folder that holds a local deployment's data.")]


class Service(enum.StrEnum):
    GATEWAY = "gateway"
    VALIDATION = "validation"
    WORKER = "worker"
    LIVE = "live"
    REGISTRY = "registry"
    WEATHER = "weather"


_MODULES = {
    Service.GATEWAY: "rodent_gateway.app",
    Service.VALIDATION: "rodent_validation.app",
    Service.WORKER: "rodent_simulation.worker",
    Service.LIVE: "rodent_simulation.live.app",
    Service.REGISTRY: "rodent_registry.app",
    Service.WEATHER: "rodent_weather.app",
}


def _folder(data: Path | None) -> Path:
    return data.expanduser() if data else platformdirs.user_data_path("rodent-lab")


@contextmanager
def _database(data: Path | None, as_it_is: bool = False) -> Iterator["AdminSettings"]:
    """Yield the database that the settings name or, without any, that of a local deployment."""
    from rodent_service.settings import AdminSettings

    if data is None and os.environ.keys() & {"RODENT_ADMIN_DATABASE_URL", "RODENT_SECRETS_DIR"}:
        yield AdminSettings.load()
    else:
        from rodent_infra.local.stack import Stack

        if as_it_is and not (_folder(data) / "postgres").exists():
            raise RodentError(f"'{_folder(data)}' holds no deployment. Name its folder in --data.")
        with Stack(_folder(data)).database(as_it_is) as settings:
            yield settings


@app.command()
def up(data: Data = None, port: Annotated[int, typer.Option(min=1, max=65535)] = 8000) -> None:
    """Start everything on this computer, without Docker, until Ctrl-C."""
    from rodent_infra.local.launcher import launch

    launch(_folder(data), port)


@app.command()
def serve(service: Service) -> None:
    """Run one service, with its settings from the environment."""
    importlib.import_module(_MODULES[service]).serve()


@app.command()
def migrate(data: Data = None) -> None:
    """Bring the database to this release's schema."""
    from rodent_infra import database

    with _database(data) as settings:
        database.migrate(settings)


@app.command()
def create_user(email: str, data: Data = None) -> None:
    """Make an account if there is none, and print a new API token for it."""
    from rodent_infra.accounts import api_token_for

    with _database(data) as settings:
        token = api_token_for(settings, email)
    print(f"An API token for {email}, shown only now. Password recovery sets a password.\n{token}")


@app.command()
def backup(file: Path, data: Data = None) -> None:
    """Write all the deployment's data to one file, which must be kept secret."""
    from rodent_infra.backups import back_up

    with _database(data, as_it_is=True) as settings:
        back_up(settings, file)
    print(f"Wrote {file}")


@app.command()
def restore(
    file: Path,
    data: Data = None,
    replace: Annotated[bool, typer.Option("--replace", help="Discard what is there now.")] = False,
) -> None:
    """Load a backup, all or nothing."""
    from rodent_infra import backups

    with _database(data) as settings:
        backups.restore(settings, file, replace)
    print(f"Restored {file}")


@app.command()
def init_secrets(folder: Path, postgres: str = "postgres:5432", redis: str = "redis:6379") -> None:
    """Make a deployment's secrets, once, as a folder of files for each service."""
    from rodent_infra.secret_files import write_secret_files

    write_secret_files(folder, postgres, redis)


def main(arguments: list[str] | None = None) -> None:
    def run() -> None:
        with needs("rodent-lab[server]"):
            app(arguments, prog_name="rodent-server")

    run_command(run)
