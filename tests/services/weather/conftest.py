import pytest


@pytest.fixture
def meteo(meteo_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield meteo_server
    meteo_server.reset()
