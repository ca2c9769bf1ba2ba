"""The episodes of a training, any of which can be made again as a full run."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rodent.analysis import tables
from rodent.analysis.comparison import compare
from rodent.analysis.recording import run_of
from rodent.analysis.run import Run
from rodent.engine import ENGINE_VERSION, Simulation
from rodent.engine.kernels.episode_layout import INTERRUPTED, Episodes
from rodent.engine.kernels.episodes import digest_of
from rodent.engine.starts import starting_at
from rodent.errors import InvalidExperiment, RodentError, shorten
from rodent.files import PathLike, as_path
from rodent.schemas import Document
from rodent.schemas.base import Model, Steps, checked
from rodent.schemas.diagnostics import Path
from rodent.schemas.faults import spell_path
from rodent.training.interface import ActionMode
from rodent.training.log_files import LogFiles, LogWriter
from rodent.validation import check_document

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LOG_FORMAT_VERSION = 1
OUTCOMES = ["truncated", "terminated", "interrupted", "damaged"]
# These change nothing about an episode, so a log can be resumed whatever they are.
_INCIDENTAL = {"name", "notes", "template", "label", "colour", "seed", "steps", "controller"}


class LogSettings(Model):
    """What all the episodes of one log share."""

    format: Literal["rodent-episodes"]
    schema_version: int
    engine_version: int
    max_steps: Steps
    actions: ActionMode
    start: Literal["experiment", "random"]
    document: Document

    @classmethod
    def of(
        cls, document: Document, max_steps: int, discrete: bool, random_start: bool
    ) -> LogSettings:
        return cls(
            format="rodent-episodes",
            schema_version=LOG_FORMAT_VERSION,
            engine_version=ENGINE_VERSION,
            max_steps=max_steps,
            actions="discrete" if discrete else "continuous",
            start="random" if random_start else "experiment",
            document=document,
        )


class EpisodeLog:
    """Episodes are numbered from 0 in the order in which they ended, and -1 is the last."""

    def __init__(self, folder: PathLike) -> None:
        self._files = LogFiles(as_path(folder))
        written = self._files.read_settings()
        version = written.get("schema_version") if isinstance(written, dict) else None
        if isinstance(version, int) and version > LOG_FORMAT_VERSION:
            raise RodentError(
                f"This log has format version {version}, and this release reads up to "
                f"{LOG_FORMAT_VERSION}. Upgrade rodent-lab."
            )
        try:
            self.settings: LogSettings = checked(LogSettings, written, "")
        except InvalidExperiment as faults:
            first = faults.diagnostics[0]
            raise RodentError(
                f"'{folder}' is not an episode log: in its settings, {first}"
            ) from None

    @classmethod
    def create(cls, folder: PathLike, settings: LogSettings) -> EpisodeLog:
        """Begin a log, or resume one that has the same settings."""
        wanted = settings.model_dump(mode="json")
        LogFiles(as_path(folder)).begin(wanted)
        log = cls(folder)
        written = log.settings.model_dump(mode="json")
        differences = [
            f"{spell_path(path, written)} is {shorten(there)} there and {shorten(here)} here"
            for path, there, here in _differences(written, wanted, ())
        ]
        if differences:
            raise RodentError(
                f"The log in '{folder}' has other settings: {'; '.join(differences[:5])}. "
                "Use the same settings, or another folder."
            )
        return log

    def __len__(self) -> int:
        return self._files.count()

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<EpisodeLog: {len(self):,} episodes of {self.settings.document.name}>"

    def writer(self, episodes: Episodes) -> LogWriter:
        return LogWriter(self._files, episodes)

    def to_dataframe(self) -> pd.DataFrame:
        """Return a row an episode: `episode`, `copy`, `seed`, `length`, `reward` and `outcome`."""
        records, intact = self._files.read_records(0, len(self))
        columns: tables.Columns = {"episode": np.arange(len(records))}
        for name in ("copy", "seed", "length"):
            columns[name] = np.where(intact, records[name].astype(np.int64), -1)
        columns["reward"] = np.where(intact, records["reward"], np.nan)
        outcomes = np.where(intact, records["outcome"], OUTCOMES.index("damaged"))
        columns["outcome"] = tables.Labels(outcomes.astype(np.int64), OUTCOMES)
        return tables.to_dataframe(columns)

    def episode(self, number: int) -> Run:
        """Make an episode again from its start and actions, and check it against its digest."""
        if self.settings.engine_version != ENGINE_VERSION:
            raise RodentError(
                f"This log was made by engine version {self.settings.engine_version}, and this is "
                f"{ENGINE_VERSION}, which would give other paths. Use the release that made it."
            )
        number = self._position(number)
        (record,), (intact,) = self._files.read_records(number, 1)
        damaged = RodentError(
            f"Episode {number} does not match its digest: the log is damaged, or its settings "
            "were edited. Restore it from a copy, or choose another episode."
        )
        actions = self._files.read_actions(record) if intact else None
        if actions is None or np.isnan(actions).any():
            raise damaged
        document = starting_at(self.settings.document, record)
        if not check_document(document).report.ok:
            raise damaged
        simulation = Simulation(document, [int(record["seed"])], record=True)
        simulation.advance(len(actions), actions.astype(np.float64)[:, None])
        rows = simulation.room(1, len(actions) + 1).rat
        steps = np.column_stack([rows[name] for name in ("turn", "x", "speed", "z")])
        if np.uint64(digest_of(steps)) != record["digest"]:
            raise damaged
        controller = {"type": "episode", "episode": number, "reward": float(record["reward"])}
        return run_of(simulation, controller)

    def compare(self, *numbers: int) -> pd.DataFrame:
        """Return the episodes' rewards and summaries, a column each."""
        runs = self._named(numbers)
        table = compare(**runs)
        table.loc["reward"] = [run.provenance["controller"]["reward"] for run in runs.values()]
        return table.iloc[[-1, *range(len(table) - 1)]]

    def plot_episodes(self, *numbers: int, path: PathLike | None = None) -> Figure:
        """Draw the episodes' paths side by side."""
        from rodent.training.plots import plot_side_by_side

        return plot_side_by_side(self._named(numbers), path)

    def plot(self, path: PathLike | None = None, *, ax: Axes | None = None) -> Figure:
        """Draw the learning curve of the episodes that were not interrupted."""
        from rodent.training.plots import plot_learning_curve

        records, intact = self._files.read_records(0, len(self))
        whole = np.flatnonzero(intact & (records["outcome"] != INTERRUPTED))
        return plot_learning_curve(
            whole, records["reward"][whole], self.settings.document.name, path, ax
        )

    def _named(self, numbers: tuple[int, ...]) -> dict[str, Run]:
        """With no numbers, the first and the last."""
        return {f"episode {self._position(n)}": self.episode(n) for n in numbers or (0, -1)}

    def _position(self, number: int) -> int:
        try:
            return range(len(self))[operator.index(number)]
        except (IndexError, TypeError):
            raise RodentError(
                f"There is no episode {shorten(number)}. The log has {len(self):,}, from 0 on."
            ) from None


def open_log(folder: PathLike) -> EpisodeLog:
    """Open the episode log in a folder, even while training adds to it."""
    return EpisodeLog(folder)


def _differences(there: Any, here: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(there, dict) and isinstance(here, dict):
        for key in (key for key in there | here if key not in _INCIDENTAL):
            yield from _differences(there.get(key), here.get(key), (*path, key))
    elif isinstance(there, list) and isinstance(here, list) and len(there) == len(here):
        for number, pair in enumerate(zip(there, here, strict=True)):
            yield from _differences(*pair, (*path, number))
    elif there != here:
        yield path, there, here
