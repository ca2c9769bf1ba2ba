"""Holds the Compose file and the image against what the services need, without a Docker engine."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from pydantic import SecretStr

import rodent
from infra.generate_docs import SETTINGS
from rodent_infra.cli import Service
from rodent_infra.secret_files import load_secrets, write_secret_files

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SERVICES, DOCKERFILE = COMPOSE["services"], (ROOT / "infra" / "Dockerfile").read_text()
ONE_SHOT = ("secrets", "admin")
SERVER_PORTS = {"postgres": 5432, "redis": 6379, "mailpit": 1025}


def mounts(name):
    return dict(volume.split(":", 1) for volume in SERVICES[name].get("volumes", ()))


@pytest.fixture
def secrets(tmp_path, server):
    assert SERVICES["secrets"]["command"] == ["init-secrets", "/secrets"]
    assert server("init-secrets", tmp_path).status == 0
    return tmp_path


@pytest.fixture
def load(secrets, monkeypatch):
    """Loads a service's settings as its container would."""

    def settings_of(name, **changed):
        given = SERVICES[name]["environment"] | changed
        environment = {key: re.sub(r"\$\{\w+:-(.*)}", r"\1", text) for key, text in given.items()}
        assert mounts(name)[f"{name}-secrets"] == f"{environment['RODENT_SECRETS_DIR']}:ro"
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", environment | {"RODENT_SECRETS_DIR": str(secrets / name)})
            return SETTINGS[name].load()

    return settings_of


def test_every_service_is_deployed():
    assert set(SETTINGS) == {*Service, "admin"}
    for name in Service:
        assert SERVICES[name]["command"] == ["serve", name]


@pytest.mark.parametrize("name", SETTINGS)
def test_a_services_settings_load_and_lead_to_other_containers(name, load, secrets):
    settings = dict(load(name))
    given = {*SERVICES[name]["environment"], *(f.name for f in secrets.glob(f"{name}/rodent_*"))}
    assert {key.lower().removeprefix("rodent_") for key in given} <= {*settings, "secrets_dir"}
    if "port" in settings:
        assert settings["host"] == "0.0.0.0"
        assert f":{settings['port']}/readyz" in SERVICES[name]["healthcheck"]["test"][-1]
    if "database_url" in settings:
        assert SERVICES[name]["depends_on"]["admin"]["condition"].endswith("successfully")
    for key, value in settings.items():
        url = urlsplit(value.get_secret_value() if isinstance(value, SecretStr) else str(value))
        if key.endswith("_url") and key != "public_url" and url.scheme != "https":
            assert url.port == (SERVER_PORTS.get(url.hostname) or load(url.hostname).port)


@pytest.mark.parametrize("name", SERVICES)
def test_a_container_is_confined(name):
    service = SERVICES[name]
    assert ("ports" in service) == (name == "gateway")
    assert ("healthcheck" in service) == (name not in ONE_SHOT)
    assert "container_name" not in service  # it would prevent --scale
    user = re.findall(r"^USER (\S+)", DOCKERFILE, re.M)[-1] if "build" in service else None
    assert service.get("user", user) not in (None, "0", "root")
    assert mounts(name).keys() <= COMPOSE["volumes"].keys()
    if name != "secrets":
        assert {volume for volume in mounts(name) if "secrets" in volume} <= {f"{name}-secrets"}


def test_each_folder_of_secrets_is_a_volume_that_the_image_can_write(secrets):
    wanted = {f"{path.name}-secrets": f"/secrets/{path.name}" for path in secrets.iterdir()}
    assert mounts("secrets") == wanted
    assert set(wanted.values()) <= set(DOCKERFILE.split())
    for name in SERVER_PORTS:
        (file,) = (secrets / name).iterdir()
        assert f"/etc/rodent/{file.name}" in str(SERVICES[name])
    assert "appendonly yes" in (secrets / "redis" / "redis.conf").read_text()


def test_secrets_are_made_once_and_go_only_where_they_are_needed(secrets, tmp_path_factory):
    keys = load_secrets(secrets / "admin" / "all.json")
    write_secret_files(secrets, "postgres:5432", "redis:6379")
    assert load_secrets(secrets / "admin" / "all.json") == keys
    others = load_secrets(tmp_path_factory.mktemp("other") / "all.json")
    assert not set(others.values()) & set(keys.values())

    def holders(key):
        return {file.parent.name for file in secrets.glob("*/*") if keys[key] in file.read_text()}

    assert holders("postgres") == {"admin", "postgres"}
    assert holders("totp") == {"admin", "gateway"}
    assert "worker" not in holders("app") | holders("internal")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("RODENT_SMTP_URL", "smtp+tls://user:hush@mail.example:587"),
        ("RODENT_PUBLIC_URL", "lab.example"),
        ("RODENT_TOTP_KEY", "hush" * 8),
        ("RODENT_QUOTA_MEMBERS", "0"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(load, variable, value):
    with pytest.raises(rodent.RodentError, match=variable) as refused:
        load("gateway", **{variable: value})
    assert "hush" not in str(refused.value)


def test_the_image_installs_the_tested_releases():
    image, tested = (
        set(re.findall(r"^\S+", (ROOT / "infra" / name).read_text(), re.M))
        for name in ("requirements.txt", "requirements-dev.txt")
    )
    assert image < tested
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", pin) for pin in tested)
