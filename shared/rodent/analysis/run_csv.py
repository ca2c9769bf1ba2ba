"""Reads a run's CSV rows, as written or as a spreadsheet saves them again."""

import csv
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from rodent.errors import shorten
from rodent.schemas import Document
from rodent.schemas.records import RunHeader

_LINES_SEARCHED = 20


def read_rows(content: bytes, header: RunHeader) -> pa.Table:
    """Return the header's columns, with their types. Raises ValueError with the cause."""
    skipped, separator, names = _find_names(content, header.columns)
    cells = arrow_csv.read_csv(
        pa.BufferReader(content),
        arrow_csv.ReadOptions(skip_rows=skipped, column_names=names),
        arrow_csv.ParseOptions(
            delimiter=separator,
            invalid_row_handler=lambda row: "error" if row.text.strip(f" {separator}") else "skip",
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    cells = cells.filter(pc.not_equal(pc.utf8_trim(cells[0], " "), ""))
    ids = [*header.summary.get("regions", ()), *header.summary.get("stimuli", ())]
    arenas = [arena.id for arena in Document.model_validate(header.provenance.document).every_arena]
    columns = {}
    for name, kind in header.columns.items():
        text = pc.utf8_trim(cells[names.index(name)], " '")
        text = pc.if_else(pc.equal(text, ""), None, text)
        try:
            if kind == "text":
                columns[name] = _as_ids(text, arenas if name == "arena" else ids, name)
            elif kind == "bool":
                columns[name] = text.cast(kind)
            else:  # no number here has thousands marks, so a comma is a decimal one
                columns[name] = pc.replace_substring(text, ",", ".").cast("float64").cast(kind)
        except pa.ArrowInvalid as error:
            raise ValueError(f"the column '{name}' has a wrong value ({error})") from None
    return pa.table(columns)


def _known_as(cell: str, known: Collection[str]) -> str | None:
    """Return the one known name that a cell spells, in any letter case."""
    alike = [cell] if cell in known else [name for name in known if name.lower() == cell.lower()]
    return alike[0] if len(alike) == 1 else None


def _as_ids(text: pa.ChunkedArray, ids: list[str], name: str) -> pa.Array:
    encoded = text.combine_chunks().dictionary_encode()
    known = {cell: _known_as(cell, ids) for cell in encoded.dictionary.to_pylist()}
    if strange := [cell for cell, found in known.items() if found is None]:
        raise ValueError(f"the column '{name}' holds {shorten(strange[0])}, an id it does not have")
    return pa.array(known.values(), pa.string()).take(encoded.indices)


def _find_names(content: bytes, columns: Collection[str]) -> tuple[int, str, list[str]]:
    """Return how many lines come before the rows, the separator, and the columns' names."""
    lines = content[:1_000_000].decode("utf-8-sig", "replace").splitlines()[:_LINES_SEARCHED]
    for number, line in enumerate(lines, start=1):
        for separator in ",;\t|":
            cells = [cell.strip(" '") for cell in next(csv.reader([line], delimiter=separator), [])]
            names = [_known_as(cell, columns) or cell for cell in cells]
            if len(set(columns) & set(names)) > 1:
                if missing := [name for name in columns if name not in names]:
                    raise ValueError(f"it has no column '{missing[0]}'")
                return number, separator, names
    raise ValueError("no line of UTF-8 text near its top names the columns")
