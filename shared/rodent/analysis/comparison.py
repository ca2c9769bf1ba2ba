"""Runs side by side."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Never

from rodent.analysis.run import Run
from rodent.analysis.summary import flatten_summary
from rodent.analysis.tables import as_spreadsheet_text
from rodent.errors import RodentError
from rodent.files import PathLike, as_path, header_path, replacing

if TYPE_CHECKING:
    import pandas as pd


def compare(*unnamed: Never, **runs: Run) -> pd.DataFrame:
    """Return a row a measure and a column a run, as in `compare(control=a, treated=b)`.

    A measure that a run lacks, or that never happened in it, is NaN. `simulated` is 1 or 0.
    """
    import pandas as pd

    if unnamed or not runs or not all(isinstance(run, Run) for run in runs.values()):
        raise RodentError("Name each run to compare, as in compare(control=run, treated=other).")
    measures = dict(zip(runs, _marked_measures(list(runs.values())), strict=True))
    order = list(dict.fromkeys(measure for found in measures.values() for measure in found))
    return pd.DataFrame(measures, index=pd.Index(order, name="measure"), dtype=float)


def _marked_measures(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """Each says whether it is simulated and, if any assumes an effect, whether it does."""
    found = [flatten_summary(run.summary()) for run in runs]
    marks = {"assumed_effect": 0} if any("assumed_effect" in one for one in found) else {}
    return [
        {"simulated": run.provenance["simulated"]} | marks | measures
        for run, measures in zip(runs, found, strict=True)
    ]


def write_runs_table(runs: Sequence[Run], path: PathLike) -> None:
    """Write a CSV with a row for each analysed track, and their provenance beside it."""
    import pandas as pd

    rows = [
        {"track": as_spreadsheet_text(run.provenance["track"]["file"] or "")}
        | {"tracked_share": 1 - run.provenance["track"]["coverage"]["missing"]}
        | {as_spreadsheet_text(name): v for name, v in measures.items()}
        for run, measures in zip(runs, _marked_measures(runs), strict=True)
    ]
    about = {
        "definitions": runs[0].summary().get("definitions", {}),
        "tracks": [run.provenance["track"] for run in runs],
        "document": runs[0].provenance["document"],
    }
    with replacing(path) as scratch, replacing(header_path(as_path(path))) as beside:
        pd.DataFrame(rows).to_csv(scratch, index=False)
        beside.write_text(json.dumps(about, indent=2), encoding="utf-8")
