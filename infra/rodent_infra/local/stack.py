"""The servers and services of a local deployment, and the folder that they live in."""

import functools
import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx
import portalocker
import psycopg

from rodent.errors import RodentError
from rodent.files import file_errors
from rodent_infra.database import migrate
from rodent_infra.local.processes import Process
from rodent_infra.local.programs import is_root, programs_folder
from rodent_infra.secret_files import load_secrets, secrets_by_service, write_private
from rodent_service.settings import AdminSettings

HOST = "127.0.0.1"
_INTERNAL = ("validation", "registry", "live", "weather")
_PORTS = ("postgres", "redis", "smtp", "mail", *_INTERNAL)


class InUse(RodentError):
    """Another command is running this deployment."""


class Stack:
    """`ports.json` in its folder says where each part listens."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().absolute()
        with file_errors("write", self.folder):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            for name in ("logs", "run", "redis", "mail"):
                (self.folder / name).mkdir(0o700, exist_ok=True)
        self.ports: dict[str, int] = {}

    @property
    def keys(self) -> dict[str, str]:
        return load_secrets(self.folder / "secrets.json")

    @property
    def secrets(self) -> dict[str, dict[str, str]]:
        return secrets_by_service(self.keys, self.address("postgres"), self.address("redis"))

    @property
    def admin(self) -> AdminSettings:
        return AdminSettings.model_validate(self.secrets["admin"])

    def address(self, name: str) -> str:
        return f"{HOST}:{self.ports[name]}"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other commands from starting it, and choose its ports: the last ones, where free."""
        path = self.folder / "ports.json"
        self.ports = json.loads(path.read_bytes()) if path.exists() else {}
        with (self.folder / "run" / "lock").open("w") as lock:
            try:
                portalocker.lock(lock, portalocker.LOCK_EX | portalocker.LOCK_NB)
            except portalocker.LockException:
                raise InUse(f"The deployment in '{self.folder}' is running already.") from None
            with ExitStack() as held:
                for name in _PORTS:
                    last = self.ports.get(name, 0)
                    listener = socket.create_server((HOST, last if is_free(last) else 0))
                    self.ports[name] = held.enter_context(listener).getsockname()[1]
            write_private(path, json.dumps(self.ports))
            yield

    @contextmanager
    def database(self, as_it_is: bool = False) -> Iterator[AdminSettings]:
        """Yield its database, started for the occasion if the deployment is not running."""
        with ExitStack() as cleanup:
            try:
                cleanup.enter_context(self.claimed())
            except InUse:
                pass
            else:
                cleanup.callback((postgres := self.postgres()).stop)
                postgres.start()
                postgres.wait_until_ready()
                if not as_it_is:
                    migrate(self.admin)
            yield self.admin

    def postgres(self) -> Process:
        programs, home = programs_folder(), self.folder / "postgres"
        if not home.exists():
            self._create_cluster(programs, home)
        place, options = _as_database_user(home)
        settings = {
            "listen_addresses": HOST,
            "port": self.ports["postgres"],
            "unix_socket_directories": "",
        }
        settings |= {"jit": "off", "max_connections": 100 + 2 * (os.cpu_count() or 1)}
        command = [
            str(programs / "postgres"),
            "-D",
            place,
            *(f"--{k}={v}" for k, v in settings.items()),
        ]
        url = self.secrets["admin"]["admin_database_url"]
        return Process(
            "postgres", self.folder, command, lambda: _accepts(url), options, signal.SIGINT
        )

    def _create_cluster(self, programs: Path, home: Path) -> None:
        """Make it under another name first, so that an interruption leaves no half of one."""
        shutil.rmtree(unfinished := home.with_suffix(".new"), ignore_errors=True)
        unfinished.mkdir(0o700)
        place, options = _as_database_user(unfinished)
        command = [str(programs / "initdb"), "-D", place, "-U", "postgres", "--auth=scram-sha-256"]
        command += ["--pwprompt", "--encoding=UTF8", "--no-locale"]
        # With no terminal, it reads the password, twice, from its input.
        typed = f"{self.keys['postgres']}\n" * 2
        done = subprocess.run(
            command, input=typed, capture_output=True, text=True, start_new_session=True, **options
        )
        if done.returncode:
            raise RodentError(f"PostgreSQL could not make its data in '{home}': {done.stderr}")
        unfinished.rename(home)

    def redis(self) -> Process:
        config = self.folder / "redis" / "redis.conf"
        write_private(config, self.secrets["redis"]["redis.conf"])
        command = [str(programs_folder() / "redis-server"), str(config), "--bind", HOST]
        command += ["--port", str(self.ports["redis"])]
        return Process(
            "redis",
            self.folder,
            command,
            lambda: listens(self.ports["redis"]),
            {"cwd": config.parent},
        )

    def mailpit(self) -> Process:
        """Its page takes a password, since the mail holds links that open accounts."""
        command = [str(programs_folder() / "mailpit"), "--smtp", self.address("smtp")]
        command += [
            "--listen",
            self.address("mail"),
            "--database",
            str(self.folder / "mail" / "mail.db"),
        ]
        command += ["--disable-version-check", "--smtp-disable-rdns"]
        write_private(users := self.folder / "mail" / "users", self.secrets["mailpit"]["users"])
        command += ["--ui-auth-file", str(users)]
        return Process("mailpit", self.folder, command, lambda: listens(self.ports["mail"]))

    def services(self, port: int) -> list[Process]:
        """Settings of the user's own, such as quotas, pass through from the environment."""
        urls = {name: f"http://{self.address(name)}" for name in _INTERNAL}
        addresses: dict[str, dict[str, Any]] = {
            **{name: {"host": HOST, "port": self.ports[name]} for name in _INTERNAL},
            "worker": {"ready_file": self.folder / "run" / "worker.ready"},
            "gateway": {"host": HOST, "port": port, "portal_dir": self.folder / "portal"}
            | {f"{n}_url": url for n, url in urls.items()},
        }
        usual = {
            "RODENT_PUBLIC_URL": f"http://{HOST}:{port}",
            "RODENT_SMTP_URL": f"smtp://{self.address('smtp')}",
        }
        (ready_file := addresses["worker"]["ready_file"]).unlink(missing_ok=True)
        checks: dict[str, Callable[[], bool]] = {"worker": ready_file.exists}
        for name, url in (urls | {"gateway": f"http://{HOST}:{port}"}).items():
            checks[name] = functools.partial(_answers, f"{url}/readyz")
        processes = []
        for name, settings in addresses.items():
            own = {
                f"RODENT_{k.upper()}": str(v) for k, v in (settings | self.secrets[name]).items()
            }
            command = [sys.executable, "-P", "-m", "rodent_infra", "serve", name]
            processes.append(
                Process(
                    name,
                    self.folder,
                    command,
                    checks[name],
                    {"env": usual | dict(os.environ) | own},
                )
            )
        return processes


def _as_database_user(folder: Path) -> tuple[str, dict[str, Any]]:
    """Return how PostgreSQL should name a folder, and how to start it there.

    It refuses to run as root. The user that it runs as instead may not be able to walk down to the
    folder, so it is started inside, and names the folder as its own working directory.
    """
    if not is_root():
        return str(folder), {"cwd": folder}
    user = pwd.getpwnam("nobody")
    if folder.stat().st_uid != user.pw_uid:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    options = {"cwd": folder, "user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return "/proc/self/cwd", options


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _accepts(url: str) -> bool:
    try:
        psycopg.connect(url, connect_timeout=2).close()
    except psycopg.OperationalError:
        return False
    return True


def _answers(url: str) -> bool:
    try:  # it is plain HTTP, so no certificates need loading
        return httpx.get(url, trust_env=False, verify=False).is_success
    except httpx.HTTPError:
        return False
