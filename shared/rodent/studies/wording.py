"""What a study says of itself, the same in every output: its assumptions, methods and figures."""

import json
import math
from typing import Any

from rodent import __version__
from rodent.engine import ENGINE_VERSION
from rodent.schemas import Controller, Document
from rodent.schemas.fits import MISSED_ABOVE
from rodent.schemas.studies import SUBPOOLS, StudyPlan
from rodent.schemas.study_results import GroupResult, Interval, Kind, Needed, ReadoutResult

NONE = "n/a"
_ESTIMATES: dict[Kind, str] = {
    "continuous": (
        "Differences of means have Welch's interval, and Hedges' g has its large-sample one."
    ),
    "latency": (
        "A latency that never ended was censored at the end of that animal's run, and latencies "
        "were compared by their restricted means, from the Kaplan-Meier curve."
    ),
    "choice": "Differences between shares of choices have Newcombe's interval.",
}


def tests_sharing_alpha(plan: StudyPlan) -> int:
    others = len(plan.groups) - 1
    counts = {"none": 1, "groups": others, "groups_and_readouts": others * len(plan.readouts)}
    return counts[plan.power.correction]


def assumptions(plan: StudyPlan, groups: list[GroupResult]) -> list[str]:
    return [
        "Every animal is simulated, by an engineered model. Effects and power are conditional on "
        "that model and on these assumptions, and are no evidence about real animals.",
        *_assumed_effects(groups),
        *(
            f'Group "{group.name}": its animals are assumed to differ, by {overrides(own)}.'
            for group in plan.groups
            if (own := {n: v for n, v in group.overrides.items() if n.startswith("controller")})
        ),
        _variation(plan),
        comparisons(plan),
    ]


def _assumed_effects(groups: list[GroupResult]) -> list[str]:
    return [f'Group "{one.name}": {one.assumed_effect}' for one in groups if one.assumed_effect]


def _variation(plan: StudyPlan) -> str:
    spreads = ", ".join(f"{name} {sd:.3g}" for name, sd in plan.variation.items() if sd)
    if not spreads:
        return (
            "The animals are assumed not to vary: they differ only by chance, so real ones will "
            "probably need larger groups."
        )
    origin = {
        "study": "is the researcher's assumption",
        "experiment": "is assumed to be the experiment's own (controller.variation)",
        "default": "is a default assumption, measured in no animals",
    }[plan.variation_source]
    return (
        f"The variation between animals {origin}. Parameters are independent and log-normal, with "
        f"these standard deviations of their logarithms: {spreads}."
    )


def comparisons(plan: StudyPlan) -> str:
    alpha, shared = plan.power.alpha, tests_sharing_alpha(plan)
    begins = "Power is that of one two-sided comparison with the control, at alpha"
    if shared == 1:
        several = len(plan.groups) > 2 or len(plan.readouts) > 1
        return f"{begins} {alpha:g}{', with no correction for making several' * several}."
    among = "groups" if plan.power.correction == "groups" else "groups and read-outs"
    return f"{begins} {alpha / shared:.3g}: {alpha:g} over {shared} {among} (Bonferroni)." + (
        " No correction is made for having several read-outs."
        * (plan.power.correction == "groups" and len(plan.readouts) > 1)
    )


def _fitting(controller: Controller) -> list[str]:
    if not (controller.fit and controller.is_as_fitted):
        return []
    fit, used = controller.fit, [track for track in controller.fit.tracks if not track.held_out]
    kind = "simulated " * any(track.simulated for track in used)
    missed = [row.measure for row in fit.measures if row.missed]
    return [
        f"Those parameters were fitted to {len(used)} {kind}track{'s' * (len(used) > 1)}. On "
        f"held-out data, the measures of movement were off by {fit.mean_error:.0%} on average"
        + (f", and {listed(missed)} by over {MISSED_ABOVE:.0%}." if missed else ".")
    ]


def _can_end(document: Document) -> bool:
    return any(a.type == "end" for one in document.triggers if one.enabled for a in one.actions)


def methods(plan: StudyPlan, groups: list[GroupResult], readouts: list[ReadoutResult]) -> str:
    base, power = Document.model_validate(plan.experiment), plan.power
    clock = base.simulation
    cohorts = listed([f'"{group.name}" (n = {group.animals})' for group in plan.groups])
    tests: dict[str, list[str]] = {}
    for readout in readouts:
        tests.setdefault(readout.test, []).append(readout.id)
    used = listed([f"{test} ({', '.join(ids)})" for test, ids in tests.items()])
    given = base.controller.parameters.model_dump(exclude_none=True)
    tuned = [f"{name} {value:.3g}" for name, value in given.items()]
    has_gaps = any(one.pool.missing for readout in readouts for one in readout.groups)
    sentences = [
        f"Rats were simulated with Rodent Lab {__version__} (engine {ENGINE_VERSION}, study seed "
        f'{plan.seed}) in the experiment "{base.name}", for {clock.steps * clock.dt:,.10g} s in '
        f"steps of {clock.dt:g} s. Every result is of simulated animals.",
        *["A trigger could end a run sooner, and totals cover only the time that it lasted."]
        * any(_can_end(Document.model_validate(group.document)) for group in plan.groups),
        f"Each was the baseline rat, with the {base.controller.profile} profile"
        + (f" and {listed(tuned)}." if tuned else "."),
        *_fitting(base.controller),
        f"The groups were {cohorts}, of which the first was the control.",
        *(f'"{one.name}" had {overrides(one.overrides)}.' for one in plan.groups if one.overrides),
        *_assumed_effects(groups),
        _variation(plan),
        *(words for kind, words in _ESTIMATES.items() if any(r.kind == kind for r in readouts)),
        *["Animals with no ratio or no choice were counted, and left out of that read-out."]
        * has_gaps,
        f"Power was the share of {power.replicates:,} replicate studies at each size that detected "
        f"a difference, by {used}.",
        comparisons(plan),
        f"Each replicate drew its animals without replacement from one of {SUBPOOLS} separate "
        f"parts of a pool of {power.pool_size:,} simulated animals a group. The spread between "
        "the parts gave the Monte Carlo limits, which so include the error of a finite pool.",
        f"The animals needed for {percent(power.target)} power were interpolated between sizes.",
        "All intervals are 95 %, uncorrected, and conditional on the model and the assumptions.",
    ]
    return " ".join(sentences)


def overrides(made: dict[str, Any]) -> str:
    """Return what sets a group apart, but for an effect, which has a sentence of its own."""
    return listed(
        [
            "an assumed effect"
            if name == "treatment.effect" and value
            else f"{name} = {json.dumps(value, ensure_ascii=False)}"
            for name, value in made.items()
        ]
    )


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def starred(group: GroupResult) -> str:
    return group.name + "\N{NO-BREAK SPACE}*" * bool(group.assumed_effect)


def titled(readout: ReadoutResult) -> str:
    return f"{readout.label} ({readout.unit})" if readout.unit else readout.label


def percent(share: float) -> str:
    return f"{100 * share:.3g} %"


def estimate(interval: Interval | None) -> tuple[str, str]:
    """Return a value and its limits, to as many places as the limits' distance deserves."""
    if interval is None:
        return NONE, ""
    width = interval.high - interval.low
    places = min(max(1 - math.floor(math.log10(width)), 0), 6) if width > 0 else 2
    value, low, high = (f"{x:z,.{places}f}" for x in (interval.value, interval.low, interval.high))
    return value, f"{low} to {high}"


def chance(power: Interval | None) -> tuple[str, str]:
    if power is None:
        return NONE, ""
    value = "over 99" if power.value > 0.99 else f"{100 * power.value:.0f}"
    limits = f"{math.floor(100 * power.low)} to {math.ceil(100 * power.high)}"
    return f"{value} %", limits


def animals(needed: Needed, sizes: list[int]) -> tuple[str, str]:
    beyond = f"over {sizes[-1]}"
    if needed.low is None:
        return beyond, ""
    if needed.high == sizes[0]:
        return f"{sizes[0]}{' or fewer' * (sizes[0] > 2)}", ""
    limits = "" if needed.low == needed.high else f"{needed.low} to {needed.high or beyond}"
    return str(needed.animals or beyond), limits
