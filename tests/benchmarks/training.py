"""Training environments through their public `step`, and runs driven by a network."""

import itertools
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime

import rodent
from tests.benchmarks.arenas import FOUR_ROOMS, four_rooms
from tests.benchmarks.peers import steps_per_second
from tests.benchmarks.timing import one_core, seconds

EPISODE = 1000
REWARD = {"reward": lambda step: (step.region == "north_east") - 0.1 * step.hit_wall}
EARLY_ENDS = REWARD | {"start": "random", "done": lambda step: step.hit_wall & (step.step > 100)}


def stepping(exp, copies=None, workers=1, **settings):
    """Return a function that takes an episode's worth of random steps, resets included."""
    env = exp.training_env(max_steps=EPISODE, copies=copies, workers=workers, **settings)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = itertools.cycle([env.action_space.sample() for _ in range(257)])

    def alone():
        for action in itertools.islice(actions, EPISODE):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    def together():
        for action in itertools.islice(actions, EPISODE):
            env.step(action)

    return together if copies else alone


def rate(exp, copies=None, **settings):
    return EPISODE * (copies or 1) / seconds(stepping(exp, copies, **settings), repeats=3)


def cost_ratio(first, second, rounds):
    """Time the two in turn, so that a change in the machine's load falls on both."""

    def spent(action):
        start = time.process_time()
        action()
        return time.process_time() - start

    first(), second()
    return statistics.median(spent(first) / spent(second) for _ in range(rounds))


def logging_cost(exp, copies, **settings):
    with tempfile.TemporaryDirectory() as folder:
        logged, plain = (stepping(exp, copies, log=log, **settings) for log in (folder, None))
        return f"{cost_ratio(logged, plain, {None: 201, 256: 31, 4096: 7}[copies]) - 1:.0%}"


def network_against_bare_loop(exp):
    random, steps = np.random.default_rng(0), exp.simulation.steps
    sizes = itertools.pairwise((31, 64, 64, 2))
    layers = [(random.normal(0, 0.1, size), np.full(size[1], 0.3)) for size in sizes]
    with tempfile.TemporaryDirectory() as folder:
        path = rodent.export_onnx(layers, Path(folder, "network.onnx"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(path, options)
        feed = {"observation": np.zeros((1, 31), np.float32)}

        def bare():
            for _ in range(steps):
                session.run(None, feed)

        def run():
            exp.run(model=path)

        return f"{steps / seconds(run):,.0f} steps/s, {cost_ratio(bare, run, 15):.2f}x"


def measure():
    exp, bare = rodent.experiment(FOUR_ROOMS), rodent.experiment(four_rooms() | {"stimuli": []})
    with one_core():
        peers = {None: steps_per_second("irsim")}
        peers |= {copies: steps_per_second("vmas", copies) for copies in (256, 4096)}

        def beside_peer(exp, copies, **settings):
            ours = rate(exp, copies, **settings)
            return f"{ours / 1e6:.2f} M steps/s, {ours / peers[copies]:,.0f}x"

        yield "ir-sim, four rooms and eight rays", f"{peers[None]:,.0f} steps/s", ""
        for copies in (256, 4096):
            yield f"VMAS, the same with {copies:,} copies", f"{peers[copies]:,.0f} steps/s", ""
        yield "One environment", beside_peer(exp, None), "100x; aim 200x"
        yield "4,096 copies, three stimuli", beside_peer(exp, 4096), "20x; aim 40x"
        yield "4,096 copies, no stimuli", beside_peer(bare, 4096), "40x; aim 80x"
        yield "256 copies, three stimuli", beside_peer(exp, 256), "30x; aim 60x"
        network = network_against_bare_loop(exp)
        yield "A run by a 64 x 64 network, against a bare loop", network, "0.6x; aim 0.9x"
        for copies in peers:
            name = f"{copies:,} copies" if copies else "One environment"
            yield f"{name}, with a reward", beside_peer(exp, copies, **REWARD), ""
            yield f"{name}, the cost of logging", logging_cost(exp, copies), "under 20%"
            early = logging_cost(exp, copies, **EARLY_ENDS)
            yield f"{name}, the same with episodes that end early", early, "under 20%"
        for name, copies in itertools.product(("mcsf", "complex_habitat"), (None, 4096)):
            timed = beside_peer(rodent.experiment(name), copies, start="random")
            yield f"{f'{copies:,} copies' if copies else 'One environment'} of `{name}`", timed, ""
    yield (
        "4,096 copies, two cores against one",
        f"{rate(exp, 4096, workers=2) / rate(exp, 4096):.2f}x",
        "",
    )
