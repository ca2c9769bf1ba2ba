"""From the outcomes of a study's pieces to what it found."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rodent import __version__
from rodent.analysis.occupancy import squares
from rodent.analysis.tables import Array
from rodent.engine import ENGINE_VERSION
from rodent.engine.simulation import Progress
from rodent.errors import RodentError, shorten
from rodent.geometry import whole_plan
from rodent.schemas import Document, Readout, limits
from rodent.schemas.definitions import definitions_of
from rodent.schemas.readouts import UNITS
from rodent.schemas.studies import SUBPOOLS, PlannedGroup, StudyPlan
from rodent.schemas.study_results import (
    Comparison,
    GroupResult,
    Kind,
    Measured,
    ReadoutResult,
    StudyRecord,
)
from rodent.studies import wording
from rodent.studies.animals import animals_of, random_words
from rodent.studies.detection import TESTS, Observed
from rodent.studies.estimates import describe, effect_size
from rodent.studies.pieces import Outcome
from rodent.studies.power import animals_needed, detections, draw_replicates, power_of

_KINDS: dict[str, Kind] = {"latency": "latency", "first_choice": "choice"}


class _Pool(NamedTuple):
    """All the simulated animals of a group, and which of them each replicate has."""

    group: PlannedGroup
    values: Array
    durations: Array
    visits: Array
    draws: Array

    def observed(self, readout: int, kind: Kind) -> Observed:
        values = self.values[readout]
        censored = np.isnan(values) & (kind == "latency")
        return Observed(np.where(censored, self.durations, values), censored)


def conclude(
    plan: StudyPlan, outcomes: Iterable[Outcome], progress: Progress | None = None
) -> StudyRecord:
    """Compare the groups. `progress` is given 0 now and then, so that it can stop this too."""
    ordered = sorted(outcomes, key=lambda outcome: outcome.piece)
    pools = [_pool(plan, number, ordered) for number in range(len(plan.groups))]
    base = Document.model_validate(plan.experiment)
    declared, definitions = {one.id: one for one in base.readouts}, definitions_of(base)
    alpha = plan.power.alpha / wording.tests_sharing_alpha(plan)
    groups = [_group_result(plan, pool) for pool in pools]
    readouts = [
        _readout_result(plan, pools, declared[name], definitions[name], alpha, progress)
        for name in plan.readouts
    ]
    return StudyRecord(
        engine_version=ENGINE_VERSION,
        library_version=__version__,
        plan=plan,
        assumptions=wording.assumptions(plan, groups),
        methods=wording.methods(plan, groups, readouts),
        test_alpha=alpha,
        sizes=plan.power.sizes,
        groups=groups,
        readouts=readouts,
    )


def _pool(plan: StudyPlan, number: int, outcomes: list[Outcome]) -> _Pool:
    group, power = plan.groups[number], plan.power
    own = [outcome for outcome in outcomes if outcome.piece.group == number]
    ends = [0, *(one.piece.first + one.piece.animals for one in own)]
    if ends != [*(one.piece.first for one in own), plan.simulated(group)]:
        raise RodentError(f"Pieces of group {shorten(group.name)} are missing or were given twice.")
    seed = int(random_words(plan.seed, group.name, "replicates", 0, 1)[0])
    most = min(power.pool_size // SUBPOOLS, limits.DRAWS_AT_ONCE // power.replicates)
    largest = max(*power.sizes, group.animals if group.animals <= most else 0)
    return _Pool(
        group,
        np.hstack([one.values for one in own]),
        np.hstack([one.durations for one in own]),
        np.sum([one.visits for one in own], axis=0),
        draw_replicates(seed, power.pool_size, power.replicates, largest),
    )


def _group_result(plan: StudyPlan, pool: _Pool) -> GroupResult:
    group, document = pool.group, Document.model_validate(pool.group.document)
    seeds, parameters = animals_of(plan, group, 0, group.animals)
    effect = document.treatment.assumed_effect
    return GroupResult(
        name=group.name,
        assumed_effect=effect.in_words() if effect else None,
        seeds=seeds,
        parameters={name: values.tolist() for name, values in parameters.items()},
        occupancy=(pool.visits * document.simulation.dt / group.animals).round(6).tolist(),
        square_cm=squares(whole_plan(document).arena)[1],
    )


def _readout_result(
    plan: StudyPlan,
    pools: list[_Pool],
    readout: Readout,
    definition: str,
    alpha: float,
    progress: Progress | None,
) -> ReadoutResult:
    kind, sizes = _KINDS.get(readout.type, "continuous"), plan.power.sizes
    (test_name, test), equal = TESTS[kind], [(size, size) for size in sizes]
    everyone = [pool.observed(plan.readouts.index(readout.id), kind) for pool in pools]
    cohorts = [one.at(np.s_[: p.group.animals]) for one, p in zip(everyone, pools, strict=True)]
    horizon = _horizon(pools, [*everyone, *cohorts]) if kind == "latency" else None
    measured = [
        Measured(
            group=pool.group.name,
            values=[None if np.isnan(value) else value for value in cohort.values.tolist()],
            censored=cohort.censored.tolist(),
            cohort=describe(kind, cohort, horizon),
            pool=describe(kind, whole, horizon),
        )
        for pool, cohort, whole in zip(pools, cohorts, everyone, strict=True)
    ]
    control, comparisons = everyone[0].at(pools[0].draws), []
    for pool, whole, own in list(zip(pools, everyone, measured, strict=True))[1:]:
        if progress:
            progress(0)
        fits = all(one.group.animals <= one.draws.shape[1] for one in (pool, pools[0]))
        pairs = equal + [(pool.group.animals, pools[0].group.animals)] * fits
        detected = detections(test, alpha, whole.at(pool.draws), control, pairs)
        curve = power_of(detected, pairs, plan.power.pool_size)
        comparisons.append(
            Comparison(
                group=own.group,
                cohort=effect_size(own.cohort, measured[0].cohort),
                pool=effect_size(own.pool, measured[0].pool),
                power=curve[: len(sizes)],
                planned_power=curve[-1] if fits else None,
                needed=animals_needed(sizes, curve[: len(sizes)], plan.power.target),
            )
        )
    # Neighbouring replicates are from different subpools, so they share no animal.
    chance = detections(test, alpha, control.at(np.s_[1:]), control.at(np.s_[:-1]), equal)
    return ReadoutResult(
        id=readout.id,
        label=readout.label or readout.id,
        unit=UNITS.get(readout.type, ""),
        definition=definition,
        kind=kind,
        test=test_name,
        horizon_s=horizon,
        groups=measured,
        comparisons=comparisons,
        false_positive_rate=chance.mean(axis=1).tolist(),
    )


def _horizon(pools: list[_Pool], samples: list[Observed]) -> float:
    """Return how far every sample's curve is known: all the trial, unless triggers end it."""
    lasts = [(one.values.max(), one) for one in samples]
    open_ends = [last for last, one in lasts if one.censored[one.values == last].any()]
    return float(min(open_ends, default=max(pool.durations.max() for pool in pools)))
