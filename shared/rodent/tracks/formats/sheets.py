"""Text, workbooks and DataFrames as one kind of thing: a few rows to recognise, then columns."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import charset_normalizer
import pandas as pd

from rodent.schemas import limits
from rodent.tracks.raw import Unreadable, check_columns, check_unpacked, plain

_HEAD_LINES, _SAMPLE_LINES = 500, 60
_HEAD_CHARACTERS = 2_000_000
_ENCODING_BYTES = 65_536
_CELLS_AT_ONCE = 500_000
_WORKSHEET_ROWS = 2**20  # Excel's own limit
_FOOTER_ROWS, _TOTALS = 10, ("total", "totals", "sum", "mean", "average")
_SEPARATORS = "\t;,| "
_NUMBER = re.compile(r"[-+]?\d[\d:]*([.,]\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Sheet:
    head: list[list[str]]
    """The first rows that are not blank, with each cell trimmed."""
    blocks: Callable[[int, list[int], bool], Iterator[pd.DataFrame]]
    """Given the last row of `head` to skip, some columns and whether to keep their spelling, yields
    the rest, indexed by line."""
    typed: bool = False
    """Whether it holds values and not text, so that no row is a mere blank line."""


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """Return a DataFrame as it would be saved, with its index if that says anything."""
    check_columns(frame.shape[1])
    if frame.columns.nlevels > 1:
        frame = frame.reset_index(names=[frame.columns.names[0] or ""] * frame.index.nlevels)
        head = [
            [str(name), *map(str, frame.columns.get_level_values(level)[1:])]
            for level, name in enumerate(frame.columns.names)
        ]
    else:
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        elif isinstance(frame.index, pd.DatetimeIndex | pd.TimedeltaIndex):
            frame = frame.reset_index(names="timestamp", allow_duplicates=True)
        head = [[str(name).strip() for name in frame.columns]]
    cells = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    return Sheet(head, lambda _last, columns, _spelt: iter([cells[columns]]), typed=True)


@contextmanager
def text_sheet(file: BinaryIO) -> Iterator[Sheet]:
    """Yield delimited text, in whichever encoding and with whichever separator."""
    sample = file.read(_ENCODING_BYTES)
    if len(sample) == _ENCODING_BYTES:  # end on a whole character, in any encoding
        while len(sample) > 4 and max(sample[-4:]) > 127:
            sample = sample[:-4]
    if not (match := charset_normalizer.from_bytes(sample).best()):
        raise Unreadable("it is not text, HDF5, Parquet or an .xlsx workbook. Export it as CSV")
    file.seek(0)
    encoding = "utf_8_sig" if match.encoding in ("ascii", "utf_8") else match.encoding
    with io.TextIOWrapper(file, encoding, "replace") as text:
        yield _delimited(text)


def workbook_sheets(file: BinaryIO, most_bytes: int) -> Iterator[tuple[str, Sheet]]:
    """Yield each worksheet of an .xlsx file, under its name."""
    import openpyxl

    most_bytes, written = min(most_bytes, limits.WORKBOOK_BYTES), 0
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable("it is an archive, but no .xlsx workbook. Unpack it, or save as CSV")
        check_unpacked(sum(member.file_size for member in archive.infolist()), most_bytes)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    check_columns(len(workbook.worksheets))
    for worksheet in workbook.worksheets:
        worksheet.reset_dimensions()  # exporters state them wrongly
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for number, row in enumerate(worksheet.iter_rows(values_only=True)):
            if number >= _WORKSHEET_ROWS:
                raise Unreadable("a sheet has more rows than Excel allows. Export it as CSV")
            check_columns(len(row))
            written += writer.writerow(row)
            check_unpacked(written, most_bytes)
        text.seek(0)
        yield worksheet.title, _delimited(text, "\t")


def _delimited(text: io.TextIOBase, separator: str = "") -> Sheet:
    top = text.read(_HEAD_CHARACTERS)
    lines = list(itertools.islice(io.StringIO(top.lstrip("\ufeff")), _HEAD_LINES))
    sample = [line for line in lines if not line.isspace()][-_SAMPLE_LINES:]
    separator = separator or max(_SEPARATORS, key=lambda mark: _numbers_between(sample, mark))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    head, ends = [row for row, _ in found if any(row)], [end for row, end in found if any(row)]
    check_columns(max(map(len, head), default=0))

    def blocks(last: int, columns: list[int], spelt: bool) -> Iterator[pd.DataFrame]:
        # A spare column shows a row that runs past the names, as a split decimal comma does.
        named = max(max(n for n, cell in enumerate(row) if cell) for row in head[: last + 1]) + 1
        width = max(len(row) for row, end in found if end >= ends[last]) + 1
        width = max(width, named + 1)
        text.seek(0)
        for _ in range(ends[last]):
            text.readline()
        with pd.read_csv(
            text,
            sep=separator,
            names=range(width),
            dtype=dict.fromkeys(columns, str) if spelt else None,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=_CELLS_AT_ONCE // width,
        ) as chunks:
            for chunk in chunks:
                if not isinstance(chunk.index, pd.RangeIndex):
                    raise Unreadable("its rows have more cells than its header. Export it again")
                chunk.index += ends[last] + 1
                if len(long := chunk.index[chunk.iloc[:, named:].notna().any(axis=1)]):
                    raise Unreadable(
                        f"line {long[0]:,} has more cells than there are column names. If commas "
                        "are both its separator and its decimal mark, export it with semicolons"
                    )
                _refuse_totals(chunk)
                yield chunk[columns]

    return Sheet(head, blocks)


def _refuse_totals(chunk: pd.DataFrame) -> None:
    """A row of sums, headed in a column that is not read, would pass for a sample."""
    if chunk[0].dtype.kind == "O":
        firsts = chunk[0].dropna().tail(_FOOTER_ROWS)
        for line, cell in firsts.items():
            if plain(cell) in _TOTALS:
                raise Unreadable(f"line {line:,} is headed '{plain(cell)}'. Delete that row")


def _numbers_between(lines: list[str], separator: str) -> int:
    """Count the cells that are numbers, if the lines are split there. The right mark gives most."""
    if separator == " ":  # not where spaces only pad another separator
        lines = [line for line in lines if not re.search(r" [;,|\t]", line)]
    cells = (line[:2000].split(separator) for line in lines)
    count = sum(bool(_NUMBER.fullmatch(cell.strip(" \"'\n"))) for row in cells for cell in row)
    return count or any(separator in line for line in lines)
