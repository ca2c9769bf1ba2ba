"""A deployment's secrets. They are made at its first start, and each service gets only its own."""

import base64
import json
import secrets
from pathlib import Path

from rodent.files import file_errors, replacing

_NAMES = ("postgres", "app", "worker", "redis", "internal", "metrics", "mail")
_DURABLE_REDIS = "appendonly yes\nmaxmemory-policy noeviction\n"


def load_secrets(path: Path) -> dict[str, str]:
    """Return the secrets in a file, having made those that it lacks."""
    with file_errors("read", path):
        kept: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
    made = {name: secrets.token_hex(32) for name in _NAMES}
    made["totp"] = base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()
    if made.keys() - kept.keys():
        write_private(path, json.dumps(made | kept))
    return made | kept


def write_private(path: Path, text: str, mode: int = 0o600) -> None:
    with replacing(path) as scratch:
        scratch.touch(mode)
        scratch.write_text(text)


def secrets_by_service(
    keys: dict[str, str], postgres: str, redis: str
) -> dict[str, dict[str, str]]:
    """Return each service's secret settings, given the servers' host:port."""

    def database_url(role: str, key: str) -> str:
        return f"postgresql://{role}:{keys[key]}@{postgres}/postgres"

    internal = {"internal_key": keys["internal"]}
    broker_url = f"redis://:{keys['redis']}@{redis}/0"
    return {
        "postgres": {"password": keys["postgres"]},
        "redis": {"redis.conf": f"requirepass {keys['redis']}\n{_DURABLE_REDIS}"},
        "mailpit": {"users": f"mail:{keys['mail']}"},
        "admin": {
            "admin_database_url": database_url("postgres", "postgres"),
            "app_password": keys["app"],
            "worker_password": keys["worker"],
            "totp_key": keys["totp"],
        },
        "gateway": {
            "database_url": database_url("rodent_app", "app"),
            "broker_url": broker_url,
            "internal_key": keys["internal"],
            "metrics_token": keys["metrics"],
            "totp_key": keys["totp"],
        },
        "validation": internal,
        "weather": internal,
        "registry": internal | {"database_url": database_url("rodent_app", "app")},
        "live": internal | {"database_url": database_url("rodent_app", "app")},
        "worker": {
            "database_url": database_url("rodent_worker", "worker"),
            "broker_url": broker_url,
        },
    }


def write_secret_files(folder: Path, postgres: str, redis: str) -> None:
    """Write a folder for each service, with a file for each of its secrets."""
    with file_errors("write", folder):
        (folder / "admin").mkdir(parents=True, exist_ok=True)
        keys = load_secrets(folder / "admin" / "all.json")
        for service, values in secrets_by_service(keys, postgres, redis).items():
            (folder / service).mkdir(exist_ok=True)
            for name, value in values.items():
                # The servers run as users of their own; what keeps others out is the volume.
                shared = service in ("postgres", "redis", "mailpit")
                file_name = name if shared else f"rodent_{name}"
                write_private(folder / service / file_name, value, 0o644 if shared else 0o600)
