import gymnasium
import numpy as np
import pytest

import rodent
from tests.training.support import busy, wander

TASK = {
    "max_steps": 30,
    "reward": lambda step: step.odour + (step.entered_region == "east") - 0.5 * step.hit_wall,
    "done": lambda step: step.hit_wall & (step.step % 3 == 0),
    "extra_obs": lambda step: [step.position, step.heading, step.action, step.region == "west"],
}


def same_bits(first, second):
    return first.tobytes() == second.tobytes()


@pytest.mark.parametrize(
    ("dt", "copies", "workers", "actions", "start"),
    [
        (0.1, 300, 3, "continuous", "random"),
        (0.03, 130, 1, "continuous", "random"),
        (0.03, 129, 8, "discrete", "experiment"),
        (0.5, 1, None, "discrete", "random"),
    ],
)
def test_a_copy_equals_a_single_environment_across_resets(dt, copies, workers, actions, start):
    exp, random, settings = busy(dt), np.random.default_rng(0), TASK | {"actions": actions}
    envs = exp.training_env(copies=copies, workers=workers, start=start, **settings)
    moves = wander(random, 120, copies)
    moves = random.integers(5, size=(120, copies)) if actions == "discrete" else moves
    first, steps = envs.reset(seed=40)[0], [envs.step(move) for move in moves]
    again = envs.reset()[0]
    envs.close()

    env, endings = exp.training_env(start=start, **settings), set()
    for copy in {*range(0, copies, 7), *range(copies)[-3:]}:
        assert same_bits(env.reset(seed=40 + copy)[0], first[copy])
        ended = False
        for number, (move, step) in enumerate(zip(moves[:, copy], steps, strict=True)):
            alone = (env.reset()[0], 0, False, False) if ended else env.step(move)
            assert same_bits(alone[0], step[0][copy])
            assert alone[1:4] == tuple(part[copy] for part in step[1:4])
            if ended := alone[2] or alone[3]:
                endings.add(number)
        assert same_bits(env.reset()[0], again[copy])
    assert len(endings) > min(copies, 30)


def test_restarting_at_once_gives_the_same_episodes(tmp_path):
    exp = busy(0.03)
    envs = exp.training_env(copies=140, start="random", log=tmp_path, **TASK)
    singles = {copy: exp.training_env(start="random", **TASK) for copy in (0, 5, 127, 139)}
    envs.reset(seed=1)
    for copy, env in singles.items():
        env.reset(seed=1 + copy)
    for moves in wander(np.random.default_rng(0), 100, 140):
        observations = envs.restart_ended(envs.step(moves)[0])
        for copy, env in singles.items():
            alone, _, terminated, truncated, _ = env.step(moves[copy])
            assert same_bits(
                env.reset()[0] if terminated or truncated else alone, observations[copy]
            )
    assert envs.log.episode(-1).summary()["steps"] == envs.log.to_dataframe().length.iloc[-1]


def test_make_vec_gives_the_native_environment_with_next_step_resets():
    made = gymnasium.make_vec("rodent/LightDarkBox-v0", 4, max_steps=3, reward=lambda step: 1)
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(made)
    assert made.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    assert envs.reset(seed=0)[0] in made.observation_space
    rewards = [envs.step(envs.action_space.sample())[1][0] for _ in range(20)]
    assert rewards == [1, 1, 1, 0] * 5
    assert list(envs.length_queue) == [3] * 20
    assert type(made).__name__ == "RodentVectorEnv"


def test_seeds_may_be_given_one_by_one_or_left_to_the_document(exp):
    envs = exp.training_env(copies=3, start="random")
    unseeded = envs.reset()[0]
    assert same_bits(unseeded, envs.reset(seed=np.int64(exp.seed))[0])
    assert same_bits(unseeded[::-1].copy(), envs.reset(seed=exp.seed + np.array([2, 1, 0]))[0])
    assert same_bits(envs.reset(seed=2**63 - 1)[0][1], envs.reset(seed=[0, None, None])[0][0])
    for wrong in ([1, 2], -1, 2**63, "1", [1, 2, 0.5]):
        with pytest.raises(rodent.RodentError, match="seed"):
            envs.reset(seed=wrong)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("actions", ["continuous", "discrete"])
def test_refused_actions_leave_every_copy_as_it_was(actions, workers):
    envs, twin = (
        busy().training_env(copies=200, workers=workers, actions=actions, max_steps=3) for _ in "ab"
    )
    envs.reset(), twin.reset()
    good = np.ones(envs.action_space.shape, int)
    spoiled = [np.r_[good[1:], good[:1] * np.nan]]
    if actions == "discrete":
        spoiled += [np.r_[good[1:], 5], np.r_[good[1:], -1], good * 1.5]
    for wrong in (*spoiled, good[1:], good[None], good[0], None, good.astype(str), [[1], [1, 2]]):
        with pytest.raises(rodent.RodentError, match=r"Actions must be|NaN"):
            envs.step(wrong)
        assert same_bits(envs.step(good)[0], twin.step(good)[0])


def test_actions_of_any_size_type_and_layout_are_clipped_alike(exp):
    envs, expected = exp.training_env(copies=3), None
    signs = np.array([[1, 1], [-1, 1], [0, -1]])
    sizes = (signs * 1e300, np.float32(1e9) * signs.astype("f4"), signs.tolist())
    for actions in (signs.astype("f4"), *sizes, np.asfortranarray(signs), signs.astype(">f2")):
        envs.reset()
        observations = envs.step(actions)[0]
        expected = observations if expected is None else expected
        assert same_bits(observations, expected)


def test_nothing_returned_is_reused_and_no_attribute_sizes_the_kernels_arrays(exp):
    envs = exp.training_env(copies=200, max_steps=2, reward=lambda step: step.x)
    envs.reset()
    first = envs.step(np.ones((200, 2)))[:4]
    kept = [part.copy() for part in first]
    envs.num_envs = 1
    assert envs.step(np.ones((200, 2)))[0].shape == envs.reset()[0].shape == (200, 31)
    assert all(map(same_bits, first, kept))
    envs.close()
    for use in (envs.reset, lambda: envs.step(np.ones((200, 2)))):
        with pytest.raises(rodent.RodentError, match=r"closed|reset"):
            use()


@pytest.mark.parametrize("copies", [1, 2, 3])
@pytest.mark.parametrize("extra", [lambda s: s.position, lambda s: np.array([s.x, s.z])])
def test_extra_observations_lie_the_right_way_round(exp, copies, extra):
    envs = exp.training_env(copies=copies, extra_obs=extra)
    assert envs.reset()[0][:, 31:].tolist() == [[25, 50]] * copies


@pytest.mark.parametrize("reward", [lambda s: 1 if s.hit_wall else 0, lambda s: float(s.x)])
def test_a_function_written_for_one_rat_is_told_how_to_serve_many(exp, reward):
    envs = exp.training_env(copies=2, reward=reward)
    envs.reset()
    with pytest.raises(rodent.RodentError, match=r"np\.where"):
        envs.step(np.zeros((2, 2)))
