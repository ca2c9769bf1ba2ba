"""What `gymnasium.make` and `make_vec` call. Their keywords are those of `training_env`."""

from typing import Any

from rodent.api.experiment import experiment
from rodent.api.loading import DocumentSource


def make(source: DocumentSource, **settings: Any) -> Any:
    return experiment(source).training_env(**settings)


def make_vec(
    source: DocumentSource, num_envs: int, max_episode_steps: int | None = None, **settings: Any
) -> Any:
    return make(source, **{"copies": num_envs, "max_steps": max_episode_steps} | settings)


make.metadata = {"render_modes": ["rgb_array"]}  # type: ignore[attr-defined]
