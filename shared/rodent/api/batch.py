"""Many seeds of one experiment."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rodent.analysis import tables
from rodent.analysis.batch_files import write_batch
from rodent.analysis.readouts import readout_table
from rodent.analysis.recording import provenance_of
from rodent.analysis.run import Run
from rodent.analysis.summary import flatten_summary, summary_arrays
from rodent.api.running import Recipe
from rodent.engine import Totals
from rodent.engine.simulation import Progress
from rodent.errors import RodentError, shorten
from rodent.files import PathLike
from rodent.schemas import Document, limits
from rodent.schemas.base import Seed, Workers, checked
from rodent.schemas.readouts import count_bins

if TYPE_CHECKING:
    import pandas as pd


class Batch:
    """A summary for each seed. Any of its runs can be made again in full."""

    def __init__(self, recipe: Recipe, seeds: list[int], totals: Totals) -> None:
        self._recipe, self._document = recipe, recipe.document
        self.seeds, self.steps = seeds, recipe.steps
        self._summary = summary_arrays(recipe.document, totals)
        if recipe.policy:
            self._summary.pop("assumptions", None)  # they are about the baseline
        self.columns: tables.Columns = {
            "seed": np.array(seeds, np.int64),
            **flatten_summary(self._summary),
            "simulated": np.broadcast_to(True, len(seeds)),
        }

    def __len__(self) -> int:
        return len(self.seeds)

    def __repr__(self) -> str:
        return (
            f"<Batch: {self._document.name}, {len(self):,} simulated runs of {self.steps:,} steps>"
        )

    @property
    def provenance(self) -> dict[str, object]:
        """What all its runs share."""
        recipe = self._recipe
        shared = provenance_of(recipe.document, self.steps, recipe.interventions, recipe.controller)
        return shared | {"start": "random" if recipe.random_start else "experiment"}

    @property
    def definitions(self) -> dict[str, str]:
        """What each read-out means."""
        return dict(self._summary.get("definitions", {}))

    @property
    def assumptions(self) -> dict[str, str]:
        """What the researcher supplied, and the results depend on."""
        return dict(self._summary.get("assumptions", {}))

    def to_dataframe(self) -> pd.DataFrame:
        """Return a row a run. What never happened is NaN."""
        return tables.to_dataframe(self.columns)

    def readouts(self, *, bin_s: float | None = None) -> pd.DataFrame:
        """Return a row for each run and read-out, with its definition: whole, or in time bins.

        Bins other than the experiment's own `bin_s` take another pass over all the runs.
        """
        document, summary = self._document.model_copy(deep=True), dict(self._summary)
        if bin_s is None:
            summary.pop("bins", None)
        elif bin_s != document.simulation.bin_s and document.readouts:
            document.simulation.bin_s = bin_s
            recipe = dataclasses.replace(self._recipe, document=document)
            summary = run_batch(recipe, self.seeds, None, None)._summary
        each = {"seed": self.seeds, "simulated": self.columns["simulated"]}
        return readout_table(document, summary, each)

    def run(self, seed: int) -> Run:
        """Return one seed's run, fully recorded."""
        if checked(Seed, seed, "seed") not in self.seeds:
            raise RodentError(f"Seed {seed} is not in this batch, which has {shorten(self.seeds)}.")
        return self._recipe.run(int(seed), record=True)

    def export(self, path: PathLike) -> Path:
        """Write it as .parquet, .json or .csv. A CSV's provenance goes into a file beside it."""
        return write_batch(path, self.columns, self.provenance)


def run_batch(
    recipe: Recipe, seeds: Iterable[int], workers: int | None, progress: Progress | None
) -> Batch:
    chosen = _read_seeds(recipe.document, recipe.steps, seeds)
    return Batch(
        recipe, chosen, recipe.totals(chosen, checked(Workers | None, workers, "workers"), progress)
    )


def _read_seeds(document: Document, steps: int, seeds: object) -> list[int]:
    if not isinstance(seeds, Iterable) or isinstance(seeds, str | bytes | Mapping):
        raise RodentError(f"seeds must be several, such as range(1, 101), not {shorten(seeds)}.")
    values_a_run = 10 + 5 * (len(document.regions) + 1) + 6 * len(document.stimuli)
    values_a_run += 2 * len(document.triggers)
    bins = count_bins(steps * document.simulation.dt, document.simulation.bin_s)
    values_a_run += len(document.readouts) * (1 + bins)
    most = limits.BATCH_VALUES // values_a_run
    too_many = isinstance(seeds, range) and seeds[most:]
    listed = [] if too_many else list(itertools.islice(seeds, most + 1))
    if too_many or len(listed) > most:
        raise RodentError(f"A batch of this experiment holds at most {most:,} runs. Split it.")
    if not listed:
        raise RodentError("seeds is empty. Give at least one, such as range(1, 101).")
    for seed in listed:
        if type(seed) is not int or not 0 <= seed <= limits.SEED:
            checked(Seed, seed, "A seed")
    return list(map(int, listed))
