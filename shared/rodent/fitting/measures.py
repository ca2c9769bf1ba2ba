"""The measures that a fit matches: of gait, of nearness to walls, and of time by region."""

import dataclasses

import numpy as np

from rodent.analysis.following import follow
from rodent.analysis.placing import path_on_floor
from rodent.analysis.tables import Array
from rodent.engine import Totals, simulate_batch
from rodent.engine.simulation import Progress
from rodent.engine.trail import Reader
from rodent.engine.traits import Individuals
from rodent.errors import RodentError
from rodent.fitting.gait import GAIT, RATE_HZ, gait_of, velocities
from rodent.schemas import UNASSIGNED, Document
from rodent.schemas.readouts import NearWalls
from rodent.tracks.track import Placed

MOVEMENT = (*GAIT, "near_walls_share")
NEAR_WALLS = NearWalls(id="near_walls", type="near_walls", within_cm=10)

# Added before taking a logarithm or a ratio, so that a measure of nearly nothing cannot dominate.
_FLOORS = np.array([0.5, 1.0, 1.0, 0.02, 5.0, 0.05, 0.05, 0.05, 0.02])
_SHARES = [MOVEMENT.index("slow_share"), MOVEMENT.index("near_walls_share")]
_LEAST_REGION_SHARE = 0.05


def measure_names(document: Document) -> list[str]:
    regions = [*(region.id for region in document.regions), UNASSIGNED]
    return [*MOVEMENT, *(f"{name}.share" for name in regions)]


def evened(measures: Array) -> Array:
    """Put (..., measure) on scales where equal differences matter about equally."""
    movement, regions = measures[..., : len(MOVEMENT)], measures[..., len(MOVEMENT) :]
    logarithms = np.log(movement + _FLOORS)
    logarithms[..., _SHARES] -= 0.5 * np.log(1.1 - movement[..., _SHARES])
    return np.concatenate([logarithms, 2 * np.sqrt(regions)], axis=-1)


def typical(measures: Array) -> Array:
    """Return the middle of (animal, measure): geometric for movement, since animals vary so."""
    middle = measures.mean(axis=0)
    movement = np.log(measures[:, : len(MOVEMENT)] + _FLOORS).mean(axis=0)
    middle[: len(MOVEMENT)] = np.maximum(np.exp(movement) - _FLOORS, 0)
    return np.asarray(middle)


def relative_errors(found: Array, wanted: Array) -> Array:
    floors = np.append(_FLOORS, np.full(len(wanted) - len(MOVEMENT), _LEAST_REGION_SHARE))
    return np.asarray(abs(found - wanted) / np.maximum(wanted, floors))


def measure_track(document: Document, placed: Placed, kept: Array, simulated: bool) -> Array:
    """Return the measures of a track's `kept` samples. The document's read-out is NEAR_WALLS."""
    x, z = (np.where(kept, values, np.nan) for values in (placed.x, placed.z))
    part = dataclasses.replace(placed, x=x, z=z, tracked=placed.tracked & kept)
    path, _ = path_on_floor(document, document.arena, part, simulated)
    simulation, times = follow(document, path, record=False)
    x[np.isnan(path.moved)] = x[placed.jumps] = np.nan
    vx, vz = velocities(placed.time, x[None], z[None])
    if np.count_nonzero(~np.isnan(vx)) < RATE_HZ:
        raise RodentError("Gaps leave too little to smooth. Raise max_gap_s, to bridge them.")
    gait = gait_of(vx, vz)
    seconds = np.append(simulation.totals().scores[:, 0], times.regions, axis=1)
    return np.append(gait, seconds / times.regions.sum())


@dataclasses.dataclass(frozen=True)
class Bench:
    """Runs and measures simulated animals, as the tracks were filmed."""

    document: Document
    steps: int
    steps_a_frame: int
    workers: int | None
    progress: Progress | None

    def measure(self, animals: Individuals, runs: int, seed: int) -> Array:
        """Return (animal, measure), each over several runs with seeds from `seed` on."""
        count = len(next(iter(animals.values())))
        paths = np.empty((2, count * runs, self.steps + 1), np.float32)
        totals = simulate_batch(
            self.document,
            range(seed, seed + count * runs),
            self.steps,
            workers=self.workers,
            progress=self.progress,
            individuals={name: np.repeat(values, runs) for name, values in animals.items()},
            reader_of=lambda rats: self._tracer(paths[:, rats]),
        )
        x, z = paths[:, :, :: self.steps_a_frame]
        time = np.arange(x.shape[1]) * self.steps_a_frame * self.document.simulation.dt
        gait = gait_of(*velocities(time, x, z), count)
        return np.hstack([gait, self._shares(totals).reshape(count, runs, -1).mean(axis=1)])

    def _shares(self, totals: Totals) -> Array:
        near_walls = totals.scores[:, 0] / self.document.simulation.dt
        return np.asarray(np.hstack([near_walls, totals.region_steps]) / self.steps)

    def _tracer(self, paths: Array) -> Reader:
        has_jumps = any(a.type == "passage" for t in self.document.triggers for a in t.actions)

        def trace(trail: Array, times: Array) -> None:
            first, trail = round(times[0] / self.document.simulation.dt), trail[:, : len(times)]
            x, z = paths[:, :, first : first + len(times)]
            x[:], z[:] = trail["x"], trail["z"]
            if has_jumps:
                strides = np.hypot(np.diff(trail["x"]), np.diff(trail["z"]))
                x[:, :-1][abs(strides - np.diff(trail["distance"])) > 1e-6] = np.nan

        return trace
