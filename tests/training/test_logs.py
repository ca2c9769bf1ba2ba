import errno
import json
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rodent
from tests.training.support import busy, wander

RECORD_BYTES = 80


def play(env, episodes, seed=0):
    """Return the last observation of each episode."""
    last = []
    for actions in wander(np.random.default_rng(seed), episodes, env.max_steps):
        env.reset()
        last.append([env.step(action)[0] for action in actions][-1])
    return last


def logged(exp, folder, episodes=3, **settings):
    env = exp.training_env(max_steps=5, log=folder, reward=lambda step: step.moved, **settings)
    play(env, episodes)
    env.close()
    return env.log


def rebuilds(log, number):
    run, row = log.episode(number), log.to_dataframe().iloc[number]
    return run.summary()["distance_cm"] == pytest.approx(row.reward)


@pytest.mark.parametrize("actions", ["continuous", "discrete"])
def test_rebuilt_episodes_are_what_the_copies_observed(actions, tmp_path):
    steps, random = [], np.random.default_rng(0)
    envs = busy(0.03).training_env(
        copies=131,
        max_steps=25,
        actions=actions,
        start="random",
        log=tmp_path,
        reward=lambda step: steps.append(step) or step.moved,
        done=lambda step: step.hit_wall & (step.step > 12),
    )
    envs.reset(seed=5)
    ended = []
    for number in range(60):
        moves = wander(random, 131) if actions == "continuous" else random.integers(5, size=131)
        _, _, terminated, truncated, _ = envs.step(moves)
        ended += [
            (number, copy, terminated[copy]) for copy in np.flatnonzero(terminated | truncated)
        ]

    log = rodent.open_log(tmp_path)
    table = log.to_dataframe()
    assert list(table["copy"]) == [copy for _, copy, _ in ended]
    assert list(table.outcome) == ["terminated" if early else "truncated" for *_, early in ended]
    assert table.seed[0] == 5 + table["copy"][0]
    for number in range(0, len(log), 15):
        (last, copy, _), rows = ended[number], log.episode(number).to_dataframe()[1:]
        seen = steps[last + 1 - len(rows) : last + 1]
        for name in ("step", "x", "z", "heading", "region"):
            assert [getattr(step, name)[copy] for step in seen] == list(rows[name])
        odour = np.minimum(rows["food.exposure"] + rows["cat.exposure"], 1)
        np.testing.assert_allclose([step.odour[copy] for step in seen], odour, atol=1e-6)
        assert table.reward[number] == pytest.approx(rows.moved.sum())


@pytest.mark.parametrize("preset", ["mcsf", "complex_habitat", "t_maze"])
def test_an_episode_from_any_random_start_is_rebuilt(preset, tmp_path):
    log = logged(rodent.experiment(preset), tmp_path, 4, start="random")
    assert all(rebuilds(log, number) for number in range(4))


@pytest.mark.parametrize("copies", [None, 1])
def test_a_reset_logs_the_episode_that_it_cuts_short_but_not_one_that_failed(exp, copies, tmp_path):
    def reward(step):
        if step.step == 3:
            raise KeyboardInterrupt
        return step.moved

    env = exp.training_env(log=tmp_path, copies=copies, reward=reward)
    forward = [[0, 1]] if copies else [0, 1]
    env.reset(), env.reset(), env.step(forward), env.step(forward)
    env.reset(), env.step(forward), env.step(forward)
    with pytest.raises(KeyboardInterrupt):
        env.step(forward)
    with pytest.raises(rodent.RodentError, match="reset"):
        env.step(forward)
    env.reset(), env.step(forward), env.reset()
    table = env.log.to_dataframe()[["length", "reward", "outcome"]]
    assert table.to_numpy().tolist() == [[2, 10, "interrupted"], [1, 5, "interrupted"]]
    assert rebuilds(env.log, 0)
    assert rebuilds(env.log, 1)


def test_a_log_survives_a_kill_and_resumes_its_numbering(tmp_path):
    program = """import itertools, sys, numpy, rodent
envs = rodent.experiment("t_maze").training_env(
    copies=500, max_steps=5, log=sys.argv[1], reward=lambda step: step.moved)
envs.reset()
for step in itertools.count():
    envs.step(numpy.ones((500, 2)))
    if step == 60:
        print("ten rounds are done", flush=True)"""
    with subprocess.Popen(
        [sys.executable, "-c", program, tmp_path], stdout=subprocess.PIPE
    ) as child:
        try:
            assert child.stdout.readline()
        finally:
            child.kill()
    survivors = len(rodent.open_log(tmp_path))
    log = logged(rodent.experiment("t_maze"), tmp_path)
    assert len(log) - 3 == survivors >= 5000
    assert set(log.to_dataframe().outcome) == {"truncated"}
    assert all(rebuilds(log, number) for number in (0, survivors - 1, survivors, -1))


@pytest.mark.parametrize("lost", [1, 40, RECORD_BYTES - 1])
def test_a_torn_record_is_ignored_and_then_replaced(exp, lost, tmp_path):
    log = logged(exp, tmp_path)
    os.truncate(tmp_path / "episodes.bin", 3 * RECORD_BYTES - lost)
    os.truncate(tmp_path / "actions-0.bin", 13 * 8 - 3)
    assert len(log) == 2
    logged(exp, tmp_path)
    assert list(log.to_dataframe().episode) == [0, 1, 2, 3, 4]
    assert all(rebuilds(log, number) for number in range(5))


def test_writers_share_a_log(exp, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        logs = list(pool.map(lambda seed: logged(exp, tmp_path, 300, seed=seed), range(3)))
    table = logs[0].to_dataframe()
    assert len(table) == table.seed.nunique() == 900
    assert all(rebuilds(logs[0], number) for number in range(0, 900, 90))


def test_other_settings_are_refused_by_name_but_names_and_seeds_may_change(exp, tmp_path):
    logged(exp, tmp_path)
    for settings, message in (
        ({"max_steps": 6}, "max_steps is 5 there and 6 here"),
        ({"actions": "discrete"}, "actions is 'continuous' there and 'discrete' here"),
        ({"start": "random"}, "start is 'experiment' there and 'random' here"),
        ({"start": (20, 50)}, r"rat\.start.* is 25.0 there and 20.0 here"),
    ):
        with pytest.raises(rodent.RodentError, match=message):
            exp.training_env(log=tmp_path, **{"max_steps": 5} | settings)
    exp.name, exp.seed = "Renamed", 99
    assert len(logged(exp, tmp_path)) == 6
    exp.stimuli["lamp"].intensity = 300
    with pytest.raises(rodent.RodentError, match=r"lamp.*intensity is 600.0 there and 300.0 here"):
        logged(exp, tmp_path)


def test_damage_to_any_byte_of_a_record_is_found(exp, tmp_path):
    log, path = logged(exp, tmp_path), tmp_path / "episodes.bin"
    whole = path.read_bytes()
    for place in range(RECORD_BYTES, 2 * RECORD_BYTES):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x80]) + whole[place + 1 :])
        with pytest.raises(rodent.RodentError, match=r"Episode 1 .* damaged"):
            log.episode(1)
    path.write_bytes(whole + bytes(RECORD_BYTES))  # as a power cut can leave it
    table = log.to_dataframe()
    assert list(table.outcome) == [*["truncated"] * 3, "damaged"]
    assert np.isnan(table.reward[3])


def test_damage_to_the_actions_or_the_settings_is_found(exp, tmp_path):
    log, path = logged(exp, tmp_path), tmp_path / "actions-0.bin"
    actions = np.fromfile(path, "<f4")
    actions[[8, 9, 10]] = 0.123, 0, np.nan
    actions[:-1].tofile(path)
    for number in range(3):
        with pytest.raises(rodent.RodentError, match="damaged"):
            log.episode(number)

    logged(exp, tmp_path)
    settings = json.loads((tmp_path / "settings.json").read_text())
    faster = settings["document"] | {"rat": {"start": [25, 50], "max_speed": 51}}
    for change, message in (
        ({"document": faster}, "settings were edited"),
        ({"engine_version": 0}, "engine version 0"),
        ({"schema_version": 2}, "Upgrade"),
        ({"max_steps": "many"}, "max_steps"),
    ):
        (tmp_path / "settings.json").write_text(json.dumps(settings | change))
        with pytest.raises(rodent.RodentError, match=message):
            rodent.open_log(tmp_path).episode(-1)


def test_what_is_no_log_is_refused_and_left_alone(exp, tmp_path):
    with pytest.raises(rodent.RodentError, match="not an episode log"):
        rodent.open_log(tmp_path)
    (tmp_path / "settings.json").write_text('{"theme": "dark"}')
    for folder in (tmp_path, tmp_path / "settings.json"):
        with pytest.raises(rodent.RodentError, match=r"not an episode log|Cannot write"):
            exp.training_env(log=folder)
    assert [path.name for path in tmp_path.iterdir()] == ["settings.json"]


def test_a_full_disk_is_reported_and_spoils_nothing(exp, tmp_path):
    resource = pytest.importorskip("resource")
    env = exp.training_env(max_steps=5, log=tmp_path, reward=lambda step: step.moved)
    play(env, 1)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2 * RECORD_BYTES + 9, limits[1]))
    try:
        with pytest.raises(rodent.RodentError, match=f"Cannot write .*{os.strerror(errno.EFBIG)}"):
            play(env, 2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    play(env, 1)
    assert [rebuilds(env.log, number) for number in range(len(env.log))] == [True] * 3


def test_curves_and_comparisons(exp, tmp_path):
    assert not exp.training_env(max_steps=5, log=tmp_path).log.plot().axes[0].lines
    log = logged(exp, tmp_path, 70)
    rewards = log.to_dataframe().reward.to_numpy()
    (curve,) = log.plot(tmp_path / "curve.png").axes[0].lines
    np.testing.assert_allclose(curve.get_ydata(), rewards.reshape(35, 2).mean(axis=1))
    table = log.compare()
    assert list(table.columns) == ["episode 0", "episode 69"]
    assert list(table.loc["reward"]) == list(rewards[[0, -1]])
    titles = [ax.get_title()[:9] for ax in log.plot_episodes(3, 4).axes if ax.get_title()]
    assert titles == ["Episode 3", "Episode 4"]
    for wrong in (70, -71, 1.5, "1"):
        with pytest.raises(rodent.RodentError, match="The log has 70"):
            log.episode(wrong)


@pytest.mark.parametrize("copies", [None, 100])
@pytest.mark.parametrize("logging", [False, True])
def test_memory_is_flat_over_100_000_episodes(exp, copies, logging, tmp_path):
    settings = {"max_steps": 1, "start": "random", "log": tmp_path if logging else None}
    env = exp.training_env(copies=copies, **settings)
    action, held = env.action_space.sample(), []
    tracemalloc.start()
    try:
        for episodes in (1_000, 100_000):
            for _ in range(episodes // (copies or 1)):
                env.reset(), env.step(action)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 50_000
    assert not logging or len(env.log) == 101_000
