"""`rodent-server up`, as an operator meets it."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from tests.support.deployment import HOST, Deployment, eventually


def up(folder, port):
    command = [sys.executable, "-m", "rodent_infra", "up", "--data", folder, "--port", str(port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.returncode, " ".join(done.stderr.split())


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("launcher")) as running:
        yield running


def test_the_first_start_shows_an_example_batch_and_a_link_that_works_once(lab):
    assert "200 simulated runs" in lab.printed
    assert re.search(r"distance_cm\D+[\d,]+\.\d", lab.printed)
    link, browser = re.search(r"http\S+token=\S+", lab.printed)[0], lab.http()
    assert browser.get(link).status_code == 303
    assert [found["name"] for found in browser.get("/projects").json()["items"]] == [
        "Example project"
    ]
    assert (second := lab.http()).get(link).is_client_error
    assert second.get("/me").status_code == 401


def test_it_listens_on_loopback_only_and_keeps_its_secrets_private(lab):
    listening = {
        connection.laddr.ip
        for name in (path.stem for path in (lab.stack.folder / "run").glob("*.pid"))
        if name != "postgres"  # under root it is another user's, and closed to inspection
        for connection in psutil.Process(lab.pid(name)).net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    with lab.sql() as database:
        listening |= set(database.execute("show listen_addresses").fetchone().values())
    assert listening == {HOST}
    assert lab.http().get(f"http://{lab.stack.address('mail')}/api/v1/messages").status_code == 401
    assert (lab.stack.folder / "secrets.json").stat().st_mode & 0o077 == 0
    logs = "".join(path.read_text() for path in (lab.stack.folder / "logs").iterdir())
    assert not [name for name, secret in lab.stack.keys.items() if secret in logs]


def test_a_second_start_is_refused_and_harms_nothing(lab):
    status, said = up(lab.stack.folder, lab.port)
    assert status == 1
    assert "is running already" in said
    assert lab.login().projects() == []


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server((HOST, 0)) as busy:
        port = busy.getsockname()[1]
        status, said = up(tmp_path, port)
    assert status == 1
    assert f"Port {port} is in use. Choose another with --port." in said


def test_a_dead_process_is_started_again(lab):
    os.kill(old := lab.pid("validation"), signal.SIGKILL)
    eventually(lambda: lab.pid("validation") != old)
    http = lab.http(lab.new_user()[1])
    eventually(lambda: http.get("/templates").is_success)
    assert "validation stopped, and is starting again" in lab.printed


def test_create_user_refuses_what_is_no_address(lab, server):
    refused = server("create-user", "nobody", "--data", lab.stack.folder)
    assert (refused.status, refused.out) == (1, "")
    assert "not an email address" in refused.err


def test_stopping_leaves_nothing_behind_and_the_data_survives(tmp_path, server):
    def token_for(email):
        return server("create-user", email, "--data", tmp_path / "data").out.splitlines()[-1]

    before_any_start = token_for("early@lab.example")
    with Deployment(tmp_path) as first:
        assert "An example batch" in first.printed
        project = first.login(before_any_start).create_project("Kept", template="open_field")
        table = project.experiments()[0].submit_batch([1, 2], 100).wait(60).to_dataframe()
        while_up, started = token_for("early@lab.example"), first.processes()
    assert first.launcher.returncode == 0
    assert len(started) > 6
    eventually(lambda: all(map(is_gone, started)), 5)

    while_down = token_for("late@lab.example")
    with Deployment(tmp_path) as second:
        assert "An example batch" not in second.printed
        assert second.login(while_down).user["email"] == "late@lab.example"
        (batch,) = second.login(while_up).project("Kept").batches()
        assert batch.wait(5).to_dataframe().equals(table)
        if sys.platform == "linux":  # no other system tells a process that its parent has died
            started = second.processes()
            second.launcher.kill()
            eventually(lambda: all(map(is_gone, started)))
