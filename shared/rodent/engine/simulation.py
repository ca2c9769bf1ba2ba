"""A simulation in progress."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from rodent.engine.interventions import read_change, switches
from rodent.engine.kernels.state_layout import BLOCK, OVER, Rows
from rodent.engine.kernels.stepping import advance
from rodent.engine.kernels.world_layout import EVENT, Array, Fields
from rodent.engine.recorder import NO_ROWS, Recorder
from rodent.engine.scorer import Scorer
from rodent.engine.state import copy_state, probe_state, start_state
from rodent.engine.totals import Totals, seconds
from rodent.engine.trail import Reader, hand_over, steps_that_fit, with_trail
from rodent.engine.traits import Individuals, set_controller
from rodent.engine.world import world_of
from rodent.errors import RodentError
from rodent.geometry.islands import Island, island_at
from rodent.schemas import Document, Point, limits
from rodent.schemas.records import Intervention

Progress = Callable[[int], object]
"""Called now and then with the number of steps, over all rats, done since the last call."""

_BASELINE = np.empty((0, 0, 2))
_NO_EVENTS = np.empty(0, EVENT)
_WORK_A_CALL = 4_000_000  # about a tenth of a second, so that Ctrl-C is heard


class Simulation:
    """Up to `BLOCK` rats, a seed each, that run side by side and never meet.

    The document must have no errors, and must not change afterwards. `poses` replace its start.
    Its points are on the floor that all its arenas are laid out on. `readers` are shown the
    rats' footprints, and `times` are those of a track's samples, if that is what the steps are.
    """

    def __init__(
        self,
        document: Document,
        seeds: Sequence[int],
        record: bool = False,
        poses: Array | None = None,
        logged: bool = True,
        times: Array | None = None,
        readers: Sequence[Reader] = (),
        individuals: Individuals | None = None,
    ) -> None:
        self.document = document
        self.world = world_of(document)
        self.arrays = self.world.arrays
        self.state = start_state(document, self.arrays, seeds, record, logged and len(seeds) == 1)
        if poses is not None:
            rats = self.state.rats[0]
            for name in ("x", "z", "heading_x", "heading_z", "last_x", "last_z"):
                rats[name][: len(poses)] = poses[name.removeprefix("last_")]
        self.steps_done = 0
        self.controller, self._individuals = document.controller, individuals or {}
        self._set_controller()
        self.sources = document.stimuli
        """The sources, where they now stand."""
        self._fields: list[Fields] = []  # of each source, once any has been moved
        self.interventions: list[Intervention] = []
        self.happenings: list[tuple[int, int, int]] = []
        """What a lone rat's triggers have done, as HAPPENING has it."""
        self.has_ended = False
        """Whether triggers have ended every rat's run, so that no more steps are taken."""
        self._recorder = Recorder(len(document.stimuli)) if record else None
        if self._recorder:
            self._recorder.reserve(0, 1)
        self._look_around(rows=self.room(0, 1))
        self._times, self._readers = times, readers
        self._scorer = None
        if document.readouts:
            self._scorer = Scorer(self.world.scheme_of(document), len(seeds))
        if self._scorer or readers:
            self.state = with_trail(self.state)

    @property
    def rows(self) -> Rows | None:
        """The start and each step so far, if they are being recorded."""
        return self.room(0, self.steps_done + 1) if self._recorder else None

    @property
    def island(self) -> Island:
        """The arena that the first rat is in."""
        islands, rats = self.world.plan.islands, self.state.rats[0]
        return islands[int(island_at(islands, rats["x"][0], rats["z"][0])) if islands[1:] else 0]

    @property
    def position(self) -> Point:
        """The first rat's, in its arena's own coordinates."""
        island, rats = self.island, self.state.rats[0]
        return float(rats["x"][0] - island.x), float(rats["z"][0] - island.z)

    def advance(
        self, steps: int, actions: Array | None = None, progress: Progress | None = None
    ) -> None:
        """Take steps, by the baseline or by finite `actions` shaped (step, rat, turn and speed)."""
        self.make_room(self.steps_done + steps)
        work = self.state.size * (1 + len(self.sources)) + 10 * self.world.substeps_a_step
        longest = max(int(_WORK_A_CALL / work), 1)
        began = self.steps_done
        while (taken := self.steps_done - began) < steps and not self.has_ended:
            count, first = self.spell(min(longest, steps - taken)), self.steps_done + 1
            driving = _BASELINE if actions is None else actions[taken : taken + count]
            rows = self.room(first, first + count)
            try:
                advance(self.arrays, self.state, count, driving, _NO_EVENTS, rows, False)
            finally:  # Ctrl-C is raised as the kernel returns, with its steps already taken
                self.catch_up()
            if progress:
                progress((self.steps_done + 1 - first) * self.state.size)

    def spell(self, steps: int) -> int:
        """Return how many of these steps a kernel may now take, before the trail is full."""
        if not len(self.state.trail):
            return steps
        if not steps_that_fit(self.state):
            self._hand_over()
        return min(steps, steps_that_fit(self.state))

    def totals(self) -> Totals:
        """Return what has been measured so far. The readers, too, are brought up to date."""
        if len(self.state.trail):
            self._hand_over()
        scores = self._scorer.values() if self._scorer else np.empty((self.state.size, 1, 0))
        return Totals.of(self.state, scores)

    def _hand_over(self) -> None:
        hand_over(self.state, [*filter(None, [self._scorer]), *self._readers], self._clock)

    def _clock(self, steps: Any) -> Array:
        dt = self.document.simulation.dt
        return np.asarray(seconds(steps, dt) if self._times is None else self._times[steps])

    def catch_up(self) -> None:
        """Take note of what a kernel has done to the state."""
        rats = self.state.rats[0]
        self.steps_done = int(rats["step"][0])
        if not self.state.progress:
            return
        self.has_ended = bool((rats["status"][: self.state.size] == OVER).all())
        self.happenings += self.state.progress.log[: rats["logged"][0]].tolist()
        rats["logged"][0] = 0
        if len(self.happenings) > limits.TRIGGER_EVENTS:
            raise RodentError(
                f"By step {self.steps_done:,} the triggers have made over "
                f"{limits.TRIGGER_EVENTS:,} events, the most that a run lists. Run fewer steps, "
                "or use a batch, which only counts the firings."
            )

    def make_room(self, steps: int) -> None:
        """Get ready to run until `steps`, or refuse at once if that is over a limit."""
        if steps > limits.STEPS:
            raise RodentError(f"A run cannot be longer than {limits.STEPS:,} steps.")
        if steps * self.world.substeps_a_step > limits.ODOUR_SUBSTEPS:
            raise RodentError(
                f"Odour would need {steps * self.world.substeps_a_step:,.0f} substeps, over the "
                f"limit of {limits.ODOUR_SUBSTEPS:,}. Lower the odours' radius or diffusion, "
                "or run fewer steps."
            )
        if self._scorer and self.document.simulation.bin_s:
            self._scorer.make_room(float(self._clock(steps)))
        if self._recorder:
            self._recorder.reserve(self.steps_done + 1, steps + 1)

    def run_to(
        self,
        steps: int,
        interventions: Sequence[Intervention] = (),
        progress: Progress | None = None,
    ) -> None:
        """Run until `steps` are done, making each of the ordered interventions on the way."""
        self.make_room(steps)
        self.follow(
            steps, interventions, functools.partial(self.advance, progress=progress), progress
        )

    def follow(
        self,
        steps: int,
        interventions: Sequence[Intervention],
        take: Callable[[int], None],
        progress: Progress | None,
    ) -> None:
        """The same, with the steps taken by `take`. What is due after the run's end is left out."""
        for until, change in [*((made.step, made.change) for made in interventions), (steps, None)]:
            take(until - self.steps_done)
            if self.steps_done < until:
                if progress:
                    progress((steps - self.steps_done) * self.state.size)
                return
            if change:
                self.intervene(change)

    def intervene(self, change: object, author: str | None = None) -> None:
        """Make a change now, after any event that is due. A refused one changes nothing."""
        document, plan = self.document, self.world.plan
        made = read_change(document, plan, change)
        if moves := {name: to.position for name, to in made.stimuli.items() if to.position}:
            self._move_sources(moves)
        if made.controller:
            given = {
                name: getattr(made.controller, name) for name in made.controller.model_fields_set
            }
            self.controller = self.controller.model_copy(update=given)
            self._set_controller()
        self._look_around(switches(document, plan, made))
        self.catch_up()
        self.interventions.append(Intervention(step=self.steps_done, change=made, author=author))

    def copy(self) -> Self:
        """Return a twin that goes on by itself."""
        twin = copy.copy(self)
        twin.state, twin.interventions = copy_state(self.state), list(self.interventions)
        twin._scorer = self._scorer and self._scorer.copy()
        twin.happenings = list(self.happenings)
        twin._recorder = self._recorder and self._recorder.fork(self.steps_done + 1)
        return twin

    def exposures_at(self, points: Array) -> Array:
        """Return (source, point) exposures: what the first rat would sense, were it at each."""
        probes = probe_state(self.document, self.arrays, BLOCK)._replace(gas=self.state.gas)
        probes.shut[:] = self.state.shut[0]
        for name in ("active", "frame"):
            probes.senses[name] = self.state.senses[name][:, :1]
        rats = probes.rats[0]
        rats["shut_gates"] = self.state.rats["shut_gates"][0, 0]
        exposures = np.empty((len(probes.senses), len(points)))
        for first in range(0, len(points), BLOCK):
            some = points[first : first + BLOCK]
            rats["x"][: len(some)], rats["z"][: len(some)] = some.T
            advance(self.arrays, probes, 0, _BASELINE, _NO_EVENTS, NO_ROWS, True)
            exposures[:, first : first + BLOCK] = probes.senses["exposure"][:, : len(some)]
        return exposures

    def room(self, first: int, last: int) -> Rows:
        """Return where these rows go, once there is room for them."""
        return self._recorder.rows(first, last) if self._recorder else NO_ROWS

    def _set_controller(self) -> None:
        own, rules = self._individuals, self.arrays.rules
        set_controller(self.state, self.document, self.controller, own, rules)

    def _move_sources(self, moves: dict[str, Point]) -> None:
        sources, fields = list(self.sources), list(self._fields or self.world.fields_apart)
        for number, source in enumerate(self.sources):
            if source.id in moves:
                sources[number] = source.model_copy(update={"position": moves[source.id]})
                fields[number] = self.world.fields_of(sources[number])
        self.arrays, self.sources, self._fields = self.world.with_fields(fields), sources, fields

    def _look_around(self, events: Array = _NO_EVENTS, rows: Rows = NO_ROWS) -> None:
        advance(self.arrays, self.state, 0, _BASELINE, events, rows, True)
