"""A finished run."""

from __future__ import annotations

import copy
import hashlib
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rodent.analysis import run_files, tables
from rodent.analysis.tables import Array, Columns, Labels
from rodent.errors import RodentError
from rodent.files import PathLike
from rodent.geometry import whole_plan
from rodent.schemas import Document
from rodent.schemas.records import Event, Summary

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Run:
    """A run's summary, events and provenance and, unless it kept the summary only, its rows."""

    def __init__(
        self,
        provenance: dict[str, Any],
        summary: Summary,
        events: list[Event],
        columns: Columns | None,
    ) -> None:
        self.provenance = provenance
        self.events = events
        self._summary = summary
        self._columns = columns

    def __repr__(self) -> str:
        return f"<Run: {self.title}, {self._summary['distance_cm'] / 100:.1f} m>"

    @property
    def title(self) -> str:
        """Names the experiment, and says whether the data is simulated or real."""
        provenance = self.provenance
        origin = f"seed {provenance['seed']}"
        if track := provenance.get("track"):
            origin = track["file"] or "a track"
        name, duration = provenance["document"]["name"], self._summary["duration_s"]
        return f"{name} ({self._kind}, {origin}, {duration:g} s)"

    @property
    def _kind(self) -> str:
        if "assumptions" in self._summary:
            return "simulated with an assumed effect"
        return "simulated" if self.provenance["simulated"] else "real"

    @property
    def document(self) -> Document:
        """A copy of the experiment that was run."""
        return Document.model_validate(self.provenance["document"])

    def summary(self) -> Summary:
        """Return the totals, and the measures by region and by source."""
        return copy.deepcopy(self._summary)

    def readouts(self, *, bin_s: float | None = None) -> pd.DataFrame:
        """Return a row a read-out, with its definition: for the whole run, or for each time bin."""
        from rodent.analysis.following import follow
        from rodent.analysis.placing import path_of_rows
        from rodent.analysis.readouts import readout_table
        from rodent.analysis.summary import summary_arrays, summary_of_first

        document, summary = self.document, self.summary()
        if bin_s is None:
            summary.pop("bins", None)
        elif bin_s != document.simulation.bin_s and document.readouts:
            document.simulation.bin_s, document.stimuli, document.triggers = bin_s, [], []
            path = path_of_rows(document, self._recorded(), self.provenance["simulated"])
            simulation, times = follow(document, path, record=False)
            summary |= summary_of_first(summary_arrays(document, simulation.totals(), times))
        return readout_table(document, summary, {"simulated": self.provenance["simulated"]})

    def to_dataframe(self) -> pd.DataFrame:
        """Return the start, then one row a step."""
        return tables.to_dataframe(self._recorded())

    def digest(self) -> str:
        """Return a SHA-256 of the rows, which is equal for runs that are equal bit for bit."""
        digest = hashlib.sha256()
        for name, column in self._recorded().items():
            if isinstance(column, Labels):
                content = "\n".join(np.array([*column.names, ""], object)[column.codes]).encode()
            else:
                content = (column.astype("<f8") + 0.0).tobytes()
            digest.update(name.encode() + content)
        return digest.hexdigest()

    def plot(self, path: PathLike | None = None, *, ax: Axes | None = None) -> Figure:
        """Draw the path over the arena, and save the picture if a file is named."""
        from rodent.analysis.plots import plot_path

        jumps = [event["step"] for event in self.events if event["type"] == "passage"]
        return plot_path(
            self.document, self._track(), self.title, path, ax, self._ever_open(), jumps
        )

    def heatmap(self, path: PathLike | None = None, *, ax: Axes | None = None) -> Figure:
        """Draw where the time was spent, and save the picture if a file is named."""
        from rodent.analysis.plots import plot_heatmap

        return plot_heatmap(self.document, self._track(), self.title, path, ax, self._ever_open())

    def animate(self, path: PathLike) -> Path:
        """Write a GIF of the rat and the doors, sped up if need be to last ten seconds."""
        from rodent.analysis.frames import write_animation

        headings = np.asarray(self._recorded()["heading"])
        write_animation(self.document, self._track(), headings, self.events, path, self._kind)
        return Path(path)

    def export(self, path: PathLike, **details: Any) -> Path:
        """Write it as .parquet, .json, .nwb or .csv. A CSV's provenance goes beside it.

        NWB takes `subject` and `session_start`, which a real animal needs, and `experimenter`,
        `institution` and `lab`.
        """
        return run_files.write_run(
            path, self.provenance, self._summary, self.events, self._columns, **details
        )

    def _recorded(self) -> Columns:
        if self._columns is None:
            raise RodentError("This run kept its summary only. Run it without summary_only.")
        return self._columns

    def _ever_open(self) -> set[str]:
        """Return the doors to draw open, so that no path seems to pass through a closed one."""
        opened = {event["id"] for event in self.events if event.get("open")}
        return opened | {door.id for door in self.document.doors if door.open}

    def _track(self) -> Array:
        """Return (time, x, z) rows, on the floor that all its arenas lie on. NaN if unseen."""
        columns = self._recorded()
        track = np.column_stack([np.asarray(columns[name]) for name in ("time", "x", "z")])
        if isinstance(arenas := columns.get("arena"), Labels):
            islands = map(whole_plan(self.document).island, arenas.names)
            track[:, 1:] += np.array([(island.x, island.z) for island in islands])[arenas.codes]
        track[~np.asarray(columns.get("tracked", np.ones(len(track), bool))), 1:] = np.nan
        return track


def load_run(path: PathLike) -> Run:
    """Open a run that `Run.export` wrote."""
    header, columns = run_files.read_run(path)
    return Run(header.provenance.model_dump(mode="json"), header.summary, header.events, columns)


def run_from_parquet(content: bytes) -> Run:
    """Open a run that came over the network, or out of a database."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "run.parquet").write_bytes(content)
        try:
            return load_run(path)
        except RodentError as error:
            raise RodentError(str(error).replace(f"'{path}'", "the recording")) from None


def run_as_parquet(run: Run) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        return run.export(Path(folder) / "run.parquet").read_bytes()
