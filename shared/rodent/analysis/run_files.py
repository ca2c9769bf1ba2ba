"""Saved runs: a header and rows, as Parquet, JSON or NWB, or as CSV with the header beside it."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pydantic_core

from rodent.analysis import run_nwb, tables
from rodent.analysis.tables import Columns, Labels
from rodent.errors import InvalidExperiment, RodentError
from rodent.files import (
    RUN_SUFFIXES,
    PathLike,
    as_path,
    check_destination,
    file_errors,
    header_path,
    replacing,
)
from rodent.schemas import Document
from rodent.schemas.base import checked
from rodent.schemas.records import RUN_FORMAT, RUN_FORMAT_VERSION, Event, RunHeader, Summary

if TYPE_CHECKING:
    import pyarrow as pa

_TYPES = {"i": "int64", "f": "float64", "b": "bool"}


def write_run(
    path: PathLike,
    provenance: dict[str, Any],
    summary: Summary,
    events: list[Event],
    columns: Columns | None,
    **details: Any,
) -> Path:
    target = check_destination(path, RUN_SUFFIXES)
    suffix = target.suffix.lower()
    if details and suffix != ".nwb":
        raise RodentError(f"Only an .nwb file takes {min(details)}. Leave it out.")
    if columns is None and suffix != ".json":
        raise RodentError("This run kept its summary only, so it has no rows. Export it as .json.")
    columns = columns or {}
    header = {
        "format": RUN_FORMAT,
        "schema_version": RUN_FORMAT_VERSION,
        "provenance": provenance,
        "summary": summary,
        "events": events,
        "columns": {
            name: "text" if isinstance(column, Labels) else _TYPES[column.dtype.kind]
            for name, column in columns.items()
        },
    }
    with replacing(target) as scratch:
        if suffix == ".parquet":
            tables.write_parquet(columns, scratch, {RUN_FORMAT: json.dumps(header)})
        elif suffix == ".nwb":
            run_nwb.write_nwb(scratch, header, columns, details)
        elif suffix == ".json":
            scratch.write_bytes(pydantic_core.to_json(header | {"rows": tables.to_lists(columns)}))
        else:
            tables.write_csv(columns, scratch)
            with replacing(header_path(target)) as beside:
                beside.write_bytes(pydantic_core.to_json(header, indent=2))
    return target


def read_run(path: PathLike) -> tuple[RunHeader, Columns | None]:
    import pyarrow as pa

    source = as_path(path)
    readers = {".csv": _read_csv, ".json": _read_json, ".parquet": _read_parquet, ".nwb": _read_nwb}
    if source.suffix.lower() not in readers:
        raise RodentError(f"Cannot read '{source}': a run ends in {' or '.join(readers)}.")
    try:
        with file_errors("read", source):
            header, table = readers[source.suffix.lower()](source)
        if not header.columns:
            return header, None
        _check_rows(header, table)
        return header, tables.from_arrow(table)
    except (ValueError, RecursionError, csv.Error, pa.ArrowException, InvalidExperiment) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise RodentError(f"Cannot read '{source}' as a run: {cause}. Export it again.") from None


def _header(content: object) -> RunHeader:
    if not isinstance(content, dict) or content.get("format") != RUN_FORMAT:
        raise ValueError("it was not written by Run.export")
    version = content.get("schema_version")
    if isinstance(version, int) and version > RUN_FORMAT_VERSION:
        raise RodentError(
            f"This run has format version {version}, and this release reads up to "
            f"{RUN_FORMAT_VERSION}. Upgrade rodent-lab."
        )
    header: RunHeader = checked(RunHeader, content, "")
    checked(Document, header.provenance.document, "provenance.document")
    return header


def _schema(header: RunHeader) -> pa.Schema:
    import pyarrow as pa

    return pa.schema({n: "string" if t == "text" else t for n, t in header.columns.items()})


def _read_parquet(path: Path) -> tuple[RunHeader, pa.Table]:
    from pyarrow import parquet

    with path.open("rb") as file:
        table = parquet.ParquetFile(file).read()
    header = _header(json.loads((table.schema.metadata or {}).get(RUN_FORMAT.encode(), b"null")))
    return header, table.cast(_schema(header))


def _read_nwb(path: Path) -> tuple[RunHeader, pa.Table]:
    import pyarrow as pa

    content, rows = run_nwb.read_nwb(path)
    header = _header(content)
    if missing := header.columns.keys() - set(rows):
        raise ValueError(f"it has no column '{min(missing)}'")
    return header, pa.Table.from_pandas(rows, _schema(header), preserve_index=False)


def _read_json(path: Path) -> tuple[RunHeader, pa.Table]:
    import pyarrow as pa

    content = json.loads(path.read_bytes())
    rows = content.pop("rows", None) if isinstance(content, dict) else None
    header = _header(content)
    if not isinstance(rows, dict) or not all(isinstance(rows.get(n), list) for n in header.columns):
        raise ValueError("some of its rows are missing")
    return header, pa.table(rows, _schema(header))


def _read_csv(path: Path) -> tuple[RunHeader, pa.Table]:
    from rodent.analysis.run_csv import read_rows

    content, beside = path.read_bytes(), header_path(path)
    if not beside.exists():
        raise RodentError(
            f"Cannot read '{path}' as a run without '{beside.name}', which was exported with it "
            "and holds its provenance. Put that file beside it."
        )
    header = _header(json.loads(beside.read_bytes()))
    return header, read_rows(content, header)


def _check_rows(header: RunHeader, table: pa.Table) -> None:
    """Refuse rows that were cut, sorted or emptied, or that belong to another run."""
    import numpy as np

    if missing := {"step", "time", "x", "z", "moved"} - set(table.column_names):
        raise ValueError(f"it has no column '{min(missing)}'")
    expected = header.provenance.steps + 1
    if len(table) != expected:
        raise ValueError(f"it has {len(table):,} rows, and should have {expected:,}")
    for name in table.column_names:
        is_optional = "arena" in header.columns and name.endswith((".distance", ".direction"))
        if table[name].null_count and not (is_optional or name == "dominant_source"):
            raise ValueError(f"the column '{name}' has empty cells")
        if header.columns[name] == "float64" and not np.isfinite(table[name].drop_null()).all():
            raise ValueError(f"the column '{name}' has a value that is not a finite number")
    if not np.array_equal(table["step"], np.arange(expected)):
        raise ValueError("its rows are not in the order of their steps")
    if (np.diff(table["time"].to_numpy(), prepend=0) < 0).any():
        raise ValueError("its times go backward")
    if not np.isclose(table["moved"].to_numpy().sum(), header.summary.get("distance_cm", -1), 1e-3):
        raise ValueError("its rows do not add up to its summary, so they are from another run")
