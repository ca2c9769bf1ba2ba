"""Rats that something outside steers, step by step, from what they observe."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from rodent.engine.kernels.bound import bind
from rodent.engine.kernels.episode_layout import (
    EPISODE,
    FACTS,
    OBSERVATIONS,
    PROGRESS,
    VIEW,
    Episodes,
    Rig,
    Starts,
)
from rodent.engine.kernels.episodes import drive
from rodent.engine.kernels.state_layout import BLOCK, Rows, State
from rodent.engine.kernels.world_layout import Array, World
from rodent.engine.odour_history import odour_history
from rodent.engine.recorder import NO_ROWS
from rodent.engine.simulation import Progress, Simulation
from rodent.engine.starts import fixed_start
from rodent.engine.state import aligned, blank_state, probe_state
from rodent.engine.world import world_of
from rodent.errors import RodentError
from rodent.schemas import Document, limits
from rodent.schemas.records import Intervention

Stepper = Callable[[int, Array], bool]
"""Takes 0 or 1 steps, and fills a flat, contiguous float32 array. False if an action is NaN."""

_STEPS_A_REPORT = 1000


class Controller(Protocol):
    """Whatever chooses a rat's actions in place of the baseline."""

    def connect(self, observation: Array, action: Array) -> Callable[[], object]:
        """Return a function that reads the (1, 31) float32 array, and fills the (1, 2) one."""


def _episodes(
    document: Document,
    world: World,
    count: int,
    length: int,
    starts: Starts,
    facts: bool,
    digests: bool,
) -> Episodes:
    return Episodes(
        starts=starts,
        fresh=blank_state(document, world, 1),
        length=length,
        actions=np.zeros((count, 2), np.float32),
        restart=np.zeros(count, bool),
        current=np.zeros(count, EPISODE),
        over=np.zeros(count, bool),
        facts=np.zeros((len(FACTS), count * facts)),
        digests=digests,
    )


def _stepper(
    document: Document, world: World, state: State, rows: Rows, episodes: Episodes, blocks: range
) -> Stepper:
    sides, view = probe_state(document, world, BLOCK), aligned(1, VIEW)
    rig = Rig(world, state, rows, episodes, blocks.start, blocks.stop, sides, view)
    return bind(drive, rig, 1, np.empty(0, np.float32))


def _check_room_for_air(one: State, count: int) -> None:
    most = limits.ODOUR_HISTORY_BYTES // (one.gas.nbytes + one.openness.nbytes)
    if count > most:
        raise RodentError(
            "Triggers on doors or odours give each copy odour fields of its own, and "
            f"{limits.ODOUR_HISTORY_BYTES / 1e9:g} GB holds those of {most:,}. Use fewer copies."
        )


class Copies:
    """Rats in their own episodes, as training environments need them.

    Set `episodes.actions` and `episodes.restart`, then call each of `steppers`, on any threads.
    """

    def __init__(
        self,
        document: Document,
        count: int,
        length: int,
        starts: Starts,
        *,
        in_step: bool,
        facts: bool,
        digests: bool,
        shares: int = 1,
    ) -> None:
        """`in_step` promises a lone rat that restarts only without a step; it needs no history."""
        world, own_air = world_of(document).arrays, world_of(document).own_air
        if own_air:
            _check_room_for_air(blank_state(document, world, 1), count)
        state = blank_state(document, world, count)
        self.can_end = bool(world.protocol and world.protocol.can_end)
        if in_step or own_air:
            Simulation(document, [0]).make_room(length)
        else:
            gas, history = odour_history(document, length)
            state = state._replace(gas=gas, history=history)
        self.state = state
        self.episodes = _episodes(document, world, count, length, starts, facts, digests)
        shares = min(shares, len(state.rats))
        bounds = [len(state.rats) * share // shares for share in range(shares + 1)]
        self.steppers = [
            _stepper(document, world, state, NO_ROWS, self.episodes, range(first, last))
            for first, last in itertools.pairwise(bounds)
        ]


class Pilot:
    """Steers a one-rat simulation by a controller's actions.

    The controller acts on what it observed before the changes made at that step, as in a training
    environment, so call `observe` before each intervention.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._observation = np.zeros(OBSERVATIONS, np.float32)
        self._observed_at = -1

    def observe(self) -> None:
        if self._observed_at != self._simulation.steps_done:
            self._bind(1)[0](0, self._observation)
            self._observed_at = self._simulation.steps_done

    def steer(
        self,
        controller: Controller,
        episode_length: int,
        steps: int,
        progress: Progress | None = None,
    ) -> None:
        simulation, observation = self._simulation, self._observation
        simulation.make_room(end := simulation.steps_done + steps)
        self.observe()
        observation[PROGRESS] = min(simulation.steps_done / episode_length, 1)
        step, actions = self._bind(episode_length, end)
        decide = controller.connect(observation[None], actions)
        logged = simulation.state.rats["logged"][0].data
        while not simulation.has_ended and (first := simulation.steps_done) < end:
            try:
                for taken in range(simulation.spell(min(end - first, _STEPS_A_REPORT))):
                    decide()
                    if not step(1, observation):
                        raise RodentError(
                            f"The model's action for step {first + taken + 1} is "
                            "NaN. Check its weights, and any division or logarithm in it."
                        )
                    if logged[0]:  # a trigger may have ended the run
                        break
            finally:
                simulation.catch_up()
                self._observed_at = simulation.steps_done
            if progress:
                progress(simulation.steps_done - first)

    def _bind(self, episode_length: int, last_row: int = 0) -> tuple[Stepper, Array]:
        """The arrays change when a source moves or the rows grow, so each spell binds anew."""
        simulation, document = self._simulation, self._simulation.document
        world, start = simulation.arrays, fixed_start(document)
        episodes = _episodes(document, world, 1, episode_length, start, False, False)
        rows = simulation.room(0, last_row + 1)
        return _stepper(
            document, world, simulation.state, rows, episodes, range(1)
        ), episodes.actions


def run_controlled(
    simulation: Simulation,
    controller: Controller,
    episode_length: int,
    steps: int,
    interventions: Sequence[Intervention] = (),
    progress: Progress | None = None,
) -> None:
    """Run a one-rat simulation until `steps` are done, by a controller's actions."""
    simulation.make_room(steps)
    steer = functools.partial(
        Pilot(simulation).steer, controller, episode_length, progress=progress
    )
    simulation.follow(steps, interventions, steer, progress)
