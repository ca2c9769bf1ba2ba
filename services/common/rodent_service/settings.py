"""Each service's settings: RODENT_* variables, or files named like them in RODENT_SECRETS_DIR.

No secret has a default.
"""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from rodent.errors import RodentError

Secret = Annotated[SecretStr, Field(min_length=16)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="RODENT_", env_ignore_empty=True, use_attribute_docstrings=True
    )

    @classmethod
    def load(cls) -> Self:
        try:
            return cls(_secrets_dir=os.environ.get("RODENT_SECRETS_DIR"))
        except ValidationError as error:
            faults = (f"RODENT_{str(f['loc'][0]).upper()}: {f['msg']}" for f in error.errors())
            raise RodentError(f"Mend these settings. {'. '.join(faults)}.") from None


class AdminSettings(Settings):
    admin_database_url: Secret
    """PostgreSQL, as a superuser."""
    app_password: Secret
    """Of the gateway's database role."""
    worker_password: Secret
    """Of the workers' database role."""
    totp_key: Secret
    """The gateway's."""


class WebSettings(Settings):
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = 8000
    """The port to listen on."""
    internal_key: Secret
    """Shows the internal services that a call came through the gateway."""


class QueueSettings(Settings):
    database_url: Secret
    """PostgreSQL, as the service's own role."""
    broker_url: Secret
    """Redis."""


class WorkerSettings(QueueSettings):
    concurrency: PositiveInt | None = None
    """Jobs at a time; one for each core by default."""
    ready_file: Path | None = None
    """Touched every few seconds while the worker can reach the database."""


class GatewaySettings(WebSettings, QueueSettings):
    validation_url: str
    """The validation service."""
    public_url: str
    """Where users reach the gateway. With https, cookies are marked Secure."""
    smtp_url: SecretStr
    """smtp://, smtp+starttls:// or smtps://, then [user:password@]host:port."""
    mail_from: str = "Rodent Lab <no-reply@rodent-lab.localhost>"
    """The sender of its mail."""
    totp_key: Secret
    """Encrypts authenticators' secrets in the database."""
    metrics_token: Secret
    """The bearer token for /metrics."""
    database_connections: PositiveInt = 16
    """The most that one gateway opens."""
    quota_projects: PositiveInt = 100
    """Projects that one user has started."""
    quota_members: PositiveInt = 200
    """Members of a project."""
    quota_experiments: PositiveInt = 1_000
    """Experiments in a project."""
    quota_active_batches: PositiveInt = 20
    """A project's unfinished batches."""
    quota_active_runs: PositiveInt = 200
    """A project's unfinished single runs."""
    quota_storage_bytes: PositiveInt = 20_000_000_000
    """A project's versions, results and recordings."""
