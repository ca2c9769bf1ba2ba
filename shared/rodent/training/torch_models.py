"""All that touches torch. It is imported only for a model that is already made of torch."""

import copy
import hashlib
import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError
from rodent.training.interface import ACTION_NAMES, HIGHEST_ACTION, LOWEST_ACTION, OBSERVATION_NAMES


def for_inference(module: Any) -> Any:
    """Return a copy on the CPU and in eval mode, which leaves the researcher's own as it was."""
    return copy.deepcopy(module).to("cpu", torch.float32).eval()


def weights_sha256(module: Any) -> str:
    digest = hashlib.sha256(repr(module).encode())
    for name, tensor in module.state_dict().items():
        digest.update(name.encode() + tensor.contiguous().numpy().tobytes())
    return digest.hexdigest()


def answer_of(module: Any, observation: Array) -> Array:
    """Return the module's output, or the first of several."""
    try:
        with torch.inference_mode():
            answer = module(torch.from_numpy(observation.copy()))
    except RuntimeError as error:
        raise RodentError(f"The module failed on observations shaped (1, 31): {error}") from error
    return np.asarray(answer[0] if isinstance(answer, tuple | list) else answer)


def module_to_onnx(module: Any, opset: int) -> bytes:
    content, example = io.BytesIO(), torch.zeros(1, len(OBSERVATION_NAMES))
    answer_of(module, example.numpy())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the result is checked against the original instead
        try:
            # The tracing exporter needs no further package, and writes one file.
            torch.onnx.export(
                module, (example,), content, dynamo=False, opset_version=opset,
                input_names=["observation"], output_names=["action"],
            )  # fmt: skip
        except RuntimeError as error:
            raise RodentError(f"torch could not export the model: {str(error)[:300]}") from error
    return content.getvalue()


class StableBaselinesActor(torch.nn.Module):  # type: ignore[misc]
    """What a policy's `predict(deterministic=True)` does, after the observations' normalisation."""

    def __init__(self, policy: Any, normalisation: Any) -> None:
        super().__init__()
        _check_spaces(policy)
        # A policy in use holds tensors of its last gradient, which cannot be copied. Making a new
        # one draws random weights, which must not change how a training goes on.
        with torch.random.fork_rng(devices=[]):
            self.policy = type(policy)(**policy._get_constructor_parameters())
        self.policy.load_state_dict(policy.state_dict())
        self.normalisation = normalisation if normalisation and normalisation.norm_obs else None
        self.eval()

    def forward(self, observation: Any) -> Any:
        if seen := self.normalisation:
            mean, spread = seen.obs_rms.mean, np.sqrt(seen.obs_rms.var + seen.epsilon)
            scaled = (observation.double() - torch.tensor(mean)) / torch.tensor(spread)
            observation = scaled.float().clamp(-seen.clip_obs, seen.clip_obs)
        space = self.policy.action_space
        action = self.policy._predict(observation, deterministic=True)
        if not hasattr(space, "low"):
            return action
        low, high = torch.tensor(space.low), torch.tensor(space.high)
        if self.policy.squash_output:
            return low + 0.5 * (action + 1) * (high - low)
        return torch.minimum(torch.maximum(action, low), high)


def _check_spaces(policy: Any) -> None:
    """The file cannot hold what a wrapper did to the observations or the actions."""
    from gymnasium.spaces import Box, Discrete  # a plain module needs no Gymnasium

    seen, acts = policy.observation_space, policy.action_space
    ours = Box(LOWEST_ACTION, HIGHEST_ACTION), Discrete(len(ACTION_NAMES))
    if seen.shape != (len(OBSERVATION_NAMES),) or acts not in ours:
        raise RodentError(
            f"The policy observes {seen.shape} values and acts in {acts}. Train it without "
            "extra_obs, and without wrappers that change the observations or the actions."
        )


def stable_baselines_reference(policy: Any, normalisation: Any) -> Callable[[Array], Any]:
    """Return the policy as Stable-Baselines3 itself runs it."""

    def predict(observation: Array) -> Any:
        seen = normalisation.normalize_obs(observation) if normalisation else observation
        return policy.predict(seen, deterministic=True)[0]

    return predict
