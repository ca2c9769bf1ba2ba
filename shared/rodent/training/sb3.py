"""A vector environment as Stable-Baselines3 expects one."""

from typing import Any

import numpy as np

from rodent.engine.kernels.world_layout import Array
from rodent.errors import RodentError, needs
from rodent.training.vector import RodentVectorEnv

with needs("stable-baselines3"):
    from stable_baselines3.common.vec_env import VecEnv


class StableBaselinesEnv(VecEnv):  # type: ignore[misc]
    """Restarts an ended copy within the same step, and reports its last observation in `info`."""

    def __init__(self, envs: RodentVectorEnv) -> None:
        if not isinstance(envs, RodentVectorEnv):
            raise RodentError("Give it a vector environment: exp.training_env(copies=16, ...).")
        self.envs, self.log = envs, envs.log
        self._rewards, self._lengths = np.zeros(envs.num_envs), np.zeros(envs.num_envs, int)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Array:
        observations, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        self._rewards[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, _ = self.envs.step(self._actions)
        self._rewards += rewards
        self._lengths += 1
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for copy in np.flatnonzero(dones):
            infos[copy] = {
                "terminal_observation": observations[copy],
                "TimeLimit.truncated": not terminated[copy],
                "episode": {"r": float(self._rewards[copy]), "l": int(self._lengths[copy])},
            }
        if dones.any():
            self._rewards[dones] = self._lengths[dones] = 0
            observations = self.envs.restart_ended(observations)
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Any:
        return self.envs.render()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise RodentError("The copies share their settings. Make a new environment to change one.")

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        raise RodentError("The copies are not separate objects. Call the method on `.envs`.")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        # It reports each episode as Stable-Baselines3's Monitor would.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]
