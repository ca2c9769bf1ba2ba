"""Arenas, policies and small ONNX models for the training tests."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

import rodent
from tests.support.documents import case, source

FLOAT = TensorProto.FLOAT


def busy(dt=0.1):
    """Two rooms in which the door and every kind of source change within the first 25 steps."""
    document = case("two_rooms")
    document["simulation"]["dt"] = dt
    document["rat"] |= {"start": [44, 50], "heading": 7, "max_speed": 8 / dt}
    document["arena"]["doors"][0]["events"] = [
        {"step": step, "open": step in (9, 21)} for step in (0, 9, 14, 21)
    ]
    document["stimuli"] += [
        source("odour", [30, 40], 50, id="cat"),
        source("light", [20, 20], id="ceiling", mount="overhead", height=60, intensity=500),
    ]
    for number, given in enumerate(document["stimuli"]):
        given["events"] = [
            {"step": 2 + number, "active": not given.get("active", True)},
            {"step": 11 + 2 * number, "active": True},
        ]
    return rodent.experiment(document)


def wander(random, *shape):
    """Return actions that are sometimes out of range, and sometimes stand still."""
    return random.uniform([-1.2, -0.2], [1.2, 1.3], (*shape, 2)).astype(np.float32)


def layers(outputs=2, seed=0):
    random = np.random.default_rng(seed)
    sizes = ((31, 8), (8, outputs))
    return [(random.normal(0, 0.5, size), random.uniform(0, 0.6, size[1])) for size in sizes]


def node(operator, inputs, output="action", **attributes):
    return helper.make_node(operator, inputs.split(), [output], **attributes)


def value(name, kind=FLOAT, shape=None):
    return helper.make_tensor_value_info(name, kind, shape)


def model(nodes, outputs=None, *, shape=(1, 31), kind=FLOAT, opset=17, functions=(), **weights):
    """Return a model whose input is `seen`. Keywords are its weights."""
    tensors = [numpy_helper.from_array(np.asarray(array), name) for name, array in weights.items()]
    inputs, outputs = [value("seen", kind, shape)], outputs or [value("action", kind)]
    opsets = [
        helper.make_opsetid("", opset),
        *(helper.make_opsetid(f.domain, 1) for f in functions),
    ]
    graph = helper.make_graph(nodes, "policy", inputs, outputs, tensors)
    return helper.make_model(graph, opset_imports=opsets, ir_version=10, functions=functions)


def weights(outputs=2, dtype=np.float32):
    return np.random.default_rng(3).normal(0.1, 0.5, (31, outputs)).astype(dtype)


def linear(outputs=2, dtype=np.float32, **options):
    return model([node("MatMul", "seen w")], w=weights(outputs, dtype), **options)
