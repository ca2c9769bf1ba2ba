"""The read-outs' part of a summary, and the table that shows it."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from rodent.analysis.tables import Array
from rodent.engine.tables.scheme import counted_readouts
from rodent.errors import RodentError
from rodent.schemas import Document
from rodent.schemas.base import READOUT
from rodent.schemas.definitions import definitions_of
from rodent.schemas.readouts import UNITS, Ratio, count_bins
from rodent.schemas.records import Summary

if TYPE_CHECKING:
    import pandas as pd


def readout_arrays(document: Document, scores: Array, duration: Array) -> Summary:
    """Return the keys that read-outs add to a summary, from (rat, whole then bins, measure)."""
    if not document.readouts:
        return {}
    counted = counted_readouts(document)
    values = dict(zip((readout.id for readout in counted), scores.T, strict=True))
    for ratio in (readout for readout in document.readouts if isinstance(readout, Ratio)):
        of, over = (np.sum([values[n] for n in names], axis=0) for names in (ratio.of, ratio.over))
        values[ratio.id] = of / np.where(over == 0, np.nan, over)
    whole, *bins = (
        {readout.id: values[readout.id][period] for readout in document.readouts}
        for period in range(scores.shape[1])
    )
    summary: Summary = {"readouts": whole, "definitions": definitions_of(document)}
    if width := document.simulation.bin_s:
        spans = zip(_spans(width, len(bins), duration), bins, strict=True)
        summary["bins"] = [span | {"readouts": readouts} for span, readouts in spans]
    return summary


def _spans(width: float, count: int, duration: Array) -> list[Summary]:
    edges = (np.arange(count + 1) * width).round(9).tolist()
    return [{"start_s": a, "end_s": np.clip(duration, a, b)} for a, b in itertools.pairwise(edges)]


def _column(name: str, start_s: float | None = None) -> str:
    return f"{READOUT}.{name}" + ("" if start_s is None else f".from_{start_s:.10g}s")


def readout_columns(summary: Summary) -> dict[str, Any]:
    """Return the read-outs under the names of a table's columns."""
    columns = {_column(name): value for name, value in summary.get("readouts", {}).items()}
    for period in summary.get("bins", ()):
        columns |= {_column(name, period["start_s"]): v for name, v in period["readouts"].items()}
    return columns


def readouts_in_columns(document: Document, columns: Mapping[str, Any], seconds: float) -> Summary:
    """Undo `readout_columns`, for runs that were to last this long."""

    def values(start_s: float | None = None) -> dict[str, Any]:
        return {one.id: columns.get(_column(one.id, start_s)) for one in document.readouts}

    duration = columns["duration_s"]
    summary = {
        "duration_s": duration,
        "readouts": values(),
        "definitions": definitions_of(document),
    }
    if width := document.simulation.bin_s:
        spans = _spans(width, count_bins(seconds, width), duration)
        summary["bins"] = [span | {"readouts": values(span["start_s"])} for span in spans]
    return summary


def readout_table(document: Document, summary: Summary, each: Mapping[str, Any]) -> pd.DataFrame:
    """Return a row for each run, stretch of time and read-out. `each` says whose they are."""
    import pandas as pd

    if not document.readouts:
        raise RodentError("This experiment declares no read-outs. Add some with readouts.add(...).")
    if "assumptions" in summary:
        each = {**each, "assumed_effect": np.ones_like(summary["steps"], np.int64)}
    whole = {"start_s": 0.0, "end_s": summary["duration_s"], "readouts": summary["readouts"]}
    periods, readouts = summary.get("bins", [whole]), document.readouts
    shape = np.size(summary["duration_s"]), len(periods), len(readouts)

    def column(values: Any, *axes: int, kind: type | None = None) -> Array:
        lengths = [length if axis in axes else 1 for axis, length in enumerate(shape)]
        return np.broadcast_to(np.array(values, kind).T.reshape(lengths), shape).ravel()

    values = [[period["readouts"][readout.id] for period in periods] for readout in readouts]
    units = [UNITS.get(readout.type, "") for readout in readouts]
    definitions = [summary["definitions"][readout.id] for readout in readouts]
    return pd.DataFrame(
        {name: column(value, 0) for name, value in each.items()}
        | {
            "start_s": column([period["start_s"] for period in periods], 1),
            "end_s": column([period["end_s"] for period in periods], 0, 1),
            "readout": column([readout.id for readout in readouts], 2, kind=object),
            "value": column(values, 0, 1, 2, kind=float),
            "unit": column(units, 2, kind=object),
            "definition": column(definitions, 2, kind=object),
        }
    )
