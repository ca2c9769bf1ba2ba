"""How much animals differ, beyond what chance makes of one animal's trials."""

import numpy as np
from scipy.optimize import nnls

from rodent.analysis.tables import Array
from rodent.fitting.measures import Bench, evened
from rodent.schemas.studies import DEFAULT_VARIATION

COHORT = 256
USUAL = {name: DEFAULT_VARIATION[name] for name in ("run_speed", "pause_s", "wall_following")}
USUAL |= {"turn_noise": 0.15, "shelter_rest": 0.25}
"""The parameters whose effects can be told apart, and what is assumed where tracks say little."""
_DOUBT = 2.0  # how far a real variance may be from the usual one, in multiples of it
_RESAMPLES = 200
_MOST = 1.0


def estimate_variation(
    bench: Bench, parameters: dict[str, float], observed: Array, length_ratio: float, seed: int
) -> dict[str, float]:
    """Return the SDs of log parameters that give the covariance of `observed` (animal, measure).

    Two simulated cohorts show what chance does to the measures, and what each parameter does.
    `length_ratio` is a simulated trial's length over a track's, which scales the former.
    """
    names, random = [name for name in USUAL if name in parameters], np.random.default_rng(seed)
    usual = np.array([USUAL[name] for name in names])
    alike = {name: np.full(COHORT, value) for name, value in parameters.items()}
    logarithms = random.normal(0, usual, (COHORT, len(names)))
    unlike = alike | {n: alike[n] * np.exp(v) for n, v in zip(names, logarithms.T, strict=True)}
    by_chance, varied = (evened(bench.measure(cohort, 1, seed)) for cohort in (alike, unlike))
    slopes = np.linalg.lstsq(logarithms - logarithms.mean(axis=0), varied - varied.mean(axis=0))[0]
    chance = np.cov(by_chance.T)
    found = _variances(evened(observed), chance * length_ratio, slopes)

    # A few short tracks can show no variation by luck, and a study would then ask for too few
    # animals. So each estimate is trusted as far as it proves right for as many simulated ones.
    samples = varied[random.integers(COHORT, size=(_RESAMPLES, len(observed)))]
    errors = np.array([_variances(sample, chance, slopes) for sample in samples]) / usual**2 - 1
    trust = _DOUBT**2 / (_DOUBT**2 + np.square(errors).mean(axis=0))
    deviations = np.sqrt(trust * found + (1 - trust) * usual**2)
    return dict(zip(names, np.minimum(deviations, _MOST).round(3).tolist(), strict=True))


def _variances(animals: Array, chance: Array, slopes: Array) -> Array:
    seen = np.cov(animals.T)
    scales = np.sqrt(np.diag(chance) + np.diag(seen)) + 0.01
    per_pair = np.outer(scales, scales)
    effects = np.array([(np.outer(slope, slope) / per_pair).ravel() for slope in slopes])
    return np.asarray(nnls(effects.T, ((seen - chance) / per_pair).ravel())[0])
