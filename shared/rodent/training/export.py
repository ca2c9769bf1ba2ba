"""Turns a trained model into one self-contained ONNX file."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, needs, shorten
from rodent.files import PathLike, check_destination, replacing
from rodent.schemas.base import Steps, checked
from rodent.training.controllers import OnnxPolicy, as_action, is_stable_baselines, is_torch_module
from rodent.training.interface import HIGHEST_ACTION, LOWEST_ACTION, OBSERVATION_NAMES

with needs("rodent-lab[train]"):
    import onnx
    from onnx import helper, numpy_helper

    from rodent.training.model_check import DT_KEY, EPISODE_LENGTH_KEY, Dt, trial_observations

OPSET, IR_VERSION = 17, 8
TOLERANCE = 1e-3
Reference = Callable[[Array], Any]


def export_onnx(
    model: Any,
    path: PathLike,
    *,
    env: Any = None,
    episode_length: int | None = None,
    dt: float | None = None,
    normalisation: Any = None,
) -> Path:
    """Write a model as ONNX, having checked that the file acts like it.

    `model` is a torch module, a Stable-Baselines3 model or policy, or a list of (weights, bias)
    arrays with tanh between them. The file keeps the episode length and `dt` of `env`, or those
    given. A Stable-Baselines3 model brings its own, and its `VecNormalize` unless one is given.
    """
    target = check_destination(path, (".onnx",))
    content = to_onnx(model, env, episode_length, dt, normalisation)
    with replacing(target) as scratch:
        scratch.write_bytes(content)
    return target


def to_onnx(
    model: Any,
    env: Any = None,
    episode_length: int | None = None,
    dt: float | None = None,
    normalisation: Any = None,
) -> bytes:
    if env is not None and _setting(env, "max_steps") is None:
        raise RodentError(f"env must be the training environment, not {shorten(env)}.")
    if hasattr(model, "get_env"):
        env, normalisation = env or model.get_env(), normalisation or model.get_vec_normalize_env()
    length = checked(Steps | None, episode_length, "episode_length") or _setting(env, "max_steps")
    notes = {
        EPISODE_LENGTH_KEY: length,
        DT_KEY: checked(Dt | None, dt, "dt") or _setting(env, "dt"),
    }
    exported, reference = _convert(model, normalisation)
    helper.set_model_props(exported, {k: str(v) for k, v in notes.items() if v is not None})
    content: bytes = exported.SerializeToString()
    _check_alike(OnnxPolicy(content, None), reference)
    return content


def _setting(env: Any, name: str) -> Any:
    with contextlib.suppress(AttributeError):
        return env.get_attr(name)[0] if hasattr(env, "get_attr") else getattr(env.unwrapped, name)
    return None


def _convert(model: Any, normalisation: Any) -> tuple[onnx.ModelProto, Reference]:
    is_baselines = is_stable_baselines(model)
    if normalisation is not None and not is_baselines:
        raise RodentError("normalisation is for Stable-Baselines3. Build it into any other model.")
    if isinstance(model, list | tuple):
        return _layers_to_onnx(model)
    if not is_baselines and not is_torch_module(model):
        raise RodentError(
            f"Cannot export {shorten(model)}. Give a torch module, a Stable-Baselines3 model, or a "
            "list of (weights, bias)."
        )
    from rodent.training import torch_models

    if is_baselines:
        policy = getattr(model, "policy", model)
        module = torch_models.StableBaselinesActor(policy, normalisation)
        reference = torch_models.stable_baselines_reference(policy, normalisation)
    else:
        module = torch_models.for_inference(model)
        reference = functools.partial(torch_models.answer_of, module)
    return onnx.load_model_from_string(torch_models.module_to_onnx(module, OPSET)), reference


def _layers_to_onnx(given: Sequence[Any]) -> tuple[onnx.ModelProto, Reference]:
    def forward(values: Array) -> Array:
        for number, (weights, bias) in enumerate(layers):
            values = (np.tanh(values) if number else values) @ weights + bias
        return values

    try:
        layers = [(np.asarray(w, np.float32), np.asarray(b, np.float32)) for w, b in given]
        _, outputs = forward(np.zeros((1, len(OBSERVATION_NAMES)), np.float32)).shape
    except (TypeError, ValueError):
        raise RodentError(
            "Layers must be (weights, bias) pairs with weights shaped (inputs, outputs), the first "
            f"with {len(OBSERVATION_NAMES)} inputs."
        ) from None
    nodes, tensors, value = [], [], "observation"
    for number, layer in enumerate(layers):
        names = [f"weights_{number}", f"bias_{number}"]
        tensors += [numpy_helper.from_array(*pair) for pair in zip(layer, names, strict=True)]
        if number:
            nodes.append(helper.make_node("Tanh", [value], [value := f"hidden_{number}"]))
        result = "action" if number == len(layers) - 1 else f"sum_{number}"
        nodes.append(helper.make_node("Gemm", [value, *names], [value := result]))
    ends = [
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", size])]
        for name, size in (("observation", len(OBSERVATION_NAMES)), (value, outputs))
    ]
    graph = helper.make_graph(nodes, "policy", ends[0], ends[1], tensors)
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION), forward


def _check_alike(exported: OnnxPolicy, reference: Reference) -> None:
    observation = np.zeros((1, len(OBSERVATION_NAMES)), np.float32)
    action = np.zeros((1, 2), np.float32)
    decide, differences = exported.connect(observation, action), []
    for observation[0] in trial_observations():
        decide()
        both = np.clip(
            [action[0], as_action(reference(observation))], LOWEST_ACTION, HIGHEST_ACTION
        )
        differences.append(np.abs(both[0] - both[1]).max())
    wrong = sum(not difference <= TOLERANCE for difference in differences)
    # Rounding may tip one near tie between discrete actions.
    if wrong > (exported.info.action != "continuous"):
        raise RodentError(
            f"The exported model acts unlike the original on {wrong} of {len(differences)} trial "
            "observations, so nothing was written. Remove randomness, memory, and `if` on values."
        )
