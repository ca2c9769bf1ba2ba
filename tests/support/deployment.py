"""A real deployment for tests and benchmarks: `rodent-server up`, on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import httpx
import psutil
import psycopg
from psycopg.rows import dict_row

import rodent
from rodent_infra.accounts import api_token_for
from rodent_infra.local.stack import HOST, Stack
from tests.support.preparing import untraced


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def eventually(find, seconds=60):
    """Return the first true value that `find` gives."""
    give_up_at = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < give_up_at, "It never happened."
        time.sleep(0.05)
    return found


class Deployment:
    """Settings are RODENT_* variables, as in `Deployment(folder, quota_members=3)`."""

    def __init__(self, folder, python=sys.executable, counts_for_coverage=False, **settings):
        self.folder, self.port = Path(folder), free_port()
        self.url, self.stack = f"http://{HOST}:{self.port}", Stack(self.folder / "data")
        # Nothing listens on this port, so no test reaches the real weather service by mistake.
        nowhere = f"http://{HOST}:{free_port()}/"
        settings = (
            dict.fromkeys(("geocoding_url", "forecast_url", "archive_url"), nowhere) | settings
        )
        inherited = os.environ if counts_for_coverage else untraced()
        self.environment = inherited | {f"RODENT_{k.upper()}": str(v) for k, v in settings.items()}
        self.environment["no_proxy"] = HOST
        self._clients, self._python = [], python

    def __enter__(self):
        command = [self._python, "-m", "rodent_infra", "up", "--data", self.stack.folder]
        with (self.folder / "up.log").open("w") as log:
            self.launcher = subprocess.Popen(
                [*command, "--port", str(self.port)], stdout=log, stderr=log, env=self.environment
            )
        try:
            eventually(lambda: "Mail it sends" in self.printed or self.launcher.poll(), 300)
            assert self.launcher.poll() is None, self.printed
        except BaseException:
            self.__exit__()
            raise
        self.stack.ports = json.loads((self.stack.folder / "ports.json").read_text())
        return self

    def __exit__(self, *raised):
        for client in self._clients:
            client.close()
        self.launcher.send_signal(signal.SIGINT)
        self.launcher.wait(90)

    @property
    def printed(self):
        return (self.folder / "up.log").read_text()

    def pid(self, name):
        return int((self.stack.folder / "run" / f"{name}.pid").read_text())

    def processes(self):
        """Return all that the launcher has started, and their children."""
        return psutil.Process(self.launcher.pid).children(recursive=True)

    def log(self, name):
        return (self.stack.folder / "logs" / f"{name}.log").read_text()

    def new_user(self, email=None):
        """Return an address and an API token."""
        email = email or f"{uuid.uuid4().hex[:12]}@lab.example"
        return email, api_token_for(self.stack.admin, email)

    def http(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        options = {"headers": headers, "timeout": 60, "trust_env": False, "verify": False}
        self._clients.append(httpx.Client(base_url=f"{self.url}/api/v1", **options))
        return self._clients[-1]

    def login(self, token=None):
        client = rodent.login(self.url, token=token or self.new_user()[1])
        self._clients.append(client.connection.http)
        return client

    def sql(self, service="admin"):
        """Connect as "admin", or as the role of "gateway" or "worker"."""
        secrets = self.stack.secrets[service]
        url = secrets.get("database_url") or secrets["admin_database_url"]
        return psycopg.connect(url, autocommit=True, row_factory=dict_row)

    def mail_to(self, email):
        """Return the texts of the mail that an address has had, newest first."""
        place = {"base_url": f"http://{self.stack.address('mail')}/api/v1", "trust_env": False}
        with httpx.Client(auth=("mail", self.stack.keys["mail"]), verify=False, **place) as mailpit:
            found = mailpit.get("/search", params={"query": f'to:"{email}"'}).json()["messages"]
            return [mailpit.get(f"/message/{mail['ID']}").json()["Text"] for mail in found]

    def mailed_token(self, email, purpose):
        """Wait for a "confirm" or "reset" link, and return its token."""
        pattern = rf"#{purpose}=(\S+)"
        return eventually(lambda: re.search(pattern, "\n".join(self.mail_to(email))))[1]
