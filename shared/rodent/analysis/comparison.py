"""Runs side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING, Never

from rodent.analysis.run import Run
from rodent.analysis.summary import flatten_summary
from rodent.errors import RodentError

if TYPE_CHECKING:
    import pandas as pd


def compare(*unnamed: Never, **runs: Run) -> pd.DataFrame:
    """Return a row a measure and a column a run, as in `compare(control=a, treated=b)`.

    A measure that a run lacks, or that never happened in it, is NaN.
    """
    import pandas as pd

    if unnamed or not runs or not all(isinstance(run, Run) for run in runs.values()):
        raise RodentError("Name each run to compare, as in compare(control=run, treated=other).")
    measures = {name: flatten_summary(run.summary()) for name, run in runs.items()}
    order = list(dict.fromkeys(measure for found in measures.values() for measure in found))
    return pd.DataFrame(measures, index=pd.Index(order, name="measure"), dtype=float)
