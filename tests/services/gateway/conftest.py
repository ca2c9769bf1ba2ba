import copy
import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from rodent_gateway.app import create_app
from rodent_service.settings import GatewaySettings
from tests.support.deployment import HOST
from tests.support.team import team

__all__ = ["team"]


@pytest.fixture
def closed_port():
    """Held, so that nothing else answers there, but not listened on."""
    with socket.socket() as held:
        held.bind((HOST, 0))
        yield held.getsockname()[1]


@pytest.fixture
def second_gateway(deployment):
    """Starts another gateway of the deployment, with other settings."""

    def start(**changes):
        listener = cleanup.enter_context(socket.create_server((HOST, 0)))
        seen, stack = copy.copy(deployment), deployment.stack
        seen.url = f"http://{HOST}:{listener.getsockname()[1]}"
        settings = stack.secrets["gateway"] | {
            "public_url": seen.url,
            "smtp_url": f"smtp://{stack.address('smtp')}",
        }
        for service in ("validation", "registry", "live", "weather"):
            settings[f"{service}_url"] = f"http://{stack.address(service)}"
        app = create_app(GatewaySettings(**settings | changes))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        cleanup.callback(thread.join)
        cleanup.callback(setattr, server, "should_exit", True)
        return seen

    with ExitStack() as cleanup:
        yield start
