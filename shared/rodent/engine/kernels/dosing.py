"""A treatment's assumed effect, as it rises and fades in each rat."""

import numpy as np

from rodent.engine.kernels.compiling import seldom
from rodent.engine.kernels.maths import most
from rodent.engine.kernels.state_layout import NOT_DUE, TRAIT_COUNT
from rodent.engine.kernels.world_layout import Array, Record

_FULL = 1 - 1e-9  # which a sum of rounded rises may fall short of


@seldom
def follow_course(rats: Record, traits: Array, count: int) -> None:
    """Move each rat's effect on by a beat, and blend its traits by that much.

    A further dose makes the effect rise again from where it is. Doses do not add up.
    """
    course = traits[1]
    for i in range(count):
        effect = rats.effect[i]
        effect = (
            effect + course.effect_rise[i] if rats.rising[i] else effect * course.effect_keep[i]
        )
        if rats.step[i] >= rats.dose_at[i]:
            effect = most(rats.effect[i], course.first_effect[i])
            rats.rising[i], rats.dose_at[i] = course.first_rising[i] > 0, NOT_DUE
        rats.rising[i] &= effect < _FULL
        rats.effect[i] = effect if effect < _FULL else 1.0
    values = traits.view(np.float64)
    size = len(values) // 3
    for trait in range(TRAIT_COUNT):
        first = np.uint64(trait * len(rats.effect))
        for i in range(np.uint64(count)):
            untreated, full = values[size + first + i], values[2 * size + first + i]
            values[first + i] = untreated + rats.effect[i] * (full - untreated)
