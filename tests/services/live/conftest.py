import json
from contextlib import ExitStack

import numpy as np
import pytest
from websockets.sync.client import connect


@pytest.fixture
def client(deployment):
    return deployment.login()


@pytest.fixture
def project(client):
    return client.create_project("Live")


@pytest.fixture
def hosted(project, two_rooms):
    return project.create_experiment("Two rooms", document=two_rooms)


@pytest.fixture
def layers():
    random = np.random.default_rng(0)
    sizes = (31, 64), (64, 2)
    return [(random.normal(0, 0.3, size), random.normal(0.3, 0.3, size[1])) for size in sizes]


@pytest.fixture
def model(project, layers):
    return project.save_model("Walker", layers, episode_length=400, dt=0.1)


@pytest.fixture
def join(deployment, project):
    """Adds a member, and returns their client."""

    def add(role="researcher", scopes=None):
        member = deployment.login()
        project.add_member(member.user["email"], role, scopes)
        return member

    return add


class Wire:
    """The protocol with no client in between."""

    def __init__(self, socket):
        self.socket = socket

    def read(self):
        return json.loads(self.socket.recv(60))

    def ask(self, **command):
        command.setdefault("id", f"c{np.random.default_rng().integers(2**62)}")
        self.socket.send(json.dumps(command))
        while (notice := self.read()).get("reply_to") != command["id"]:
            pass
        return notice

    def read_to_the_end(self):
        while True:
            self.read()


@pytest.fixture
def wire(deployment):
    """Opens a WebSocket as a client, or with some headers."""
    address = f"ws{deployment.url.removeprefix('http')}/api/v1/live"
    with ExitStack() as opened:

        def open_wire(client=None, **headers):
            if client:
                headers["Authorization"] = client.connection.http.headers["Authorization"]
            options = {"proxy": None, "max_size": None, "close_timeout": 1}
            return Wire(
                opened.enter_context(connect(address, additional_headers=headers, **options))
            )

        yield open_wire
