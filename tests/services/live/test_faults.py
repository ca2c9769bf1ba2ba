"""Services that die, models that fail and viewers that stall, on a deployment of their own."""

import json
import os
import signal
import time

import numpy as np
import psutil
import pytest
from onnx import TensorProto, helper, numpy_helper

from rodent.client.connection import ServiceError
from tests.support.deployment import Deployment, eventually


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("live")) as running:
        yield running


def test_a_slow_viewer_holds_up_only_their_own_run(deployment, wire, client, project, hosted):
    def memory():
        return sum(psutil.Process(deployment.pid(n)).memory_info().rss for n in ("gateway", "live"))

    def stalled():
        before = project.live_runs()[0]["step"]
        time.sleep(1)
        return project.live_runs()[0]["step"] == before and before

    viewer = wire(client)
    viewer.ask(type="start", experiment_id=hosted.id, paused=True)
    viewer.ask(type="step", count=600)
    viewer.ask(type="overlay", stimulus="odour")
    before = memory()
    for _ in range(2000):  # each is answered with a field of about 27 kB
        viewer.socket.send(json.dumps({"type": "step"}))
    assert eventually(stalled) < 2600
    assert memory() - before < 25e6
    with hosted.live() as other:
        assert other.step(10).step == 10
    assert sum(viewer.read()["type"] == "frame" for _ in range(100)) == 50


def test_a_model_that_returns_nan_pauses_only_its_run(project, hosted, tmp_path):
    # It fails at one step alone, which the model check does not try.
    def node(kind, inputs, output, **options):
        return helper.make_node(kind, inputs, [output], **options)

    constants = {"p": np.array([30, 30])}
    constants |= {"at": np.float32(41 / 400), "near": np.float32(1e-6)}
    constants |= {"nan": np.float32("nan"), "half": np.float32(0.5)}
    graph = helper.make_graph(
        [
            node("Gather", ["observation", "p"], "progress", axis=1),
            node("Sub", ["progress", "at"], "gap"),
            node("Abs", ["gap"], "distance"),
            node("Less", ["distance", "near"], "now"),
            node("Where", ["now", "nan", "half"], "action"),
        ],
        "late_nan",
        [helper.make_tensor_value_info("observation", TensorProto.FLOAT, ["n", 31])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, ["n", 2])],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    made = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    (path := tmp_path / "late_nan.onnx").write_bytes(made.SerializeToString())
    model = project.save_model("Late", path, episode_length=400)
    with hosted.live() as live, hosted.live(paused=False) as other:
        live.change(model=model)
        live.set_speed(100)
        live.resume()
        with pytest.raises(ServiceError, match="step 42 is NaN"):
            list(live.frames())
        assert (live.state.step, live.state.running) == (41, False)
        with pytest.raises(ServiceError, match="step 42 is NaN") as failed:
            live.step(5)
        assert failed.value.code == "run-failed"
        assert live.save().digest() == hosted.run(41, model=model).digest()
        live.change(controller={"profile": "balanced"})
        assert live.step(9).step == 50
        assert other.set_speed(2).running


def test_a_model_that_dies_pauses_its_run_which_can_go_on(deployment, hosted, model):
    service = psutil.Process(deployment.pid("live"))
    earlier = set(service.children())
    with hosted.live() as live:
        live.change(model=model)
        live.step(20)
        (process,) = set(service.children()) - earlier
        process.kill()
        with pytest.raises(ServiceError, match="The model stopped"):
            live.step(30)
        live.step(50 - live.state.step)
        assert live.save().digest() == hosted.run(50, model=model).digest()


def test_runs_carry_on_after_services_are_killed(deployment, project, hosted, model):
    changes = {20: {"doors": {"gate": False}}}
    with hosted.live(1500) as plain, hosted.live(1500) as driven:
        driven.change(model=model)
        for live in (plain, driven):
            live.step(20)
            live.change(**changes[20])
        for name in ("live", "gateway"):
            for live in (plain, driven):
                live.set_speed(5)
                live.resume()
                next(live.frames())
            seen = plain.state.step, driven.state.step
            os.kill(deployment.pid(name), signal.SIGKILL)
            if name == "live":
                check_that_only_live_routes_are_down(deployment, project, hosted)
            for live, step in zip((plain, driven), seen, strict=True):
                assert live.set_speed(0.1).step >= step
                assert live.state.running
        for live, driver in ((plain, None), (driven, model)):
            live.set_speed(1000)
            list(live.frames())
            assert live.save().digest() == hosted.run(1500, changes=changes, model=driver).digest()


def check_that_only_live_routes_are_down(deployment, project, hosted):
    http = deployment.http(deployment.new_user()[1])
    listing = http.get(f"/projects/{project.id}/live-runs")
    field = http.post("/fields", json={"document": hosted.to_dict(), "stimulus": "light"})
    for reply in (listing, field):
        assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
        assert "live service" in reply.json()["detail"]
    with pytest.raises(ServiceError, match="Live runs are not answering"):
        hosted.live()
    assert hosted.submit_run(10).wait().digest() == hosted.run(10).digest()
