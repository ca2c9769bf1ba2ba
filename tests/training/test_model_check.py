import hashlib

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from rodent.training import model_check
from rodent.training.controllers import OnnxPolicy
from rodent.training.interface import DISCRETE_ACTIONS
from rodent.training.model_check import ModelError, check_model
from rodent.training.model_probe import inspect_model
from tests.training.support import linear, model, node, value, weights

INDEX = [value("action", TensorProto.INT64)]
STANDARD = [helper.make_opsetid("", 17)]


def outside():
    tensor = numpy_helper.from_array(weights(), "w")
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="weights.bin")
    return tensor


def product(tensor):
    return [node("Constant", "", "w", value=tensor), node("MatMul", "seen w", "product")]


def in_branches(nodes):
    branch = helper.make_graph(nodes, "branch", [], [value("product")])
    return model([node("If", "yes", then_branch=branch, else_branch=branch)], yes=True)


def in_function(nodes, domain="lab"):
    function = helper.make_function(domain, "Act", ["seen"], ["product"], nodes, STANDARD)
    return model([node("Act", "seen", domain=domain)], functions=[function])


def altered(change):
    made = linear()
    change(made)
    return made


def choice(options):
    nodes = [node("MatMul", "seen w", "scores"), node("ArgMax", "scores", axis=1, keepdims=0)]
    return model(nodes, INDEX, w=weights(options))


def several(*names):
    sizes = {"value": 1, "hidden": 2, "action": 2, "mean": 2}
    nodes = [node("MatMul", f"seen {name}_w", name) for name in names]
    tensors = {f"{name}_w": weights(sizes[name]) * (name != "hidden") for name in names}
    return model(nodes, [value(name) for name in names], **tensors)


INSIDE = product(numpy_helper.from_array(weights()))
RANDOM = [node("RandomNormal", "", "product", shape=[1, 2])]
ACCEPTED = {
    "fixed batch of 1": (linear(), 2),
    "any batch": (linear(shape=("batch", 31)), 2),
    "no batch": (linear(shape=(31,)), 2),
    "no declared shape": (linear(shape=None), 2),
    "float64": (linear(dtype=np.float64, kind=TensorProto.DOUBLE), 2),
    "opset 28": (linear(opset=28), 2),
    "five scores": (linear(5), 5),
    "an integer": (choice(5), 5),
    "a value first": (several("value", "mean"), 2),
    "a named action": (several("hidden", "action"), 2),
    "a branch": (in_branches(INSIDE), 2),
    "a function": (in_function(INSIDE), 2),
    "weights listed as inputs": (altered(lambda m: m.graph.input.append(value("w"))), 2),
}
REFUSED = {
    "external weights": (altered(lambda m: m.graph.initializer[0].CopyFrom(outside())), "one file"),
    "external attribute": (model(product(outside()), [value("product")]), "one file"),
    "external in a branch": (in_branches(product(outside())), "one file"),
    "external in a function": (in_function(product(outside())), "one file"),
    "a loop": (model([node("Loop", "seen")]), "operator 'Loop'"),
    "random in a branch": (in_branches(RANDOM), "operator 'RandomNormal'"),
    "random in a function": (in_function(RANDOM), "operator 'RandomNormal'"),
    "another domain": (model([node("Relu", "seen", domain="lab")]), "operator 'Relu'"),
    "the runtime's domain": (in_function(INSIDE, "com.microsoft"), "operator 'Act'"),
    "opset 29": (linear(opset=29), "opset 29.*opset_version=17"),
    "IR 15": (altered(lambda m: setattr(m, "ir_version", 15)), "IR version 15"),
    "two inputs": (altered(lambda m: m.graph.input.append(value("memory"))), "2 inputs"),
    "33 observations": (linear(shape=(1, 33)), r"\[1, 33\].*extra observations"),
    "fixed batch of 8": (linear(shape=(8, 31)), r"\[8, 31\]"),
    "integer input": (linear(kind=TensorProto.INT64), "float32"),
    "three outputs": (linear(3), r"float32 \[1, 3\].*five scores"),
    "nine actions": (choice(9), "outside 0 to 4"),
    "NaN": (model([node("MatMul", "seen w")], w=weights() * np.nan), "NaN"),
    "infinite at rest": (
        model([node("MatMul", "seen w", "sum"), node("Reciprocal", "sum")], w=weights()),
        "infinite",
    ),
    "unconnected": (model([node("Relu", "nothing")]), "could not be run.*nothing"),
    "wrong metadata": (altered(lambda m: helper.set_model_props(m, {"rodent.dt": "nan"})), "dt"),
}


@pytest.fixture
def checked_here(monkeypatch):
    """Spares a process for models that are known to be small."""
    monkeypatch.setattr(model_check, "check_model", inspect_model)


@pytest.mark.usefixtures("checked_here")
@pytest.mark.parametrize("name", ACCEPTED)
def test_what_people_export_is_accepted_and_acts_as_its_weights_say(name):
    made, outputs = ACCEPTED[name]
    observation, action = np.zeros((1, 31), np.float32), np.zeros((1, 2), np.float32)
    decide = OnnxPolicy(made.SerializeToString(), None).connect(observation, action)
    for observation[0] in np.random.default_rng(0).uniform(-1, 1, (20, 31)):
        decide()
        answer = observation[0] @ weights(outputs)
        expected = answer.clip(-1, 1) if outputs == 2 else DISCRETE_ACTIONS[answer.argmax()]
        np.testing.assert_allclose(action[0].clip(-1, 1), expected, atol=1e-5)


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_how_to_fix_it(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weights().tofile("weights.bin")  # which the runtime would read, given the chance
    made, message = REFUSED[name]
    with pytest.raises(ModelError, match=message):
        inspect_model(made.SerializeToString())


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", linear().SerializeToString()[:150]])
def test_other_files_are_refused(content):
    with pytest.raises(ModelError, match="not an ONNX model"):
        inspect_model(content)


def padded(megabytes):
    nodes = [node("MatMul", "seen wide", "hidden"), node("MatMul", "hidden narrow")]
    width = int(megabytes * 1e6 / 4 / 33)
    tensors = {"wide": np.ones((31, width), "f4"), "narrow": np.ones((width, 2), "f4")}
    return model(nodes, **tensors).SerializeToString()


def test_the_limit_is_50_megabytes():
    info = check_model(content := padded(49.9))
    assert (info.sha256, info.size_bytes) == (hashlib.sha256(content).hexdigest(), len(content))
    with pytest.raises(ModelError, match="50 MB"):
        check_model(padded(50.1))


def swollen(side, *work):
    """Return a tiny model that fills a square with ones, and works on it."""
    nodes = [
        node("ConstantOfShape", "sides", "step0", value=numpy_helper.from_array(np.ones(1, "f4"))),
        node("ReduceSum", "seen", "total"),
        *work,
        node("ReduceMin", f"step{len(work)}", "least", keepdims=0),
        node("Mul", "least pair"),
    ]
    return model(nodes, sides=[side, side], pair=np.ones(2, "f4")).SerializeToString()


@pytest.mark.skipif("sys.platform != 'linux'")
def test_a_tiny_model_that_swells_is_refused():
    content = swollen(10_000)
    assert len(content) < 300
    assert inspect_model(swollen(10)).action == "continuous"
    with pytest.raises(ModelError, match="150 MB of memory"):
        check_model(content)


@pytest.mark.skipif("sys.platform != 'linux'")
def test_a_file_that_swells_when_parsed_does_so_in_the_probe_alone():
    empty_functions = b"\xca\x01\x00" * 5_000_000
    with pytest.raises(ModelError, match=r"memory|not an ONNX model"):
        check_model(linear().SerializeToString() + empty_functions)


def test_a_slow_model_is_stopped(monkeypatch):
    monkeypatch.setattr(model_check, "PROBE_SECONDS", 1.5)
    work = [node("MatMul", f"step{n} step{n}", f"step{n + 1}") for n in range(3000)]
    work[0] = node("Add", "step0 total", "step1")
    with pytest.raises(ModelError, match=r"took over 1\.5 s"):
        check_model(swollen(1000, *work))
