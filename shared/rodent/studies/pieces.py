"""A study's simulation, as pieces that can be run anywhere, in any order, with the same result."""

import io
from typing import NamedTuple

import numpy as np

from rodent.analysis.occupancy import squares
from rodent.analysis.summary import summary_arrays
from rodent.analysis.tables import Array
from rodent.engine import simulate_batch
from rodent.engine.kernels.state_layout import BLOCK
from rodent.engine.kernels.world_layout import NONE
from rodent.engine.simulation import Progress
from rodent.engine.trail import Reader
from rodent.geometry import whole_plan
from rodent.schemas import Arena, Document
from rodent.schemas.readouts import Ratio
from rodent.schemas.studies import StudyPlan
from rodent.studies.animals import animals_of

STEPS_A_PIECE = 12_000_000  # about half a second of one core


class Piece(NamedTuple):
    """Some animals of the group at one position in the plan."""

    group: int
    first: int
    animals: int


class Outcome(NamedTuple):
    """What the animals of a piece did."""

    piece: Piece
    values: Array
    """(read-out, animal), with NaN for what never happened."""
    durations: Array
    visits: Array
    """The steps that those of the cohort ended in each (z, x) square. Whole, so sums are exact."""

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez_compressed(content, *self)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Outcome":
        with np.load(io.BytesIO(content)) as arrays:
            piece, *rest = arrays.values()
        return cls(Piece(*piece.tolist()), *rest)


def pieces_of(plan: StudyPlan, steps_a_piece: int = STEPS_A_PIECE) -> list[Piece]:
    """Divide the work. No result depends on how."""
    fitting = max(steps_a_piece // plan.steps, 1)
    size = fitting // BLOCK * BLOCK or fitting
    return [
        Piece(number, first, min(size, plan.simulated(group) - first))
        for number, group in enumerate(plan.groups)
        for first in range(0, plan.simulated(group), size)
    ]


def simulate_piece(
    plan: StudyPlan, piece: Piece, workers: int | None = 1, progress: Progress | None = None
) -> Outcome:
    """Run a piece. `progress` hears of steps as they are done, and stops the work by raising."""
    group = plan.groups[piece.group]
    document = _measuring_only(Document.model_validate(group.document), plan.readouts)
    arena = whole_plan(document).arena
    seeds, parameters = animals_of(plan, group, piece.first, piece.animals)
    maps = [np.zeros(squares(arena)[0], np.int64)]

    def reader_of(some: slice) -> Reader:
        in_cohort = group.animals - piece.first - some.start
        if in_cohort <= 0:
            return lambda trail, times: None
        maps.append(own := np.zeros_like(maps[0]))  # one each, since threads call them
        return lambda trail, times: _add_visits(own, arena, trail[:in_cohort, 1 : len(times)])

    totals = simulate_batch(
        document,
        seeds,
        plan.steps,
        workers=workers,
        progress=progress,
        individuals=parameters,
        reader_of=reader_of,
    )
    summary = summary_arrays(document, totals)
    values = np.array([summary["readouts"][name] for name in plan.readouts])
    return Outcome(piece, values, summary["duration_s"], np.sum(maps, axis=0))


def _measuring_only(document: Document, wanted: list[str]) -> Document:
    """Leave out the time bins and the read-outs that nobody asked for, which cost time."""
    ratios = [one for one in document.readouts if isinstance(one, Ratio) and one.id in wanted]
    needed = {*wanted, *(name for ratio in ratios for name in (*ratio.of, *ratio.over))}
    document.simulation.bin_s = None
    return document.model_copy(
        update={"readouts": [r for r in document.readouts if r.id in needed]}
    )


def _add_visits(visits: Array, arena: Arena, footprints: Array) -> None:
    seen = footprints["region"] != NONE
    rows, columns = (
        (footprints[axis][seen] * (count / side)).astype(np.intp).clip(0, count - 1)
        for axis, side, count in zip("zx", (arena.depth, arena.width), visits.shape, strict=True)
    )
    np.add.at(visits.reshape(-1), rows * visits.shape[1] + columns, 1)
