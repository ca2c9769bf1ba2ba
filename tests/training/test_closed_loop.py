"""Triggers in environments, logs and runs by a model."""

import numpy as np
import pytest

import rodent
from tests.support.documents import action, build, passage, trigger
from tests.support.protocols import closed_loop_documents

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
DOCUMENTS, LENGTH = closed_loop_documents(ends=True), 70


@pytest.fixture(params=DOCUMENTS)
def exp(request):
    made = rodent.experiment(DOCUMENTS[request.param])
    made.dt = 0.05 if request.param == "own odour" else 0.1  # odour then spreads every other step
    return made


def test_each_copy_equals_a_single_environment_and_its_logged_episodes(exp, tmp_path):
    options = {"max_steps": LENGTH, "start": "random", "reward": lambda step: step.x + step.odour}
    copies, steps = 150, 250
    envs = exp.training_env(copies=copies, workers=2, log=tmp_path / "log", **options)
    actions = (
        np.random.default_rng(1).uniform((-0.4, 0.3), (0.4, 1), (steps, copies, 2)).astype("f4")
    )
    first, _ = envs.reset(seed=10)
    results = [envs.step(taken)[:4] for taken in actions]
    envs.close()
    assert all(np.any([result[part] for result in results]) for part in (2, 3))

    for copy in (0, 1, 2, 3, 127, 128, 149):
        env, resting = exp.training_env(**options), False
        assert np.array_equal(env.reset(seed=10 + copy)[0], first[copy])
        for taken, result in zip(actions, results, strict=True):
            alone = (env.reset()[0], 0, False, False) if resting else env.step(taken[copy])[:4]
            assert np.array_equal(alone[0], result[0][copy])
            assert alone[1:] == tuple(part[copy] for part in result[1:])
            resting = alone[2] or alone[3]

    log = rodent.open_log(tmp_path / "log")
    table = log.to_dataframe()
    for number in range(0, len(table), 15):
        ends = [e["step"] for e in log.episode(number).events if e["type"] == "end"]
        assert ends == [table.length[number]] * (table.outcome[number] == "terminated")


def test_a_model_sees_in_a_run_what_it_saw_in_training(exp):
    def policy(observation):
        return [0.3 * np.sin(90 * observation[[0, 15, 25, 30]].sum()) + (observation[6] < 0.08), 1]

    exp.rat.heading = 110
    exp.triggers.add(**trigger("timer", "west", action("end", delay_s=60)))
    env, rows = (
        exp.training_env(max_steps=2000, reward=lambda step: rows.append(step.position) or 0),
        [],
    )
    (observation, _), over = env.reset(), False
    while not over:
        observation, _, *ended, _ = env.step(policy(observation))
        over = any(ended)
    run = exp.run(2000, model=policy)
    assert np.array_equal(run.to_dataframe()[["x", "z"]][1:], rows)
    assert {"passage", "end"} <= {event["type"] for event in run.events}


def test_an_observation_is_scaled_by_the_arena_that_the_rat_is_in():
    annex = {
        "id": "annex",
        "width": 30,
        "depth": 40,
        "entry_points": [{"id": "in", "position": [6, 10], "heading": 0}],
    }
    exp = build(
        arenas=[annex],
        triggers=[
            trigger("go", [0, 0, 100, 100], passage("in", arena="annex"), action("mark", name="go"))
        ],
    )
    env, alone = exp.training_env(max_steps=9), build((30, 40), (6, 10)).training_env(max_steps=9)
    assert env.reset()[0][:2] == pytest.approx([-0.6, 0])
    alone.reset()
    assert env.step([0, 1])[0] == pytest.approx(alone.step([0, 1])[0], abs=1e-6)
