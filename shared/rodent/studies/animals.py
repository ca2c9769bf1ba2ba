"""A study's animals. Each follows from the study's seed, its group's name and its number."""

import hashlib
import json
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from rodent.analysis.tables import Array
from rodent.schemas import Controller
from rodent.schemas.controller import PARAMETER_RANGES
from rodent.schemas.studies import PlannedGroup, StudyPlan

_SEED_BITS = 48  # which spreadsheets and JavaScript keep whole
_WORDS_A_COUNT = 4


class Animals(NamedTuple):
    seeds: list[int]
    parameters: dict[str, Array]


def random_words(seed: int, group: str, purpose: str, first: int, count: int) -> Array:
    """Return a stretch of an endless row of random 64-bit numbers, the same on any machine."""
    key = hashlib.sha256(json.dumps([seed, group, purpose]).encode()).digest()[:16]
    stream = np.random.Philox(counter=first, key=int.from_bytes(key))
    return stream.random_raw(_WORDS_A_COUNT * count)[::_WORDS_A_COUNT]


def animals_of(plan: StudyPlan, group: PlannedGroup, first: int, count: int) -> Animals:
    """Return some of a group's animals, counting from 0."""
    medians = Controller.model_validate(group.document["controller"]).resolved_parameters()

    def bits(purpose: str, width: int) -> Array:
        return random_words(plan.seed, group.name, purpose, first, count) >> (64 - width)

    parameters = {}
    for name, spread in sorted(plan.variation.items()):
        normal = ndtri((bits(name, 52) + 0.5) / 2**52)
        factors = np.exp(spread * normal).round(6)  # so that no libm's last bit matters
        parameters[name] = np.clip(medians[name] * factors, *PARAMETER_RANGES[name])
    return Animals(bits("seed", _SEED_BITS).tolist(), parameters)
