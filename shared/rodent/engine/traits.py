"""Turns the baseline's parameters, which are rates per second, into chances and weights a beat."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from rodent.engine.kernels.state_layout import TRAITS, State
from rodent.engine.kernels.world_layout import Array, Rules
from rodent.schemas import Controller, Document
from rodent.schemas.controller import PARAMETER_RANGES
from rodent.schemas.effects import Effect

Individuals = Mapping[str, Array]
"""Parameters of the baseline with a value for each rat, in place of the document's."""


def set_controller(
    state: State, document: Document, controller: Controller, own: Individuals, rules: Rules
) -> None:
    dt, traits = rules.dt * rules.beat, state.traits
    given: dict[str, Any] = controller.resolved_parameters()
    given |= {name: _within_range(name, values) for name, values in own.items()}
    _set_traits(traits[:2], given, state.size, dt)
    if effect := document.treatment.assumed_effect:
        given |= {n: _within_range(n, given[n] * factor) for n, factor in effect.factors.items()}
        _set_traits(traits[2:], given, state.size, dt)
        _set_course(traits, effect, dt)
    kinds = {source.type for source in document.stimuli}
    reactions = {kind: controller.stimulus_response.reaction(kind) for kind in kinds}
    for sense, source in zip(state.senses, document.stimuli, strict=True):
        preference, steering_gain, sense["speed_change"] = reactions[source.type]
        sense["steering"] = preference * steering_gain


def _within_range(name: str, values: Any) -> Any:
    return np.clip(values, *PARAMETER_RANGES[name])


def _set_traits(traits: Array, given: dict[str, Any], rats: int, dt: float) -> None:
    made = {name: given[name] for name in given.keys() & set(TRAITS.names or ())}
    made["vigour_keep"], made["vigour_kick"] = _drift(given["speed_persistence_s"], 1.0, dt)
    made["swerve_keep"], made["swerve_kick"] = _drift(
        given["turn_persistence_s"], given["turn_noise"] * (math.pi / 180), dt
    )
    made["stop_chance"], made["start_chance"] = _switching(given["bout_s"], given["pause_s"], dt)
    made["covered_stop_chance"], made["covered_start_chance"] = _switching(
        given["bout_s"], given["pause_s"] * given["shelter_rest"], dt
    )
    made["memory_beats"] = given["memory_s"] / dt
    for name, values in made.items():
        traits[name][..., :rats] = values


def _drift(persistence: Any, spread: Any, dt: float) -> tuple[Any, Any]:
    """Return the share kept, and the noise added, a beat by a value that wanders about zero."""
    lost = np.minimum(dt / (persistence + dt / 2), 1.0)
    return 1 - lost, spread * np.sqrt(lost * (2 - lost))


def _switching(bout: Any, pause: Any, dt: float) -> tuple[Any, Any]:
    """Return the chances a beat of stopping and of starting, which keep the share spent moving."""
    scale = np.minimum(dt, np.minimum(bout, pause))
    return scale / bout, scale / pause


def _set_course(traits: Array, effect: Effect, dt: float) -> None:
    def left_after(seconds: float) -> float:
        halvings = seconds / effect.half_life_s if effect.half_life_s else 0
        return float(Decimal("0.5") ** Decimal(halvings))  # the same bits on every platform

    past_onset = effect.head_start_s - effect.onset_s
    traits["effect_rise"], traits["effect_keep"] = dt / (effect.onset_s or dt), left_after(dt)
    traits["first_rising"] = past_onset < 0
    traits["first_effect"] = (
        effect.head_start_s / effect.onset_s if past_onset < 0 else left_after(past_onset)
    )
