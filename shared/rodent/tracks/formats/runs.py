"""Runs that `Run.export` wrote, as tracks."""

import dataclasses
from typing import Any

import numpy as np

from rodent.errors import shorten
from rodent.tracks.formats.cells import read_columns
from rodent.tracks.formats.names import Names
from rodent.tracks.formats.sheets import Sheet
from rodent.tracks.raw import Array, RawTracks, Series, Unreadable

_NUMBERS = ("step", "time", "x", "z")
_LABELS = ("arena", "tracked", "simulated")
COLUMNS = [*_NUMBERS, *_LABELS, "assumed_effect"]


def is_run(names: Names) -> bool:
    return names.has(*_NUMBERS, "simulated")


def parse_rows(sheet: Sheet, last: int, names: Names, most_bytes: int) -> RawTracks:
    """Return a run's path. Its rows show a passage only where it leads to another arena."""
    found = {name: names.find(name) for name in (*_NUMBERS, *_LABELS)}
    places = {name: column for name, column in found.items() if column is not None}
    numbers = {places[name]: name for name in _NUMBERS}
    labels = [places[name] for name in _LABELS if name in places]
    read = read_columns(sheet, last, numbers, most_bytes, labels)
    columns = {name: read[column] for name, column in places.items()}
    is_row = ~np.isnan(columns["step"]) | ~np.isnan(columns["time"]) | ~np.isnan(columns["x"])
    columns = {name: values[is_row] for name, values in columns.items()}
    tracked = _flags(columns["tracked"], "tracked") if "tracked" in columns else True
    x, z = (np.where(tracked, columns[name], np.nan) for name in "xz")
    arena = columns.get("arena")
    return RawTracks(
        "rodent",
        [Series(x, z, time=columns["time"], cm_per_unit=1.0)],
        simulated=bool(_flags(columns["simulated"], "simulated").any()),
        assumed_effect=names.has("assumed_effect"),
        arena=arena,
        jumps=np.empty(0, np.int64) if arena is None else np.flatnonzero(arena[1:] != arena[:-1]),
        steps=columns["step"],
    )


def with_passages(raw: RawTracks, header: Any) -> RawTracks:
    """Add the passages that the run's header lists."""
    if raw.steps is None or not isinstance(header, dict):
        return raw
    steps = [event["step"] for event in header.get("events", ()) if event["type"] == "passage"]
    rows = np.searchsorted(raw.steps, steps, "right") - 1
    rows = rows[(rows >= 0) & (rows < len(raw.steps) - 1)]
    return dataclasses.replace(raw, jumps=np.union1d(raw.jumps, rows))


def _flags(cells: Array, name: str) -> Array:
    meanings = {"true": True, "1": True, "false": False, "0": False}
    spellings = set(cells)
    if strange := [cell for cell in spellings if cell.lower() not in meanings]:
        raise Unreadable(f"its column '{name}' holds {shorten(min(strange))}. Write true or false")
    return np.isin(cells, [cell for cell in spellings if meanings[cell.lower()]])
