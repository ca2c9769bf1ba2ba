"""An experiment: a document to edit, and the ways to run it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rodent.api.loading import DocumentSource, check_source
from rodent.api.parts import ArenaParts, Parts
from rodent.errors import MOST_LISTED, RodentError, RodentWarning, shorten
from rodent.files import PathLike, replacing
from rodent.schemas import (
    Arena,
    Bridge,
    Controller,
    Document,
    Door,
    EntryPoint,
    Readout,
    Region,
    Report,
    Source,
    Trigger,
    Wall,
)
from rodent.schemas.base import Flag, Step, Steps, Workers, checked
from rodent.schemas.diagnostics import Patch
from rodent.schemas.layout import format_json
from rodent.validation import Edit, EditBus, Outcome, RepairPlan, check_document, plan_repairs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from rodent.analysis.run import Run
    from rodent.analysis.tables import Array
    from rodent.api.batch import Batch
    from rodent.api.simulation import Simulation
    from rodent.engine.simulation import Progress
    from rodent.tracks.track import Track
    from rodent.training.task import StepFunction

Changes = Mapping[int, object]


def experiment(source: DocumentSource, *, seed: int | None = None) -> Experiment:
    """Open a preset by name, a JSON file, or a dict. `seed` replaces the document's."""
    opened = Experiment(check_source(source).document())
    if seed is not None:
        opened.document.simulation.seed = seed
    return opened


class Experiment:
    """A document's fields are its attributes: `exp.rat.radius = 3`, `exp.name = "Pilot"`.

    Each value is checked as it is assigned, and the whole document when it is run or saved.
    """

    __slots__ = ("document",)

    def __init__(self, document: Document) -> None:
        self.document = document

    def __getattr__(self, name: str) -> Any:
        if name not in Document.model_fields:
            raise AttributeError(f"An experiment has no '{name}'.", name=name, obj=self)
        return getattr(self.document, name)

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(value, Parts):
            value = [part.model_copy(deep=True) for part in value.values()]
        if name == "document":
            object.__setattr__(self, name, value)
        elif name in ("seed", "steps", "dt"):
            setattr(self.document.simulation, name, value)
        elif name in ("regions", "walls", "doors", "bridges"):
            if self.document.arenas:
                raise RodentError(f"There are several arenas. Assign to one's, as in arena.{name}.")
            setattr(self.document.arena, name, value)
        else:
            setattr(self.document, name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *Document.model_fields]

    def __repr__(self) -> str:
        arena = self.document.arena
        return f"<Experiment: {self.document.name}, {arena.width:g} x {arena.depth:g} cm>"

    @property
    def seed(self) -> int:
        return self.document.simulation.seed

    @property
    def steps(self) -> int:
        return self.document.simulation.steps

    @property
    def dt(self) -> float:
        return self.document.simulation.dt

    @property
    def regions(self) -> Parts[Region]:
        return self._in_every_arena("region", Region)

    @property
    def walls(self) -> Parts[Wall]:
        return self._in_every_arena("wall", Wall)

    @property
    def doors(self) -> Parts[Door]:
        return self._in_every_arena("door", Door)

    @property
    def bridges(self) -> Parts[Bridge]:
        return self._in_every_arena("bridge", Bridge)

    @property
    def stimuli(self) -> Parts[Any]:
        return Parts("source", Source, self.document.stimuli)

    @property
    def triggers(self) -> Parts[Trigger]:
        return Parts("trigger", Trigger, self.document.triggers)

    @property
    def readouts(self) -> Parts[Any]:
        return Parts("read-out", Readout, self.document.readouts)

    @property
    def arenas(self) -> Parts[Arena]:
        """The further arenas. The first is `arena`."""
        return Parts("arena", Arena, self.document.arenas)

    def entry_points(self, arena: str | None = None) -> Parts[EntryPoint]:
        """Return those of one arena, by default the first. Each arena has its own names."""
        return Parts("entry point", EntryPoint, self.document.arena_named(arena).entry_points)

    def _in_every_arena(self, noun: str, kind: Any) -> Parts[Any]:
        return ArenaParts(noun, kind, [self.document.arena, *self.arenas.values()])

    def copy(self) -> Experiment:
        """Return an experiment that can be edited without changing this one."""
        return Experiment(self.document.model_copy(deep=True))

    def to_dict(self) -> dict[str, Any]:
        """Return the document, with its constant defaults filled in."""
        return self.document.to_dict()

    def validate(self) -> Report:
        """Return all that is wrong with it."""
        return check_document(self.document).report.model_copy(deep=True)

    def preview(self, patch: Patch, source: str = "python") -> Outcome:
        """Return a JSON Patch's diff, and the reports before and after it. Nothing changes."""
        return EditBus(self.to_dict()).dry_run(Edit(source, patch))

    def edit(self, patch: Patch, source: str = "python") -> Patch:
        """Apply a JSON Patch, all or nothing, and return the patch that undoes it."""
        outcome = self.preview(patch, source)
        self.document = checked(Document, outcome.document, "")
        return outcome.inverse.patch

    def repair(self, *, unsafe: bool = False) -> RepairPlan:
        """Make the safe repairs, or all of them, and return what was done and what is left."""
        plan = plan_repairs(self.to_dict(), checked(Flag, unsafe, "unsafe"))
        self.edit(plan.patch, "repair")
        return plan

    def save(self, path: PathLike) -> Path:
        """Check the document, and write it as JSON."""
        text = format_json(self._checked().to_dict())
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
        return Path(path)

    def run(
        self,
        steps: int | None = None,
        *,
        seed: int | None = None,
        changes: Changes | None = None,
        summary_only: bool = False,
        start: object = "experiment",
        model: object = None,
        episode_length: int | None = None,
        progress: Progress | None = None,
    ) -> Run:
        """Run it once. `changes` maps a step to what is changed once that many are done.

        A `model` replaces the baseline: an ONNX file, a function or a torch module.
        """
        from rodent.api.running import Recipe

        document, length = self._runnable(steps, seed)
        recipe = Recipe.of(document, length, changes, start, model, episode_length)
        record = not checked(Flag, summary_only, "summary_only")
        return recipe.run(document.simulation.seed, record, told(progress))

    def run_batch(
        self,
        seeds: Iterable[int],
        steps: int | None = None,
        *,
        changes: Changes | None = None,
        workers: int | None = None,
        start: object = "experiment",
        model: object = None,
        episode_length: int | None = None,
        progress: Progress | None = None,
    ) -> Batch:
        """Run it once for each seed, keeping summaries, on all cores unless `workers` is given."""
        from rodent.api.batch import run_batch
        from rodent.api.running import Recipe

        recipe = Recipe.of(*self._runnable(steps), changes, start, model, episode_length)
        return run_batch(recipe, seeds, workers, told(progress))

    def analyse(self, track: Track, *, arena: str | None = None, summary_only: bool = False) -> Run:
        """Measure a track from `read_track` as a run is measured, in the first or a named arena."""
        from rodent.analysis.tracking import analyse_track

        record = not checked(Flag, summary_only, "summary_only")
        return analyse_track(self._checked(), track, arena, record)

    def fit(
        self,
        tracks: Track | Iterable[Track],
        *,
        held_out: Track | Iterable[Track] | None = None,
        seed: int | None = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Experiment:
        """Return a copy whose baseline moves as the tracked control animals do, a track each.

        A quarter of each track is held out for `fit_report`, unless other tracks are `held_out`.
        """
        from rodent.fitting.fit import fit_baseline

        document, _ = self._runnable(None, seed)
        cores = checked(Workers | None, workers, "workers")
        return Experiment(fit_baseline(document, tracks, held_out, cores, told(progress)))

    def fit_report(self) -> pd.DataFrame:
        """Return a row a measure: of the data fitted to, the data held out, and the baseline."""
        from rodent.fitting.report import report_table

        return report_table(self.document.controller)

    def start(self, *, seed: int | None = None, record: bool = True) -> Simulation:
        """Return a simulation at step 0, to be stepped, changed and copied."""
        from rodent.api.simulation import Simulation

        return Simulation(self._runnable(None, seed)[0], checked(Flag, record, "record"))

    def training_env(
        self,
        *,
        max_steps: int | None = None,
        actions: str = "continuous",
        start: object = "experiment",
        reward: StepFunction | None = None,
        done: StepFunction | None = None,
        extra_obs: StepFunction | None = None,
        seed: int | None = None,
        log: PathLike | None = None,
        render_mode: str | None = None,
        copies: int | None = None,
        workers: int | None = None,
    ) -> Any:
        """Return a Gymnasium environment or, given `copies`, a vector environment.

        `start` is "experiment", "random", (x, z) or (x, z, heading). `reward`, `done` and
        `extra_obs` are functions of the step. `log` is a folder in which every episode is kept.
        """
        from rodent.api.training import make_environment

        return make_environment(
            *self._runnable(checked(Steps | None, max_steps, "max_steps"), seed),
            actions=actions,
            start=start,
            functions={"reward": reward, "done": done, "extra_obs": extra_obs},
            log=log,
            render_mode=render_mode,
            copies=copies,
            workers=workers,
        )

    def sense(
        self, points: ArrayLike, *, after_steps: int = 0, arena: str | None = None
    ) -> dict[str, Array]:
        """Return each source's exposure at the [x, z] points, once `after_steps` are done."""
        return self._after(after_steps).sense(points, arena)

    def stimulus_map(
        self,
        stimulus: str,
        path: PathLike | None = None,
        *,
        after_steps: int = 0,
        ax: Axes | None = None,
    ) -> Figure:
        """Draw the exposure to a type of stimulus, or one source, once `after_steps` are done."""
        return self._after(after_steps).stimulus_map(stimulus, path, ax=ax)

    def plot(self, path: PathLike | None = None, *, ax: Axes | None = None) -> Figure:
        """Draw the arena, and save the picture if a file is named."""
        from rodent.analysis.plots import plot_plan

        return plot_plan(self._checked(), path, ax)

    def _after(self, steps: int) -> Simulation:
        from rodent.api.simulation import Simulation

        # What triggers do depends on a rat, and these fields are of the apparatus alone.
        alone = self._checked().model_copy(update={"controller": Controller(), "triggers": []})
        return Simulation(alone, False).step(checked(Step, steps, "after_steps"))

    def _checked(self) -> Document:
        """Return a copy that nothing can edit, or raise the document's errors."""
        sound = check_document(self.document).document()
        return sound.model_copy(update={"simulation": self.document.simulation.model_copy()})

    def _runnable(self, steps: int | None, seed: int | None = None) -> tuple[Document, int]:
        """Return the checked document and the run's length, having shown any warnings."""
        document, planned = self._checked(), self.document.simulation.steps
        length = planned if steps is None else int(checked(Steps, steps, "steps"))
        if seed is not None:
            document.simulation.seed = seed
        found = check_document(self.document).report.warnings
        if found and length > planned:  # events after the planned end may now be in time
            longer = document.simulation.model_copy(update={"steps": length})
            found = check_document(
                document.model_copy(update={"simulation": longer})
            ).report.warnings
        for warning in found[:MOST_LISTED]:
            warnings.warn(f"{warning.message} [{warning.code}]", RodentWarning, stacklevel=3)
        if len(found) > MOST_LISTED:
            rest = f"There are {len(found) - MOST_LISTED} more warnings; validate it to see them."
            warnings.warn(rest, RodentWarning, stacklevel=3)
        return document, length


def told(progress: Progress | None) -> Progress | None:
    if progress and not callable(progress):
        raise RodentError(
            f"progress must be a function, such as a tqdm bar's update, not {shorten(progress)}."
        )
    return progress
