"""Models as the engine's controllers: ONNX files, functions and torch modules."""

import functools
import hashlib
import inspect
import marshal
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, needs, shorten
from rodent.files import as_path, file_errors
from rodent.schemas import limits
from rodent.training.interface import DISCRETE_ACTIONS


class Policy(ABC):
    """A controller, and what a run's provenance says of it."""

    provenance: dict[str, Any]
    episode_length: int | None = None
    dt: float | None = None
    deterministic = False
    """Whether it is known to give the same action for the same observation, always."""

    @abstractmethod
    def connect(self, observation: Array, action: Array) -> Callable[[], object]: ...


def policy_of(model: Any) -> Policy:
    if isinstance(model, Policy):
        return model
    if hasattr(model, "as_policy"):  # a registered version
        return policy_of(model.as_policy())
    if isinstance(model, str | os.PathLike):
        path = as_path(model)
        with file_errors("read", path), path.open("rb") as file:
            return _onnx_policy(file.read(limits.MODEL_BYTES + 1), path.name)
    if isinstance(model, bytes):
        return _onnx_policy(model, None)
    if is_stable_baselines(model):
        from rodent.training.export import to_onnx

        return _onnx_policy(to_onnx(model), type(model).__name__)
    if is_torch_module(model):
        return TorchPolicy(model)
    if callable(model):
        return FunctionPolicy(model)
    raise RodentError(
        f"model must be an ONNX file, a function or a torch module, not {shorten(model)}."
    )


def is_stable_baselines(model: object) -> bool:
    return hasattr(model, "predict") and hasattr(model, "action_space")


def is_torch_module(model: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(model, torch.nn.Module)


def as_action(answer: Any) -> Any:
    """Return the [turn, speed] that a model's answer stands for."""
    if isinstance(answer, tuple) and len(answer) > 1 and answer[1] is None:
        answer = answer[0]  # Stable-Baselines3's `predict` adds its state
    try:
        values = np.asarray(answer)
    except ValueError:  # several outputs of different shapes, of which the first is the action
        values = np.asarray(answer[0])
    if values.dtype.kind in "iuf":
        values = values.ravel()
        if len(values) == 2:
            return values if values.dtype == np.float32 else values.clip(-1.0, 1.0)
        if len(values) == len(DISCRETE_ACTIONS):
            best = values.argmax()  # which is the first NaN, if there is one
            return DISCRETE_ACTIONS[best] if values[best] == values[best] else np.nan
        if len(values) == 1 and values.dtype.kind != "f" and 0 <= values[0] < len(DISCRETE_ACTIONS):
            return DISCRETE_ACTIONS[values[0]]
    raise RodentError(
        f"The model answered {shorten(values.tolist())}. It must give [turn, speed], five "
        "scores, or a whole number from 0 to 4."
    )


class FunctionPolicy(Policy):
    """A function of the 31 observations."""

    def __init__(self, function: Callable[[Array], Any]) -> None:
        self._function = function
        inner = function.func if isinstance(function, functools.partial) else function
        named = inner if inspect.isroutine(inner) else type(inner)
        try:
            source = inspect.getsource(named).encode()
        except (OSError, TypeError):
            source = marshal.dumps(getattr(named, "__code__", named.__qualname__), 2)
        checksum = hashlib.sha256(source).hexdigest()
        self.provenance = {"type": "function", "name": named.__qualname__, "sha256": checksum}

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        function, row = self._function, observation[0]
        return lambda: action.__setitem__(0, as_action(function(row.copy())))


class TorchPolicy(Policy):
    """A module that takes (1, 31) observations. A copy of it runs, on the CPU and in eval mode."""

    def __init__(self, module: Any) -> None:
        from rodent.training.torch_models import for_inference, weights_sha256

        self._module = for_inference(module)
        checksum = weights_sha256(self._module)
        self.provenance = {"type": "torch", "name": type(module).__name__, "sha256": checksum}

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        from rodent.training.torch_models import answer_of

        return lambda: action.__setitem__(0, as_action(answer_of(self._module, observation)))


class OnnxPolicy(Policy):
    """A model that has passed the check, run one observation at a time on one thread."""

    deterministic = True

    def __init__(self, content: bytes, name: str | None) -> None:
        with needs("rodent-lab[train]"):
            from rodent.training.model_check import check_model, open_session

        self.info = check_model(content)
        self._session = open_session(content)
        self.episode_length, self.dt = self.info.episode_length, self.info.dt
        self.provenance = {"type": "onnx", "name": name, "sha256": self.info.sha256}

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        """Bind the model to the arrays themselves where their types allow, so nothing is copied."""
        source, target = self.info.input, self.info.output
        direct = self.info.action == "continuous" and target.dtype == "float32"
        given = observation.reshape(source.shape).astype(source.dtype, copy=False)
        answer = action.reshape(target.shape) if direct else np.zeros(target.shape, target.dtype)
        binding = self._session.io_binding()
        binding.bind_input(source.name, "cpu", 0, given.dtype, given.shape, given.ctypes.data)
        binding.bind_output(target.name, "cpu", 0, answer.dtype, answer.shape, answer.ctypes.data)
        run, converted = self._session.run_with_iobinding, source.dtype != "float32"

        def decide() -> None:
            if converted:
                given[:] = observation.reshape(source.shape)
            try:
                run(binding)
            except Exception as error:  # onnxruntime's errors share no other base
                raise RodentError(f"The model failed: {str(error)[:300]}") from None
            if not direct:
                action[0] = as_action(answer)

        return decide


_onnx_policy = functools.lru_cache(maxsize=4)(OnnxPolicy)
