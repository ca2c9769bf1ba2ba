import copy
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from PIL import Image

import rodent
from rodent.registration import environment_ids
from tests.support.documents import PRESETS, build
from tests.training.support import busy, wander


@pytest.mark.parametrize("actions", ["continuous", "discrete"])
@pytest.mark.parametrize("preset", PRESETS)
def test_gymnasiums_checker_passes(preset, actions):
    check_env(rodent.experiment(preset).training_env(actions=actions, start="random"))
    made = gymnasium.make(environment_ids()[preset], actions=actions)
    check_env(made.unwrapped, skip_render_check=True)


@pytest.mark.parametrize("imports", ["rodent, gymnasium", "gymnasium, rodent"])
def test_presets_are_registered_in_either_order_of_import(imports):
    program = f"""import {imports}
print(gymnasium.make("rodent/TMaze-v0").reset()[0].shape)
print(gymnasium.make_vec("rodent/OpenField-v0", 3).reset()[0].shape)"""
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", program], text=True)
    assert printed == "(31,)\n(3, 31)\n"


def test_five_three_step_episodes_each_have_length_three(exp, tmp_path):
    env = gymnasium.wrappers.RecordEpisodeStatistics(exp.training_env(max_steps=3, log=tmp_path))
    for _ in range(5):
        env.reset()
        steps = [env.step([0, 1]) for _ in range(3)]
        assert [step[3] for step in steps] == [False, False, True]
        assert steps[-1][0][-1] == 1
    assert list(env.length_queue) == list(env.unwrapped.log.to_dataframe().length) == [3] * 5


def test_discrete_actions_are_the_five_documented_moves(exp):
    discrete, continuous = exp.training_env(actions="discrete"), exp.training_env()
    discrete.reset(), continuous.reset()
    for number, move in enumerate([[0, 0], [0, 0.5], [-1, 0.5], [1, 0.5], [0, 1]]):
        assert (discrete.step(np.array(number))[0] == continuous.step(move)[0]).all()


@pytest.mark.parametrize("huge", [1e9, 1e300, np.inf, 10**9])
def test_a_huge_action_is_clipped(exp, huge):
    env, twin = exp.training_env(reward=lambda step: step.action.sum()), exp.training_env()
    env.reset(), twin.reset()
    for sign in (1, -1):
        observation, reward, *_ = env.step(np.array([huge, huge]) * sign)
        assert (observation == twin.step([sign, max(sign, 0)])[0]).all()
        assert reward == sign + max(sign, 0)


@pytest.mark.parametrize(
    ("actions", "good", "wrong"),
    [
        ("continuous", [0.3, 1], [[np.nan, 1], [0, np.nan], [1], [1, 1, 1], 1, None, "go"]),
        ("continuous", [0.3, 1], [np.ones((1, 2)), np.ones((2, 1)), np.ones(0), [1j, 1]]),
        ("discrete", 3, [5, -1, 1.5, np.nan, [1, 2], "1", None, 10**30]),
    ],
)
def test_a_refused_action_leaves_the_state_and_the_log_as_they_were(actions, good, wrong, tmp_path):
    settings = {"actions": actions, "max_steps": len(wrong)}
    env, twin = busy().training_env(log=tmp_path, **settings), busy().training_env(**settings)
    env.reset(), twin.reset()
    for action in wrong:
        with pytest.raises(rodent.RodentError, match=r"An action (must be|is NaN)"):
            env.step(action)
        assert (env.step(good)[0] == twin.step(good)[0]).all()
    assert env.log.episode(0).summary()["steps"] == len(wrong)


def test_functions_are_told_what_the_run_records(tmp_path):
    steps, exp = [], busy()
    env = exp.training_env(max_steps=600, log=tmp_path, reward=lambda s: steps.append(s) or s.moved)
    env.reset()
    total = sum(env.step(action)[1] for action in wander(np.random.default_rng(2), 600))
    run = env.log.episode(0)
    rows, summary = run.to_dataframe()[1:], run.summary()
    for name in ("x", "z", "heading", "region", "moved", "step"):
        assert [getattr(step, name) for step in steps] == list(rows[name])
    np.testing.assert_array_equal([step.position for step in steps], rows[["x", "z"]])
    np.testing.assert_array_equal([step.action for step in steps], rows[["turn", "speed"]])
    np.testing.assert_allclose([step.sound for step in steps], rows["tone.exposure"], atol=1e-6)
    assert total == pytest.approx(summary["distance_cm"])
    entered = ["west", *(step.entered_region for step in steps if step.entered_region)]
    assert len(entered) > 2
    for name, region in summary["regions"].items():
        assert entered.count(name) == region["entries"]


def test_an_episode_ends_when_the_researcher_says():
    env = build(start=(84, 50)).training_env(done=lambda step: step.hit_wall)
    with pytest.raises(rodent.RodentError, match="reset"):
        env.step([0, 1])
    env.reset()
    assert [env.step([0, 1])[2:4] for _ in range(3)] == [(False, False)] * 2 + [(True, False)]
    with pytest.raises(rodent.RodentError, match="reset"):
        env.step([0, 1])


def test_extra_observations_follow_the_usual_ones(exp):
    env = exp.training_env(extra_obs=lambda step: [step.position, step.region == "west", 7])
    assert env.reset()[0][31:].tolist() == [25, 50, 1, 7]
    assert env.step([0, 1])[0][31:].tolist() == [30, 50, 1, 7]
    check_env(env, skip_render_check=True)


@pytest.mark.parametrize("copies", [None, 3])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"actions": "discreet"}, "discrete"),
        ({"max_steps": 0}, "max_steps"),
        ({"seed": -1}, "seed"),
        ({"start": "anywhere"}, "random"),
        ({"start": (50, 10)}, "divider"),
        ({"start": (np.nan, 10)}, "start"),
        ({"start": 5}, "start must be"),
        ({"reward": 1}, "function of the step"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"reward": lambda step: np.nan}, "finite"),
        ({"reward": lambda step: None}, "reward must return"),
        ({"reward": lambda step: step.position}, "reward must return"),
        ({"extra_obs": lambda step: [np.inf]}, "finite"),
        ({"extra_obs": lambda step: [1] * (1 + np.max(step.step))}, "2 values, after 1"),
    ],
)
def test_wrong_settings_and_answers_are_refused_by_name(exp, settings, message, copies):
    def use():
        env = exp.training_env(copies=copies, **settings)
        env.reset()
        env.step(env.action_space.sample())

    with pytest.raises(rodent.RodentError, match=message):
        use()


def test_an_environment_is_apart_from_its_experiment_and_cannot_be_copied(exp):
    env = exp.training_env()
    before = env.reset()[0]
    exp.doors["gate"].open, exp.rat.start = False, (10, 10)
    assert (env.reset()[0] == before).all()
    with pytest.raises(rodent.RodentError, match="cannot be copied"):
        copy.deepcopy(env)


def test_a_picture_shows_the_rat_and_the_door_where_they_are():
    exp = busy()
    env = exp.training_env(render_mode="rgb_array", start=(20, 80))
    env.reset()
    first = env.render()
    env.step([0, 0])  # the door shuts
    shut = env.render()
    env.step([0, 1])
    side = first.shape[1]
    for before, after, place in ((first, shut, (50, 50)), (shut, env.render(), (24, 80))):
        rows, columns = np.nonzero((before != after).any(axis=2))
        assert (columns.mean() / side * 100, rows.mean() / side * 100) == pytest.approx(
            place, abs=4
        )
    envs = exp.training_env(render_mode="rgb_array", start=(20, 80), copies=2)
    envs.reset()
    assert first.dtype == np.uint8
    assert [(frame == first).all() for frame in envs.render()] == [True, True]
    assert exp.training_env().render() is None


def test_a_run_is_animated(exp, tmp_path):
    with Image.open(exp.run(20).animate(tmp_path / "run.gif")) as animation:
        assert animation.n_frames == 21
    with pytest.raises(rodent.RodentError, match=r"\.gif"):
        exp.run(20).animate(tmp_path / "run.mp4")


def test_a_missing_extra_prints_its_install_command():
    program = """import sys
absent = "gymnasium onnx onnxruntime stable_baselines3 torch"
sys.modules.update(dict.fromkeys(absent.split()))
import rodent
exp = rodent.experiment("open_field")
for use in ("exp.training_env()", "exp.run(model=b'')", "rodent.export_onnx([], 'm.onnx')",
            "rodent.StableBaselinesEnv(None)"):
    try:
        eval(use)
    except rodent.RodentError as error:
        print(str(error).partition("Install it: ")[2])
print(exp.run(3, model=lambda seen: [0, 1]).summary()["steps"])"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == [*['pip install "rodent-lab[train]"'] * 4, "3"]
