"""What a study found, and its tables, pictures and files."""

from __future__ import annotations

import functools
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from pydantic import ValidationError

from rodent.analysis.plots import save
from rodent.analysis.tables import as_spreadsheet_text
from rodent.errors import RodentError, UnknownName
from rodent.files import PathLike, as_path, check_destination, file_errors, replacing
from rodent.schemas.study_results import ReadoutResult, StudyFile, StudyRecord
from rodent.studies import plots, tables
from rodent.studies.report import report_html

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Chosen = str | Iterable[str] | None
TABLES = {
    "animals": tables.animal_table,
    "effects": tables.effect_table,
    "power": tables.power_table,
    "needed": tables.needed_table,
}
PICTURES = ("power", "effects", "groups", "heatmaps")
FILES: tuple[str, ...] = get_args(StudyFile)


def prepare_folder(path: PathLike) -> Path:
    """Make the folder for a study's files, or refuse one that they cannot be written to."""
    folder = as_path(path)
    with file_errors("make the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        check_destination(folder / name)
    return folder


class StudyResult:
    """Everything here is made from `record`, which is plain data."""

    def __init__(self, record: StudyRecord) -> None:
        self.record = record

    def __repr__(self) -> str:
        return f"<StudyResult: {self.record.plan.name}, {len(self.record.groups)} simulated groups>"

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> StudyResult:
        """Undo `to_dict`, or take what result.json holds."""
        try:
            return cls(StudyRecord.model_validate(data))
        except ValidationError:
            raise RodentError("This is no study's result. Give what result.json holds.") from None

    def to_dict(self) -> dict[str, Any]:
        return self.record.model_dump(mode="json")

    @property
    def assumptions(self) -> list[str]:
        """What every figure depends on."""
        return list(self.record.assumptions)

    @property
    def methods(self) -> str:
        return self.record.methods

    def to_dataframe(self) -> pd.DataFrame:
        """Return a row for each animal and read-out."""
        return tables.animal_table(self.record)

    def effects(self) -> pd.DataFrame:
        """Return each difference from the control: in the cohort, and in the whole pool."""
        return tables.effect_table(self.record)

    def power(self) -> pd.DataFrame:
        """Return the chance to detect each difference, at each number of animals a group."""
        return tables.power_table(self.record)

    def animals_needed(self) -> pd.DataFrame:
        """Return the animals a group for the target power. Null is more than were tried."""
        return tables.needed_table(self.record)

    def plot(self, path: PathLike | None = None, *, readouts: Chosen = None) -> Figure:
        """Draw each animal's read-outs by group, and save the picture if a file is named."""
        return _saved(plots.plot_groups(self.record, self._chosen(readouts)), path)

    def plot_effects(self, path: PathLike | None = None, *, readouts: Chosen = None) -> Figure:
        """Draw the differences from the control."""
        return _saved(plots.plot_effects(self.record, self._chosen(readouts)), path)

    def plot_power(self, path: PathLike | None = None, *, readouts: Chosen = None) -> Figure:
        """Draw the power curves."""
        return _saved(plots.plot_power(self.record, self._chosen(readouts)), path)

    def heatmap(self, path: PathLike | None = None) -> Figure:
        """Draw where each group spent its time, all on one scale."""
        return _saved(plots.plot_heatmaps(self.record), path)

    def report(self, path: PathLike) -> Path:
        """Write the report, as one HTML file that needs nothing else."""
        target = check_destination(path, (".html",))
        with replacing(target) as scratch:
            scratch.write_bytes(self.file("report.html"))
        return target

    def save(self, folder: PathLike) -> Path:
        """Write the report, the tables, the pictures and result.json into a folder."""
        target = prepare_folder(folder)
        for name, content in {name: self.file(name) for name in FILES}.items():
            with replacing(target / name) as scratch:
                scratch.write_bytes(content)
        return target

    def file(self, name: str) -> bytes:
        """Return the content of one of the files that `save` writes."""
        if name not in FILES:
            raise UnknownName("file of a study", name, FILES)
        stem, suffix = name.split(".")
        if suffix == "csv":
            table = TABLES[stem](self.record)
            for column in ("group", "readout"):
                table[column] = table[column].map(as_spreadsheet_text)
            return table.to_csv(index=False, lineterminator="\n").encode()
        if suffix == "png":
            return self._pictures[stem]
        if suffix == "json":
            return self.record.model_dump_json().encode()
        return report_html(self.record, self._pictures).encode()

    @functools.cached_property
    def _pictures(self) -> dict[str, bytes]:
        pictures = {}
        ways = self.plot_power, self.plot_effects, self.plot, self.heatmap
        for name, draw in zip(PICTURES, ways, strict=True):
            draw().savefig(content := io.BytesIO(), format="png")
            pictures[name] = content.getvalue()
        return pictures

    def _chosen(self, names: Chosen) -> list[ReadoutResult]:
        known = {readout.id: readout for readout in self.record.readouts}
        listed = (
            list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        )
        if names is None or not listed:
            return self.record.readouts
        for name in listed:
            if not isinstance(name, str) or name not in known:
                raise UnknownName("read-out", name, known)
        return [known[str(name)] for name in listed]


def _saved(figure: Figure, path: PathLike | None) -> Figure:
    return save(figure.axes[0], path)
