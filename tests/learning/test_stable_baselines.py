import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

import rodent
from rodent.training.interface import DISCRETE_ACTIONS

torch.set_num_threads(1)
MANUAL = Path(__file__).parents[2] / "docs" / "training.md"
TASK = {"max_steps": 20, "start": "random", "reward": lambda step: step.light}
ROLLOUTS = {"n_steps": 32, "batch_size": 64}


def test_the_adapter_equals_stable_baselines_own_vector_of_single_environments(exp, tmp_path):
    task = TASK | {"done": lambda step: step.hit_wall, "render_mode": "rgb_array"}
    ours = rodent.StableBaselinesEnv(exp.training_env(copies=5, log=tmp_path, **task))
    theirs = make_vec_env(lambda: exp.training_env(**task), 5)
    ours.seed(3), theirs.seed(3)
    np.testing.assert_array_equal(ours.reset(), theirs.reset())
    lengths = []
    for actions in np.random.default_rng(0).uniform(-1, 1, (100, 5, 2)).astype(np.float32):
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        for copy in np.flatnonzero(arrays[2]):
            info, wanted = infos[copy], expected_infos[copy]
            for key in ("terminal_observation", "TimeLimit.truncated"):
                np.testing.assert_array_equal(info[key], wanted[key])
            assert info["episode"]["r"] == pytest.approx(wanted["episode"]["r"], abs=1e-5)
            lengths.append(wanted["episode"]["l"])
    assert list(ours.log.to_dataframe().length) == lengths
    assert ours.log.episode(-1).summary()["steps"] == lengths[-1]
    np.testing.assert_array_equal(ours.render(), theirs.render())


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize(
    ("algorithm", "actions", "options"),
    [
        (PPO, "continuous", ROLLOUTS),
        (PPO, "continuous", ROLLOUTS | {"use_sde": True}),
        (PPO, "discrete", ROLLOUTS),
        (SAC, "continuous", {"buffer_size": 1000}),
        (DQN, "discrete", {"buffer_size": 1000}),
    ],
)
def test_an_export_acts_as_predicted(exp, algorithm, actions, options, normalised, tmp_path):
    envs = rodent.StableBaselinesEnv(exp.training_env(copies=4, actions=actions, **TASK))
    envs = VecNormalize(envs, clip_obs=2) if normalised else envs
    model = algorithm("MlpPolicy", envs, seed=0, **options).learn(256)
    stream = torch.get_rng_state()
    path = rodent.export_onnx(model, tmp_path / "policy.onnx")
    assert torch.equal(stream, torch.get_rng_state())

    run, env = exp.run(20, model=path, start="random"), exp.training_env(**TASK)
    observation, _ = env.reset()
    for taken in run.to_dataframe()[["turn", "speed"]][1:].to_numpy():
        seen = envs.normalize_obs(observation) if normalised else observation
        chosen, _ = model.predict(seen, deterministic=True)
        expected = DISCRETE_ACTIONS[chosen] if actions == "discrete" else chosen
        np.testing.assert_allclose(taken, expected, atol=1e-4)
        observation = env.step(taken)[0]
    assert exp.run(50, model=model).provenance["controller"]["episode_length"] == 20


def test_a_saved_model_is_exported_with_its_saved_normalisation(exp, tmp_path):
    envs = VecNormalize(make_vec_env(lambda: exp.training_env(**TASK), 2))
    model = PPO("MlpPolicy", envs, seed=0, **ROLLOUTS).learn(128)
    model.save(tmp_path / "model.zip")
    first = rodent.export_onnx(model, tmp_path / "first.onnx")
    loaded = PPO.load(tmp_path / "model.zip")
    second = rodent.export_onnx(loaded, tmp_path / "second.onnx", env=envs, normalisation=envs)
    assert first.read_bytes() == second.read_bytes()


def test_a_policy_for_other_observations_or_actions_is_refused(exp, tmp_path):
    rescaled = gymnasium.wrappers.RescaleAction(exp.training_env(), np.float32(-1), np.float32(1))
    for env in (exp.training_env(extra_obs=lambda step: step.x), rescaled):
        with pytest.raises(rodent.RodentError, match="without extra_obs, and without wrappers"):
            rodent.export_onnx(PPO("MlpPolicy", env), tmp_path / "policy.onnx")


def test_the_manuals_ppo_learns_to_prefer_the_dark_and_so_does_its_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"^```py\n(.*?)^```", MANUAL.read_text("utf-8"), re.S | re.M):
        exec(example, names)
    exp, model = names["exp"], names["model"]

    def dark_share(controller):
        batch = exp.run_batch(range(100), 100, start="random", model=controller)
        return batch.to_dataframe()["dark.time_s"].mean() / 10

    untrained = dark_share(PPO("MlpPolicy", model.get_env(), seed=0))
    trained = evaluate_policy(model, model.get_env(), 256)[0] / 10
    exported, from_the_light = dark_share("ppo.onnx"), names["run"].summary()["regions"]["dark"]
    print(f"In the dark: {untrained=:.0%}, {trained=:.0%}, {exported=:.0%}, {from_the_light=}")
    assert untrained < 0.6
    assert min(trained, exported) > 0.8
    assert from_the_light["steps"] > 50
