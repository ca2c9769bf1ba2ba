"""Each service's settings: RODENT_* variables, or files named like them in RODENT_SECRETS_DIR.

No secret has a default.
"""

import os
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from rodent.errors import RodentError

Secret = Annotated[SecretStr, Field(min_length=16)]


def _shaped(pattern: str, shape: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        if not re.fullmatch(pattern, value if isinstance(value, str) else value.get_secret_value()):
            raise ValueError(f"it must be {shape}")
        return value

    return AfterValidator(check)


WebAddress = Annotated[str, _shaped(r"https?://\S+", "an address like https://lab.example")]
FernetKey = Annotated[SecretStr, _shaped(r"[\w-]{43}=", "32 bytes in URL-safe base64")]
# A misspelt scheme would otherwise send the password unencrypted.
SmtpUrl = Annotated[
    SecretStr,
    _shaped(
        r"smtp(s|\+starttls)?://([^@/?#]+@)?[^@/?#]+:\d{1,5}/?",
        "smtp://, smtp+starttls:// or smtps://, then [user:password@]host:port",
    ),
]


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
    """The password to give the gateway's database role."""
    worker_password: Secret
    """The password to give the workers' database role."""
    totp_key: FernetKey
    """The same as the gateway's, so that a backup restores under other secrets."""


class WebSettings(Settings):
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = 8000
    """The port to listen on."""
    internal_key: Secret
    """Shows the internal services that a call came through the gateway."""


class DatabaseSettings(Settings):
    database_url: Secret
    """PostgreSQL, as the service's own role."""


class QueueSettings(DatabaseSettings):
    broker_url: Secret
    """Redis."""


class WorkerSettings(QueueSettings):
    concurrency: PositiveInt | None = None
    """Jobs at a time; one for each core by default."""
    ready_file: Path | None = None
    """Touched every few seconds while the worker can reach the database."""


class ProjectSettings(WebSettings, DatabaseSettings):
    database_connections: PositiveInt = 16
    """The most that one service opens."""
    quota_projects: PositiveInt = 100
    """Projects that one user has started."""
    quota_members: PositiveInt = 200
    """Members of a project."""
    quota_experiments: PositiveInt = 1_000
    """Experiments in a project."""
    quota_active_batches: PositiveInt = 20
    """A project's unfinished batches, studies and fits."""
    quota_active_runs: PositiveInt = 200
    """A project's unfinished single runs."""
    quota_storage_bytes: PositiveInt = 20_000_000_000
    """A project's versions, results, recordings and models."""
    quota_model_versions: PositiveInt = 2_000
    """Versions of all a project's models."""
    quota_active_live_runs: PositiveInt = 100
    """A project's live runs that have not been ended or forgotten."""


class WeatherSettings(WebSettings):
    geocoding_url: str = "https://geocoding-api.open-meteo.com/v1/search"
    """Open-Meteo's search for places."""
    forecast_url: str = "https://api.open-meteo.com/v1/forecast"
    """Its forecast."""
    archive_url: str = "https://archive-api.open-meteo.com/v1/archive"
    """Its archive."""
    weather_api_key: SecretStr | None = None
    """For its paid hosts, whose names begin with `customer-`."""
    weather_timeout_s: PositiveFloat = 10
    """How long to wait for it."""
    weather_rest_s: PositiveFloat = 60
    """How long to leave it alone once it has answered 429."""


class GatewaySettings(ProjectSettings, QueueSettings):
    registry_url: str
    """The model registry."""
    live_url: str
    """The live service."""
    weather_url: str
    """The weather service."""
    validation_url: WebAddress
    """The validation service."""
    public_url: WebAddress
    """Where users reach the gateway. With https, cookies are marked Secure."""
    portal_dir: Path | None = None
    """The built portal. Without it only the API is served, and emailed links lead nowhere."""
    smtp_url: SmtpUrl
    """smtp://, smtp+starttls:// or smtps://, then [user:password@]host:port."""
    mail_from: str = "Rodent Lab <no-reply@rodent-lab.localhost>"
    """The sender of its mail."""
    totp_key: FernetKey
    """Encrypts authenticators' secrets in the database."""
    metrics_token: Secret
    """The bearer token for /metrics."""
