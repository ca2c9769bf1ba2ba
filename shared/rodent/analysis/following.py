"""Runs the engine along a recorded path, so that it is measured as a simulated one is."""

from typing import NamedTuple

import numpy as np

from rodent.analysis.summary import Times
from rodent.analysis.tables import Array
from rodent.engine import Simulation
from rodent.engine.kernels import following
from rodent.engine.kernels.state_layout import CLOSED, OPEN
from rodent.engine.kernels.world_layout import NONE
from rodent.engine.world import world_of
from rodent.schemas import Document

_SHORTEST_S, _LONGEST_S = 0.001, 1.0  # the range of a document's dt


class Path(NamedTuple):
    """Samples on the floor that all the document's arenas are laid out on."""

    time: Array
    x: Array
    z: Array
    moved: Array
    """The distance from the sample before. NaN where it went unseen, and is held in place."""
    simulated: bool


def follow(document: Document, path: Path, record: bool) -> tuple[Simulation, Times]:
    """Return a simulation with a step for each interval of the path, and what its times were."""
    document = on_clock_of(document, path.time, path.simulated)
    places = np.empty((len(path.time), 1, following.PLACING))
    for column, values in enumerate((path.x, path.z, path.moved)):
        places[:, 0, column] = values
    if not path.simulated:
        only_walls = np.array([CLOSED] + [OPEN] * len(document.doors), np.uint8)
        following.keep_to_sides(world_of(document).arrays.obstacles, only_walls, places[:, 0])
    document.rat.start = places[0, 0, :2].tolist()
    stopwatch = _Stopwatch(len(document.regions) + 1)
    simulation = Simulation(document, [0], record, times=path.time, readers=[stopwatch])
    if np.isnan(path.moved[0]):
        simulation.state.trail["region"][:, 0] = NONE
    simulation.advance(len(places) - 1, places[1:])
    totals = simulation.totals()
    first_seen = path.time[np.argmin(np.isnan(path.moved))]
    times = Times(
        duration=path.time[-1:],
        regions=stopwatch.seconds[None, :-1],
        first_entries=np.maximum(path.time[totals.region_first_step], first_seen),
        first_firings=path.time[totals.first_firing_step],
    )
    return simulation, Times(*(values.round(9) for values in times))


def on_clock_of(document: Document, time: Array, simulated: bool) -> Document:
    """Return a copy whose steps are a path's samples, and whose triggers leave it its course."""
    copy, dt = document.model_copy(deep=True), document.simulation.dt
    interval = float(time[-1]) / (len(time) - 1)
    copy.simulation.dt = min(max(round(interval, 12), _SHORTEST_S), _LONGEST_S)

    def sample_at(step: int) -> int:
        return int(np.searchsorted(time, round(step * dt, 9) - 1e-9))

    for scheduled in (*copy.doors, *copy.stimuli):
        for event in scheduled.events:
            event.step = sample_at(event.step)
    copy.treatment.administration_step = sample_at(copy.treatment.administration_step)
    copy.treatment.effect = None
    left_out = ("end",) if simulated else ("end", "passage")
    for trigger in copy.triggers:
        trigger.actions = [action for action in trigger.actions if action.type not in left_out]
    return copy


class _Stopwatch:
    """Adds each interval to the region that it ends in or, if an end went unseen, to a spare."""

    def __init__(self, regions: int) -> None:
        self.seconds = np.zeros(regions + 1)

    def __call__(self, trail: Array, times: Array) -> None:
        regions, unseen = trail["region"][0, : len(times)], len(self.seconds) - 1
        # Only the first and last samples of each stay matter.
        lasts = np.flatnonzero(regions[:-1] != regions[1:])
        rows = np.sort(np.concatenate([(0, len(times) - 1), lasts, lasts + 1]))
        regions, times = regions[rows], times[rows]
        counted = np.where(np.minimum(regions[:-1], regions[1:]) == NONE, unseen, regions[1:])
        self.seconds += np.bincount(counted, np.diff(times), len(self.seconds))
