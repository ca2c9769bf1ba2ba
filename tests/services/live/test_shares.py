"""Nobody crowds the others out."""

import pytest
from websockets.exceptions import ConnectionClosed

from rodent_service.quotas import RECORDING_BYTES, recording_bytes
from rodent_simulation.live.shares import MOST_A_USER


def test_one_users_connections_leave_room_for_others(client, hosted, join, wire):
    for _ in range(MOST_A_USER):
        assert wire(client).ask(type="pause")["code"] == "no-live-run"
    with pytest.raises(ConnectionClosed, match="64 live connections"):
        wire(client).read()
    assert wire(join()).ask(type="start", experiment_id=hosted.id)["type"] == "frame"


def test_one_users_open_recordings_are_bounded(client, hosted, join, wire):
    steps = int(0.9 * RECORDING_BYTES / recording_bytes(hosted.to_dict(), 1))
    start = {"type": "start", "experiment_id": hosted.id, "steps": steps, "paused": True}
    wires = [wire(client) for _ in range(7)]  # six of 180 MB pass 1 GB
    assert [each.ask(**start).get("code") for each in wires] == [None] * 6 + ["too-many-jobs"]
    assert wire(join()).ask(**start)["type"] == "frame"
    wires[0].ask(type="end")
    assert wires[6].ask(**start)["type"] == "frame"
