"""Messages as any program may send them."""

import json
import random

import pytest
from websockets.exceptions import ConnectionClosed

from rodent.client.connection import ServiceError
from rodent.schemas.live import MESSAGE_BYTES, TAKEN_OVER


@pytest.fixture
def started(wire, client, hosted):
    opened = wire(client)
    opened.live_id = opened.ask(type="start", experiment_id=hosted.id, paused=True)["live_id"]
    return opened


def test_a_repeated_id_is_carried_out_once(wire, client, project, hosted):
    first, second = wire(client), wire(client)
    start = {"type": "start", "experiment_id": hosted.id, "paused": True, "id": "start"}
    live_id = first.ask(**start)["live_id"]
    assert first.ask(**start)["live_id"] == live_id
    assert [first.ask(type="step", count=5, id="a")["step"] for _ in range(2)] == [5, 5]
    saved = first.ask(type="save", id="b")["saved_run_id"]
    second.ask(type="attach", live_id=live_id)
    assert second.ask(type="save", id="b")["saved_run_id"] == saved
    assert (len(project.runs()), len(project.live_runs())) == (1, 1)


def test_a_frame_from_the_start_says_what_is_run(wire, client, hosted):
    opened = wire(client)
    first = opened.ask(type="start", experiment_id=hosted.id, seed=2**63 - 1, paused=True)
    document = client.connection.call("GET", f"/experiments/{hosted.id}")["document"]
    document["simulation"]["seed"] = 2**63 - 1
    subject = {"experiment_id": hosted.id, "version": 1, "document": document}
    assert first["subject"] == subject
    assert opened.ask(type="step")["subject"] is None
    assert opened.ask(type="reset")["subject"] == subject
    assert wire(client).ask(type="attach", live_id=first["live_id"])["subject"] == subject


CLOSE = {"type": "change", "change": {"doors": {"gate": False}}}


@pytest.mark.parametrize(
    ("since", "by_another", "is_kept"),
    [
        ([], False, False),
        ([], True, True),
        ([{"type": "step"}], False, True),
        ([CLOSE], False, True),
        ([{"type": "reset"}, {"type": "step", "count": 5}], False, True),
    ],
)
def test_a_replaced_run_ends_only_if_nothing_is_lost(
    wire, client, join, project, started, since, by_another, is_kept
):
    for command in ({"type": "step", "count": 2}, CLOSE, {"type": "step", "count": 3}):
        started.ask(**command)
    saved = started.ask(type="save")["saved_run_id"]
    for command in since:
        started.ask(**command)
    asked = {"type": "continue", "run_id": saved, "step": 1, "replaces": started.live_id}
    assert wire(join() if by_another else client).ask(**asked)["step"] == 1
    assert (started.live_id in [one["id"] for one in project.live_runs()]) == is_kept


def test_attaching_takes_the_run_over(project, hosted, started):
    started.ask(type="step", count=9)
    with project.live_run(started.live_id) as second:
        with pytest.raises(ConnectionClosed) as closed:
            started.ask(type="step")
        assert (closed.value.rcvd.code, second.step().step) == (TAKEN_OVER, 10)
        with project.live_run(second.id), pytest.raises(ServiceError) as refused:
            second.step()
    assert refused.value.code == "taken-over"


def test_a_run_must_be_open_and_a_refused_opening_keeps_it(wire, client, started):
    assert wire(client).ask(type="pause")["code"] == "no-live-run"
    assert started.ask(type="start", experiment_id=started.live_id)["code"] == "not-found"
    assert started.ask(type="step")["step"] == 1
    started.ask(type="end")
    assert started.ask(type="step")["code"] == "no-live-run"


@pytest.mark.parametrize("kind", ["pause", "teleport"])
def test_an_unknown_version_is_named(started, kind):
    assert "version 2 is not known" in started.ask(type=kind, schema_version=2)["detail"]


def test_an_oversized_message_closes_the_connection(started):
    started.socket.send(" " * (MESSAGE_BYTES + 1))
    with pytest.raises(ConnectionClosed) as closed:
        started.read()
    assert closed.value.rcvd.code == 1009


def test_malformed_messages_are_refused_and_change_nothing(started, hosted, project):
    texts = ["", "null", "[]", "{", "[" * 30_000, b"\xff\x00", '{"type": "\\ud800"}', "9" * 9000]
    texts += ['{"type": "pause", "\\u0000": 1}', '{"type": "pause", "id": "\\u0000"}']
    odd = [float("nan"), float("inf"), -1, 1e300, 10**30, [], [[]], {"a": {}}, "\0", "é" * 500]
    shapes = [
        lambda v: {"type": v},
        lambda v: {"type": "step", "count": v},
        lambda v: {"type": "speed", "speed": v},
        lambda v: {"type": "overlay", "stimulus": v},
        lambda v: {"type": "attach", "live_id": v},
        lambda v: {"type": "continue", "run_id": hosted.id, "step": v},
        lambda v: {"type": "start", "experiment_id": hosted.id, "seed": v},
        lambda v: {"type": "start", "experiment_id": hosted.id, "steps": v},
        lambda v: {"type": "change", "change": v},
        lambda v: {"type": "change", "change": {"doors": {"gate": v}}},
        lambda v: {"type": "change", "change": {"stimuli": {"lamp": {"position": [v, 1]}}}},
        lambda v: {"type": "change", "change": {"controller": {"profile": v}}},
        lambda v: {
            "type": "change",
            "change": {"controller": {"model": {"name": v, "version": 1}}},
        },
        lambda v: {
            "type": "change",
            "change": {"controller": {"model": {"name": "a", "version": v}}},
        },
    ]
    texts += [json.dumps(shape(value)) for shape in shapes for value in odd]
    texts += [random.Random(seed).randbytes(40) for seed in range(50)]
    for text in texts:
        started.socket.send(text)
        notice = started.read()
        assert notice["type"] == "error", text
        assert 0 < len(notice["detail"]) < 1000, text
    started.ask(type="step", count=20)
    assert project.run(started.ask(type="save")["saved_run_id"]).digest() == hosted.run(20).digest()
