"""From tracks to a document with a fitted baseline, and a report on data that was held out."""

import dataclasses
import math
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from rodent.analysis.following import on_clock_of
from rodent.analysis.placing import path_on_floor
from rodent.analysis.tables import Array
from rodent.analysis.tracking import check_fit
from rodent.engine.simulation import Progress
from rodent.engine.world import steps_a_beat
from rodent.errors import RodentError, RodentWarning, shorten
from rodent.fitting import search, variation
from rodent.fitting.measures import (
    MOVEMENT,
    NEAR_WALLS,
    Bench,
    measure_names,
    measure_track,
    relative_errors,
    typical,
)
from rodent.schemas import Document, limits
from rodent.schemas.fits import FIT_PARTS, MISSED_ABOVE, Fit, FittedMeasure, FittedTrack
from rodent.tracks.track import Placed, Track
from rodent.validation.fits import check_fittable

SHORTEST_S = 30.0
LONGEST_TRIAL_S = 600.0
SLOWEST_RATE_HZ = 1.0
FEWEST_FOR_VARIATION = 3
_BLOCKS, _HELD_OUT_BLOCKS = 12, (1, 6, 10)
_SECONDS_A_CANDIDATE = 1200.0
_CHECKING_RUNS = 64
_POOR = 0.3
_MOTIONLESS = 0.99  # of the time slow


class _Animal(NamedTuple):
    track: Track
    placed: Placed

    @property
    def duration(self) -> float:
        return float(self.placed.time[-1])

    @property
    def time_seen(self) -> Array:
        """The seconds for which it had been tracked, at each sample."""
        time, tracked = self.placed.time, self.placed.tracked
        return np.append(0, np.cumsum(np.diff(time) * (tracked[1:] & tracked[:-1])))

    def measures(self, document: Document, held_out: bool | None = None) -> Array:
        """Of the blocks that are held out, of the others, or for None of all."""
        seen = self.time_seen
        is_held = np.isin((seen * (_BLOCKS / seen[-1])).astype(int), _HELD_OUT_BLOCKS)
        kept = np.ones_like(is_held) if held_out is None else is_held == held_out
        try:
            found = measure_track(document, self.placed, kept, self.track.simulated)
        except RodentError as error:
            raise RodentError(f"{self.track!r}: {error}") from None
        if held_out is None and found[MOVEMENT.index("slow_share")] > _MOTIONLESS:
            raise RodentError(
                f"{self.track!r} hardly ever moves, so it shows no gait. Check its scale and "
                "body part, or leave it out."
            )
        return found


def fit_baseline(
    document: Document,
    tracks: object,
    held_out: object,
    workers: int | None,
    progress: Progress | None,
) -> Document:
    check_fittable(document)
    animals = _place(document, tracks, "tracks")
    strangers = [] if held_out is None else _place(document, held_out, "held_out")
    _check_distinct(animals, strangers)
    measuring = document.model_copy(deep=True, update={"readouts": [NEAR_WALLS]})
    measuring.simulation.bin_s = None
    whole = np.array([animal.measures(measuring) for animal in animals])
    if strangers:
        given, kept_back = whole, np.array([animal.measures(measuring) for animal in strangers])
    else:
        given, kept_back = (
            np.array([animal.measures(measuring, held) for animal in animals])
            for held in (False, True)
        )
    wanted, unseen = typical(given), typical(kept_back)

    fitted = document.model_copy(deep=True)
    _make_body_able(fitted, given)
    measuring.rat = fitted.rat
    duration = float(np.median([animal.duration for animal in animals]))
    trial_s = min(duration, LONGEST_TRIAL_S)
    runs = math.ceil(round(_SECONDS_A_CANDIDATE / trial_s, 1))
    has_variation = len(animals) >= FEWEST_FOR_VARIATION
    trials = search.GENERATIONS * search.POPULATION * runs + _CHECKING_RUNS
    bench = _bench(measuring, animals, trial_s, workers)
    trials += 2 * variation.COHORT * has_variation
    bench = dataclasses.replace(
        bench, progress=progress and _in_parts(progress, trials * bench.steps)
    )

    seed = document.simulation.seed
    first_seed = int(np.random.default_rng(seed).integers(2**62))
    parameters = search.search(bench, wanted, runs, first_seed + variation.COHORT)
    controller = fitted.controller
    controller.parameters = controller.parameters.model_copy(update=parameters)
    if has_variation:
        ratio = float(np.mean([trial_s / animal.time_seen[-1] for animal in animals]))
        controller.variation = variation.estimate_variation(
            bench, parameters, whole, ratio, first_seed
        )
    alike = {name: np.full(_CHECKING_RUNS, value) for name, value in parameters.items()}
    simulated = typical(bench.measure(alike, 1, first_seed))
    controller.fit = Fit(
        tracks=[_described(a, False) for a in animals] + [_described(a, True) for a in strangers],
        seed=seed,
        parameters=parameters,
        measures=_compared(measure_names(document), wanted, unseen, simulated),
        mean_error=_mean_error(simulated, unseen),
        own_error=_mean_error(wanted, unseen),
    )
    if (error := _mean_error(simulated, wanted)) > _POOR:
        message = f"The baseline stays {error:.0%} from these tracks. See fit_report() for where."
        warnings.warn(message, RodentWarning, stacklevel=3)
    return fitted


def _check_distinct(animals: list[_Animal], strangers: list[_Animal]) -> None:
    """A copy would pass for an animal that is just like another, or for data not yet seen."""
    known: dict[object, int] = {}
    for number, animal in enumerate([*animals, *strangers]):
        record = animal.track.record
        whose = record.sha256, record.animal, record.body_part, record.options.x_column
        if (first := known.setdefault(whose, number)) != number:
            is_split = first < len(animals) <= number
            fault = "both fitted to and held out" if is_split else "the same as an earlier track"
            raise RodentError(f"{animal.track!r} is {fault}. Give it only once.")


def _place(document: Document, given: Any, what: str) -> list[_Animal]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    tracks: list[Any] = list(given) if is_several else [given]
    if not tracks or not all(isinstance(track, Track) for track in tracks):
        raise RodentError(
            f"{what} must come from rodent.read_track(file), not be {shorten(given)}."
        )
    if len(tracks) > limits.FIT_TRACKS:
        raise RodentError(f"A fit takes at most {limits.FIT_TRACKS} tracks, not {len(tracks):,}.")
    animals, arena = [], document.arena
    for track in tracks:
        placed = track.placed(arena.width, arena.depth, filtered=False)
        try:
            check_fit(arena, placed, path_on_floor(document, arena, placed, track.simulated)[1])
        except RodentError as error:
            raise RodentError(f"{track!r}: {error}") from None
        animals.append(_Animal(track, placed))
        if (
            round(animals[-1].time_seen[-1], 6) < SHORTEST_S
            or track.record.rate_hz < SLOWEST_RATE_HZ
        ):
            raise RodentError(
                f"{track!r} is too little to fit to. A track needs {SHORTEST_S:g} s outside its "
                f"gaps, at {SLOWEST_RATE_HZ:g} frame a second or more."
            )
    return animals


def _make_body_able(document: Document, measures: Array) -> None:
    """Raise the body's limits, where they would keep it from moving as the animals do."""
    most = dict(zip(MOVEMENT, measures.max(axis=0).tolist(), strict=False))
    rat = document.rat
    rat.max_speed = max(rat.max_speed, min(round(2 * most["top_speed_cm_s"], -1), 1000))
    rat.max_turn_rate = max(rat.max_turn_rate, min(round(6 * most["turning_deg_s"], -2), 1800))


def _bench(
    document: Document, animals: list[_Animal], trial_s: float, workers: int | None
) -> Bench:
    dt = document.simulation.dt
    beat_s = dt * steps_a_beat(dt)  # shorter steps only carry out the same decisions
    steps = round(trial_s / beat_s)
    frame_s = 1 / float(np.median([animal.track.record.rate_hz for animal in animals]))
    untreated = on_clock_of(document, np.arange(steps + 1) * beat_s, simulated=True)
    return Bench(untreated, steps, max(round(frame_s / beat_s), 1), workers, None)


def _in_parts(progress: Progress, steps: int) -> Progress:
    done = [0]

    def report(more: int) -> None:
        before, done[0] = done[0], done[0] + more
        progress((before + more) * FIT_PARTS // steps - before * FIT_PARTS // steps)

    return report


def _described(animal: _Animal, held_out: bool) -> FittedTrack:
    record = animal.track.record
    return FittedTrack(
        file=record.file,
        sha256=record.sha256,
        duration_s=round(animal.duration, 3),
        simulated=animal.track.simulated,
        held_out=held_out,
    )


def _mean_error(found: Array, wanted: Array) -> float:
    return round(float(relative_errors(found, wanted)[: len(MOVEMENT)].mean()), 4)


def _compared(names: list[str], wanted: Array, unseen: Array, found: Array) -> list[FittedMeasure]:
    """Leave out the regions that neither the animals nor the baseline entered."""
    values = np.array([wanted, unseen, found, relative_errors(found, unseen)]).T.round(4).tolist()
    return [
        FittedMeasure(
            measure=name, fitted_to=a, held_out=b, simulated=c, error=e, missed=e > MISSED_ABOVE
        )
        for name, (a, b, c, e) in zip(names, values, strict=True)
        if name in MOVEMENT or a or b or c
    ]
