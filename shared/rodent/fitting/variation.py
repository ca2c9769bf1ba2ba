"""How much animals differ, beyond what chance makes of one animal's trials."""

import numpy as np
from scipy.optimize import nnls

from rodent.analysis.tables import Array
from rodent.fitting.measures import Bench, evened

COHORT = 256
VARIED = ("run_speed", "pause_s", "turn_noise", "wall_following", "shelter_rest")
"""The parameters whose effects can be told apart in a few tracks."""
_PROBE = 0.25
_MOST = 1.0


def estimate_variation(
    bench: Bench, parameters: dict[str, float], observed: Array, length_ratio: float, seed: int
) -> dict[str, float]:
    """Return the SDs of log parameters that give the covariance of `observed` (animal, measure).

    Two simulated cohorts show what chance does to the measures, and what each parameter does.
    `length_ratio` is a simulated trial's length over a track's, which scales the former.
    """
    names = [name for name in VARIED if name in parameters]
    alike = {name: np.full(COHORT, value) for name, value in parameters.items()}
    logarithms = np.random.default_rng(seed).normal(0, _PROBE, (COHORT, len(names)))
    unlike = alike | {n: alike[n] * np.exp(v) for n, v in zip(names, logarithms.T, strict=True)}
    by_chance, varied = (evened(bench.measure(cohort, 1, seed)) for cohort in (alike, unlike))
    slopes = np.linalg.lstsq(logarithms - logarithms.mean(axis=0), varied - varied.mean(axis=0))[0]

    chance = np.cov(by_chance.T) * length_ratio
    seen = np.cov(evened(observed).T)
    scales = np.sqrt(np.diag(chance) + np.diag(seen)) + 0.01
    per_pair = np.outer(scales, scales)
    effects = np.array([(np.outer(slope, slope) / per_pair).ravel() for slope in slopes])
    variances, _ = nnls(effects.T, ((seen - chance) / per_pair).ravel())
    deviations = np.minimum(np.sqrt(variances), _MOST).round(3)
    return dict(zip(names, deviations.tolist(), strict=True))
