import json
import threading
from pathlib import Path
from typing import NamedTuple

import pytest

import rodent
from rodent.cli import main
from tests.support.open_meteo import OpenMeteo
from tests.support.preparing import prepare

CASES = Path(__file__).parent / "cases"


def pytest_sessionstart(session):
    """Do what takes long once, before the workers start and would each do so."""
    if getattr(session.config.option, "numprocesses", 0) and not hasattr(
        session.config, "workerinput"
    ):
        prepare()


@pytest.fixture
def two_rooms():
    """The example document, as a dict of the test's own."""
    return json.loads((CASES / "two_rooms.json").read_text())


@pytest.fixture
def exp(two_rooms):
    return rodent.experiment(two_rooms)


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `rodent` with some arguments, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Finished(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def meteo_server():
    with OpenMeteo() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def deployment(tmp_path_factory, meteo_server):
    """One running deployment, shared by the tests that leave its processes alone."""
    from tests.support.deployment import Deployment

    folder = tmp_path_factory.mktemp("deployment")
    with Deployment(folder, counts_for_coverage=True, **meteo_server.settings) as running:
        yield running
