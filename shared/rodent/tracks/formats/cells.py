"""A sheet's columns as numbers, times and labels, however their cells are spelt."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rodent.errors import shorten
from rodent.tracks.formats.sheets import Sheet
from rodent.tracks.raw import Array, Unreadable, check_frames, check_unpacked

_MISSING = pa.array(
    ["", "-", "--", "–", "—", ".", "?", "nan", "-nan", "na", "n/a", "#n/a", "#nv", "null", "none"]  # noqa: RUF001
)
_LONGEST_CELL = 40
_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)$"
_CLOCK = r"^(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>[0-5]?\d(?:\.\d+)?)$"
_GROUPED = r"^-?[1-9]\d{0,2}[.,]\d{3}$"


def read_columns(
    sheet: Sheet,
    last: int,
    numbers: Mapping[int, str],
    most_bytes: int,
    labels: Collection[int] = (),
    time: int | None = None,
    clocked: bool = True,
    spelt: bool = True,
) -> dict[int, Array]:
    """Return columns of the rows after the head's row `last`, without the blank ones.

    `numbers` names the columns of numbers. `time` is the one of them that may hold a clock's times.
    Without `spelt` it is several times quicker, and always takes 1.234 for a decimal.
    """
    pieces: dict[int, list[Array]] = defaultdict(list)
    rows, blank_line, epochs = 0, None, list[pd.Timestamp]()
    for block in sheet.blocks(last, list(dict.fromkeys([*numbers, *labels])), spelt):
        blank = pd.isna(block.iloc[:, 0].array) & (not sheet.typed)
        if blank.any():
            blank = block.isna().all(axis=1).to_numpy()
        if blank.any():
            blank_line = blank_line or block.index[blank][0]
            block = block[~blank]
        if not clocked and blank_line and len(block) and blank_line < block.index[-1]:
            raise Unreadable(
                f"line {blank_line:,} is empty, and with no time or frame column it may or may not "
                "be a frame. Delete it, write NaN in it, or add such a column"
            )
        rows += len(block)
        check_frames(rows)
        check_unpacked(8 * rows * block.shape[1], most_bytes)
        marks: dict[str, str] = {}
        for column, name in numbers.items():
            cells = block[column]
            cells.name = name
            values = _seconds(cells, epochs) if column == time else None
            pieces[column].append(_numbers(cells, marks) if values is None else values)
        for column in labels:
            codes, names = pd.factorize(block[column])
            texts = [str(name).strip().removeprefix("'") for name in names]
            pieces[column].append(np.array([*texts, ""], object)[codes])
    if not rows:
        raise Unreadable("it has column names but no rows. Export it again")
    return {column: np.concatenate(pieces.pop(column)) for column in list(pieces)}


def _text(cells: "pd.Series[Any]") -> pa.Array:
    """Return the cells trimmed, with null for each way of saying that there is no value."""
    if isinstance(cells.dtype, pd.CategoricalDtype):  # one long text may be repeated in every row
        cells = cells.map(lambda cell: str(cell)[:_LONGEST_CELL], na_action="ignore")
    text = pa.chunked_array(pa.array(cells.astype("string"), pa.large_string())).combine_chunks()
    text = pc.replace_substring(pc.utf8_trim(text, " \t\xa0'"), "\N{MINUS SIGN}", "-")
    return pc.if_else(pc.is_in(pc.ascii_lower(text), _MISSING), None, text)


def _refuse(cells: "pd.Series[Any]", wrong: pa.Array, problem: str) -> NoReturn:
    row = pc.index(wrong, True).as_py()
    raise Unreadable(
        f"row {cells.index[row]:,} has {shorten(str(cells.iloc[row]))} under "
        f"{shorten(cells.name)}, {problem}"
    )


def _numbers(cells: "pd.Series[Any]", marks: dict[str, str]) -> Array:
    """`marks` gathers an example of each decimal mark, since a table can have only one."""
    if cells.dtype.kind in "fiu":
        return np.asarray(cells, np.float64)
    text = _text(cells)
    marked = {mark: pc.match_substring(text, mark) for mark in ".,"}
    marked = {mark: where for mark, where in marked.items() if pc.any(where).as_py()}
    pointed = pc.replace_substring(text, ",", ".") if "," in marked else text
    try:
        values: Array = pointed.cast("float64").to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        wrong = pc.invert(pc.match_substring_regex(pointed, _NUMBER))
        _refuse(cells, wrong, "which is not a plain number. Remove any text and thousands marks")
    for mark, where in marked.items():
        marks.setdefault(mark, text.filter(where)[0].as_py())
        if len(marks) > 1 or _may_be_thousands(text, where, values):
            other = marks.get("." if mark == "," else ",")
            beside = f"beside {shorten(other)}" if other else "among larger whole numbers"
            problem = f"{beside}, so '{mark}' may mark decimals or thousands"
            _refuse(cells, where, f"{problem}. Save it with one decimal mark, and no other")
    return values


def _may_be_thousands(text: pa.Array, marked: pa.Array, values: Array) -> bool:
    """Whether it runs like 998, 999, 1,000, where reading decimals would lose a factor of 1000."""
    has_mark = marked.fill_null(False).to_numpy(zero_copy_only=False)
    largest_whole = np.abs(np.nan_to_num(values[~has_mark])).max(initial=0)
    return bool(
        10 * np.abs(values[has_mark]).max() < largest_whole < 1000
        and pc.all(pc.match_substring_regex(text.filter(marked), _GROUPED)).as_py()
    )


def _seconds(cells: "pd.Series[Any]", epochs: list[pd.Timestamp]) -> Array | None:
    """Return durations, h:mm:ss and dates as seconds; dates from the first. None for numbers."""
    if cells.dtype.kind == "m":
        return np.asarray(cells.dt.total_seconds(), np.float64)
    if cells.dtype.kind in "fiu":
        return None
    text = pc.replace_substring(_text(cells), ",", ".")
    if not len(given := text.drop_null()) or ":" not in given[0].as_py() + given[-1].as_py():
        return None
    if "-" in given[0].as_py()[1:]:
        dates = pd.to_datetime(text.to_pandas(), format="ISO8601", errors="coerce", utc=True)
        epochs += [] if epochs else dates.dropna().iloc[:1].tolist()
        read = pa.array(dates.notna())
        seconds = (dates - epochs[0]).dt.total_seconds() if epochs else []
    else:
        parts = pc.extract_regex(text, _CLOCK)
        read, seconds = parts.is_valid(), np.zeros(len(text))
        for name in "hms":
            digits = pc.utf8_lpad(pc.struct_field(parts, name), 1, "0")
            seconds = seconds * 60 + digits.cast("float64").to_numpy(zero_copy_only=False)
    if pc.any(wrong := pc.and_not(text.is_valid(), read)).as_py():
        _refuse(cells, wrong, "which is not a time. Use seconds, h:mm:ss.mmm or an ISO 8601 date")
    return np.asarray(seconds, np.float64).round(9)
