"""Looks for the baseline's parameters that give some measures."""

import numpy as np
from cmaes import CMA

from rodent.analysis.tables import Array
from rodent.fitting.measures import MOVEMENT, Bench, evened
from rodent.schemas import Document
from rodent.schemas.controller import PARAMETER_RANGES

GENERATIONS = 70
POPULATION = 32
_SETTLED = 15  # the last generations, whose means are averaged
# Most studies rest on distance. The two memories only keep the path's shape from going astray.
_WEIGHTS = {"mean_speed_cm_s": 2.0, "turning_memory_s": 0.5, "course_memory_s": 0.5}
# The measures answer these sharply, and wide first steps can strand the search far out in them.
_FIRST_SPREADS = {"run_speed": 0.3, "speed_variation": 0.5, "wall_following": 0.5}
_PULL_TO_START = 0.02  # keeps a parameter that the measures say nothing of where it was
_PULL_ON_BOUTS = 0.1  # a few long pauses give the same means as many short ones, but erratic trials
# A wider aimless turn overcomes the steering, and the rat spins. Smoothing hides such circles, so
# they would pass for slow walking while they add to every distance.
_WIDEST_SWERVE_DEG, _STEERED_BACK_S = 90.0, 0.5

_RANGES = {
    "run_speed": (0.5, 1000),
    "speed_variation": (0.05, 1.5),
    "speed_persistence_s": (0.1, 60),
    "bout_s": (0.3, 600),
    "pause_s": (0.1, 600),
    "turn_noise": (5, 3600),
    "turn_persistence_s": (0.05, 5),
    "wall_following": PARAMETER_RANGES["wall_following"],
    "curiosity": (0.05, 20),
    "doorway_pull": (0.01, 20),
    "shelter_pull": (0.01, 20),
    "shelter_rest": (0.1, 1000),
}


def free_parameters(document: Document) -> list[str]:
    """Return those that make a difference in this arena."""
    idle = set() if document.doors or document.arena.bridges else {"doorway_pull"}
    if not any(region.own_cover for region in document.regions):
        idle |= {"shelter_pull", "shelter_rest"}
    return [name for name in _RANGES if name not in idle]


def to_position(name: str, value: Array | float) -> Array:
    """Return where a value lies on the scale that is searched."""
    within = np.clip(value, *_RANGES[name])
    return np.asarray(np.arcsinh(within) if name == "wall_following" else np.log(within))


def values_at(names: list[str], positions: Array) -> dict[str, Array]:
    return {
        name: (np.sinh if name == "wall_following" else np.exp)(column).clip(*_RANGES[name])
        for name, column in zip(names, positions.T, strict=True)
    }


def _spinning(values: dict[str, Array]) -> Array:
    swerve = values["turn_noise"] * np.minimum(values["turn_persistence_s"], _STEERED_BACK_S)
    return np.asarray(np.log(np.maximum(swerve / _WIDEST_SWERVE_DEG, 1)))


def search(bench: Bench, wanted: Array, runs: int, seed: int) -> dict[str, float]:
    """Return parameters, by CMA-ES, which is not misled by the noise of fresh seeds."""
    names, given = free_parameters(bench.document), bench.document.controller.resolved_parameters()
    mean_speed, slow = (wanted[MOVEMENT.index(name)] for name in ("mean_speed_cm_s", "slow_share"))
    given["run_speed"] = mean_speed / max(1 - slow, 0.05)
    start = np.array([to_position(name, given[name]) for name in names])
    bounds = np.array([to_position(name, np.array(_RANGES[name])) for name in names])
    spreads = np.array([_FIRST_SPREADS.get(name, 1.0) for name in names])
    optimiser = CMA(
        start, 0.7, bounds, seed=seed % 2**32, population_size=POPULATION, cov=np.diag(spreads**2)
    )
    weights = np.ones(len(wanted))
    weights[[MOVEMENT.index(name) for name in _WEIGHTS]] = list(_WEIGHTS.values())
    pulls = np.array([_PULL_ON_BOUTS if name == "bout_s" else _PULL_TO_START for name in names])
    means = []
    for generation in range(GENERATIONS):
        tried = np.array([optimiser.ask() for _ in range(POPULATION)])
        values = values_at(names, tried)
        found = bench.measure(values, runs, seed + generation * POPULATION * runs)
        penalties = pulls * (tried - start), _spinning(values)
        misses = np.column_stack([weights * (evened(found) - evened(wanted)), *penalties])
        optimiser.tell(list(zip(tried, np.square(misses).sum(axis=1), strict=True)))
        means.append(optimiser.mean.copy())
    best = values_at(names, np.mean(means[-_SETTLED:], axis=0))
    return {name: float(f"{value:.3g}") for name, value in best.items()}
