# %% [markdown]
# # A rat that seeks the dark
#
# An evolution strategy trains a small network with NumPy alone. Each generation tries many
# variations of its weights at once, in one vector environment, and moves toward the better ones.
# It needs `pip install "rodent-lab[train]"`, and writes its results to the current folder.

# %%
import numpy as np

import rodent

VARIANTS, TRIALS, STEPS, GENERATIONS = 64, 16, 100, 50
SPREAD, RATE = 0.2, 0.1
SHAPES = [(31, 12), (1, 12), (12, 2), (1, 2)]  # weights and bias, twice

exp = rodent.experiment("light_dark_box")
envs = exp.training_env(
    copies=VARIANTS * TRIALS,
    max_steps=STEPS,
    start="random",
    reward=lambda step: step.region == "dark",
)

# %% [markdown]
# Every variant plays the same starts, so that luck favours none of them.

# %%
random = np.random.default_rng(0)


def score(variants):
    """Return the share of its time that each variant spends in the dark."""
    first, bias, second, last_bias = (part.astype(np.float32) for part in variants)
    seeds = np.tile(random.integers(2**32, size=TRIALS), VARIANTS)
    observations, _ = envs.reset(seed=seeds)
    total = np.zeros(envs.num_envs)
    for _ in range(STEPS):
        hidden = np.tanh(observations.reshape(VARIANTS, TRIALS, -1) @ first + bias)
        actions = hidden @ second + last_bias
        observations, rewards, *_ = envs.step(actions.reshape(-1, 2))
        total += rewards
    return total.reshape(VARIANTS, TRIALS).mean(axis=1) / STEPS


network = [random.normal(0, 0.1, shape) for shape in SHAPES]
network[-1][:] = 0, 0.5  # begin by walking
for generation in range(1, GENERATIONS + 1):
    halves = [random.normal(size=(VARIANTS // 2, *shape)) for shape in SHAPES]
    noise = [np.concatenate([half, -half]) for half in halves]
    scores = score([part + SPREAD * change for part, change in zip(network, noise, strict=True)])
    ranks = scores.argsort().argsort() / (VARIANTS - 1) - 0.5
    for part, change in zip(network, noise, strict=True):
        part += RATE / SPREAD * np.tensordot(ranks, change, 1) / VARIANTS
    if generation % 10 == 0:
        print(f"Generation {generation}: {scores.mean():.0%} of the time in the dark")

# %% [markdown]
# The network becomes one ONNX file, which then runs like any other controller. These runs are
# from starts that it has not seen, and the last begins in the light, facing away from the door.

# %%
layers = [(network[0], network[1][0]), (network[2], network[3][0])]
model = rodent.export_onnx(layers, "dark_seeker.onnx", env=envs)
envs.close()

for name, controller in (("Baseline", None), ("Trained", model)):
    batch = exp.run_batch(range(100), steps=300, start="random", model=controller)
    print(f"{name} rat: {batch.to_dataframe()['dark.time_s'].mean() / 30:.0%} in the dark")

exp.run(steps=300, model=model).plot("dark_seeker.png")
