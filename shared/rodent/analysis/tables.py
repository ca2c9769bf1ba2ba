"""Columns of values, and the tables and files that are made from them."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Array = np.ndarray[Any, Any]
_WIDE_TYPES = {"i": np.int64, "f": np.float64, "b": np.bool_}
_ROWS_AT_ONCE = 2048


class Labels(NamedTuple):
    """A column of ids, as positions in `names`; -1 is none."""

    codes: Array
    names: list[str]


Columns = dict[str, Array | Labels]


def to_arrow(columns: Columns) -> pa.Table:
    """Return the columns as 64-bit numbers, flags and text, with null for NaN."""
    import pyarrow as pa

    def convert(column: Array | Labels) -> pa.Array:
        if isinstance(column, Labels):
            return pa.array(column.names, pa.string()).take(
                pa.array(column.codes, mask=column.codes < 0)
            )
        wide = column.astype(np.int64) if column.dtype.kind == "i" else column
        return pa.array(np.ascontiguousarray(wide), from_pandas=True)

    return pa.table({name: convert(column) for name, column in columns.items()})


def from_arrow(table: pa.Table) -> Columns:
    import pyarrow as pa

    def convert(column: pa.ChunkedArray) -> Array | Labels:
        if not pa.types.is_string(column.type):
            return np.asarray(column.to_numpy())
        encoded = column.combine_chunks().dictionary_encode()
        return Labels(encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary.to_pylist())

    return {name: convert(table[name]) for name in table.column_names}


def to_dataframe(columns: Columns) -> pd.DataFrame:
    """Return a DataFrame that shares no memory with the columns."""
    import pandas as pd

    # One block a type, which is how pandas keeps them, so that nothing is copied twice.
    kinds: dict[str, Columns] = defaultdict(dict)
    for name, column in columns.items():
        kinds["text" if isinstance(column, Labels) else column.dtype.kind][name] = column
    frames = [
        to_arrow(some).to_pandas()
        if kind not in _WIDE_TYPES
        else pd.DataFrame(_stacked(some, _WIDE_TYPES[kind]).T, columns=list(some), copy=False)
        for kind, some in kinds.items()
    ]
    frame: pd.DataFrame = pd.concat(frames, axis=1)[list(columns)]
    return frame


def _stacked(columns: dict[str, Any], kind: type) -> Array:
    """Copy a few rows at a time: a recording's columns interleave, so share their cache lines."""
    block: Array = np.empty((len(columns), max(map(len, columns.values()))), kind)
    for first in range(0, block.shape[1], _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        for copy, column in zip(block, columns.values(), strict=True):
            copy[rows] = column[rows]
    return block


def as_spreadsheet_text(text: str) -> str:
    """Keep text such as `-A1` from being read as a formula. No id holds an apostrophe."""
    return f"'{text}" if text.startswith(tuple("-+=@\t\r")) else text


def write_csv(columns: Columns, path: Path) -> None:
    """Write a plain table, with every digit of each number."""
    from pyarrow import csv

    safe = {
        as_spreadsheet_text(name): Labels(
            column.codes, list(map(as_spreadsheet_text, column.names))
        )
        if isinstance(column, Labels)
        else column
        for name, column in columns.items()
    }
    with path.open("wb") as file:
        file.write(f"{','.join(safe)}\n".encode())
        options = csv.WriteOptions(include_header=False, quoting_style="none")
        csv.write_csv(to_arrow(safe), file, options)


def write_parquet(columns: Columns, path: Path, metadata: dict[str, str]) -> None:
    from pyarrow import parquet

    table = to_arrow(columns).replace_schema_metadata(metadata)
    labelled = [name for name, column in columns.items() if isinstance(column, Labels)]
    parquet.write_table(table, path, compression="zstd", use_dictionary=labelled)


def to_lists(columns: Columns) -> dict[str, list[Any]]:
    """Return the columns as plain values, with None for NaN."""
    lists = {}
    for name, column in columns.items():
        if isinstance(column, Labels):
            column = np.array([*column.names, None], object)[column.codes]
        elif column.dtype.kind == "f" and np.isnan(column).any():
            column = np.where(np.isnan(column), None, column)  # type: ignore[call-overload]
        lists[name] = column.tolist()
    return lists
