import functools
import hashlib
import json

import numpy as np
import onnx
import onnxruntime
import pytest

import rodent
from tests.training.support import busy, layers, model, node, weights


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "policy.onnx"
    return rodent.export_onnx(layers(), path, env=busy().training_env(max_steps=40))


def as_function(path):
    session = onnxruntime.InferenceSession(path)
    return lambda seen: session.run(None, {"observation": seen[None]})[0][0]


def path_in_env(exp, policy, steps, **settings):
    seen = []
    env = exp.training_env(max_steps=steps, reward=lambda step: seen.append(step) or 0, **settings)
    observation, _ = env.reset()
    for _ in range(steps):
        observation = env.step(policy(observation))[0]
    return [[step.x, step.z, step.heading] for step in seen]


def path_of(run):
    return run.to_dataframe()[["x", "z", "heading"]][1:].to_numpy().tolist()


def test_an_exported_network_is_its_layers(exported):
    (first, bias), (second, last_bias) = layers()
    seen = np.random.default_rng(0).uniform(-1, 1, 31).astype(np.float32)
    expected = np.tanh(seen @ first + bias) @ second + last_bias
    np.testing.assert_allclose(as_function(exported)(seen), expected, atol=1e-5)
    onnx.checker.check_model(exported, full_check=True)


@pytest.mark.parametrize("start", ["experiment", "random", (70, 70, 200)])
def test_a_run_by_a_model_equals_its_episode(exported, start):
    exp, policy = busy(), as_function(exported)
    expected = path_in_env(exp, policy, 40, start=start)
    assert len(set(map(tuple, expected))) > 20
    for given in (exported, str(exported), exported.read_bytes(), policy):
        assert path_of(exp.run(40, model=given, start=start)) == expected


@pytest.mark.parametrize("form", [int, lambda n: np.eye(5)[n], lambda n: (np.array(n), None)])
def test_a_function_may_choose_among_the_discrete_actions(form):
    def choose(seen):
        return int((seen @ weights(5)).argmax())

    run = busy(0.03).run(60, model=lambda seen: form(choose(seen)))
    assert path_of(run) == path_in_env(busy(0.03), choose, 60, actions="discrete")


def test_a_batch_by_a_model_is_its_runs(exported):
    exp, changes = busy(), {5: {"doors": {"gate": True}}}
    batch = exp.run_batch([3, 4], 60, model=exported, start="random", changes=changes)
    runs = [exp.run(60, seed=n, model=exported, start="random", changes=changes) for n in (3, 4)]
    distances = [run.summary()["distance_cm"] for run in runs]
    assert list(batch.to_dataframe().distance_cm) == distances != distances[::-1]
    assert path_of(batch.run(seed=4)) == path_of(runs[1])
    assert batch.provenance["controller"] == runs[0].provenance["controller"]


def test_a_batch_whose_runs_would_all_be_one_says_so(exported):
    done = []
    with pytest.warns(rodent.RodentWarning, match="start='random'"):
        batch = busy().run_batch(range(3), 30, model=exported, progress=done.append)
    expected = busy().run(30, model=exported, summary_only=True).summary()["distance_cm"]
    assert list(batch.to_dataframe().distance_cm) == [expected] * 3
    assert sum(done) == 90


@pytest.mark.filterwarnings("ignore:.*region-unreachable")
def test_changes_act_on_a_model_as_the_same_events_would(exp, exported):
    changes = {0: {"doors": {"gate": False}}, 12: {"stimuli": {"lamp": False, "tone": True}}}
    changed, plain = exp.run(40, model=exported, changes=changes), exp.run(40, model=exported)
    exp.doors["gate"].events = [{"step": 0, "open": False}]
    exp.stimuli["lamp"].events = [{"step": 12, "active": False}]
    exp.stimuli["tone"].events = [{"step": 12, "active": True}]
    assert path_of(changed) == path_in_env(exp, as_function(exported), 40) != path_of(plain)


def test_a_model_senses_a_source_that_was_moved(exp):
    seen, changes = [], {3: {"stimuli": {"lamp": {"position": [20, 50]}}}}
    run = exp.run(8, model=lambda now: seen.append(now[15]) or [0, 0], changes=changes)
    assert seen == pytest.approx(list(run.to_dataframe()["lamp.exposure"][:-1]))
    assert seen[4] > 2 * seen[3]


def test_provenance_names_the_model(exp, exported, tmp_path):
    run = exp.run(5, model=exported)
    assert rodent.load_run(run.export(tmp_path / "run.json")).provenance["controller"] == {
        "type": "onnx",
        "name": "policy.onnx",
        "sha256": hashlib.sha256(exported.read_bytes()).hexdigest(),
        "episode_length": 40,
        "dt": 0.1,
    }
    sourceless = [eval(f"lambda seen: [0, {speed}]") for speed in (0.5, 1)]
    functions = (*sourceless, functools.partial(lambda speed, seen: [0, speed], 1))
    named = [exp.run(5, model=function).provenance["controller"] for function in functions]
    assert len({controller["sha256"] for controller in named}) == 3
    assert {(one["name"][-8:], one["episode_length"]) for one in named} == {("<lambda>", 5)}


def test_progress_stays_at_one_beyond_the_length_trained_with(exp):
    seen = []
    exp.run(7, model=lambda now: seen.append(now[-1]) or [0, 1], episode_length=4)
    assert seen == [0, 0.25, 0.5, 0.75, 1, 1, 1]


def test_another_dt_is_pointed_out(exported):
    with pytest.warns(rodent.RodentWarning, match=r"dt 0\.1 s.* 0\.03 s") as warned:
        busy(0.03).run(5, model=exported)
    assert warned[0].filename == __file__


def test_a_model_cannot_outrun_the_body(exp):
    rows = exp.run(30, model=lambda seen: [1e300, 1e300]).to_dataframe()[1:]
    assert list(rows.moved) == pytest.approx([5] * 30)
    assert list(rows.heading[:2]) == pytest.approx([45, 90])


def test_a_model_that_fails_after_its_check_is_stopped(exp):
    """It divides 0 by 0 at the start's x, which no trial observation has."""
    nodes = [
        node("Gather", "seen columns", "place", axis=1),
        node("Sub", "place start", "offset"),
        node("Div", "offset offset"),
    ]
    made = model(nodes, columns=[0, 1], start=np.array([-0.5, 7], "f4"))
    with pytest.raises(rodent.RodentError, match="step 1 is NaN"):
        exp.run(5, model=made.SerializeToString())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lambda seen: [np.nan if seen[-1] > 0.3 else 0, 1], "step 3 is NaN"),
        (lambda seen: [0, 1, np.nan, 0, 0], "NaN"),
        (lambda seen: [0, 1, 1], "five scores"),
        (lambda seen: None, "answered None"),
        (lambda seen: 5, "0 to 4"),
        ("absent.onnx", r"Cannot read 'absent\.onnx'"),
        (3, "model must be"),
    ],
)
def test_a_wrong_model_is_refused(exp, given, message):
    with pytest.raises(rodent.RodentError, match=message):
        exp.run(5, model=given)


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (layers()[1:], {}, "31 inputs"),
        ([], {}, "five scores"),
        (layers(3), {}, "five scores"),
        (len, {}, "Cannot export"),
        (layers(), {"episode_length": 0}, "episode_length"),
        (layers(), {"dt": "fast"}, "dt"),
        (layers(), {"env": "open_field"}, "training environment"),
        (layers(), {"normalisation": 1}, "Stable-Baselines3"),
    ],
)
def test_a_refused_export_writes_nothing(given, options, message, tmp_path):
    with pytest.raises(rodent.RodentError, match=message):
        rodent.export_onnx(given, tmp_path / "policy.onnx", **options)
    assert not list(tmp_path.iterdir())


def test_the_command_runs_a_model(command, exported):
    done = command("run", "t_maze", "--steps", 50, "--model", exported, "--json")
    assert json.loads(done.out) == rodent.experiment("t_maze").run(50, model=exported).summary()
    refused = command("run", "t_maze", "--model", "absent.onnx")
    assert refused.status == 1
    assert "absent.onnx" in refused.err
