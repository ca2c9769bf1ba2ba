"""Tells a file's format from its content, and parses it once."""

import csv
import dataclasses
import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import pandas as pd
import pyarrow as pa

from rodent.errors import RodentError, shorten
from rodent.files import PathLike, as_path, file_errors, header_path
from rodent.schemas import limits
from rodent.schemas.records import RUN_FORMAT
from rodent.schemas.tracks import TrackOptions
from rodent.tracks.formats import deeplabcut, runs, sheets
from rodent.tracks.formats.tables import NoTrack, parse_sheet
from rodent.tracks.raw import (
    RawTracks,
    Series,
    Unreadable,
    check_columns,
    check_frames,
    check_series,
    check_unpacked,
)

# What the libraries raise for a file that is cut short, or is not laid out as its kind should be.
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, RuntimeError),
    *(SyntaxError, OverflowError, csv.Error, zipfile.BadZipFile, zlib.error, pa.ArrowException),
)
_LONGEST_NAME = 255
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "it is an old or a locked Excel workbook. Save it as .xlsx or CSV",
    b"\x1f\x8b": "it is compressed. Unpack it first",
    b"\x80": "it is a pickle, which is never loaded. Export it as CSV",
}


def parse_tracks(
    source: PathLike | bytes | pd.DataFrame,
    options: TrackOptions | None = None,
    *,
    name: str | None = None,
    most_bytes: int = limits.TRACK_BYTES,
) -> RawTracks:
    """Return every animal and body part in a file, its bytes or a DataFrame.

    Of the options, only the names of columns matter here. `name` is the file's, for bytes.
    `most_bytes` bounds both the file and what it unpacks to.
    """
    options = options or TrackOptions()
    if not (name or isinstance(source, bytes | pd.DataFrame)):
        name = as_path(source).name
    name = _as_label(name and PureWindowsPath(name).name)
    try:
        if isinstance(source, pd.DataFrame):
            raw = _parse_frame(source, options, most_bytes)
        elif isinstance(source, bytes):
            raw = _parse_file(io.BytesIO(source), options, most_bytes)
        else:
            raw = _parse_path(as_path(source), options, most_bytes)
        if not raw.series:
            raise Unreadable("it holds no animal. Export it again, after tracking")
        series = _labelled(raw.series)
    except Unreadable as cause:
        title = shorten(name) if name else "the table"
        raise RodentError(f"Cannot read {title} as a track: {cause}.") from None
    return dataclasses.replace(raw, file=name, series=series)


def _as_label(name: str | None) -> str | None:
    """Names end up in messages and records, so they are short and have no control characters."""
    return "".join(filter(str.isprintable, name[-_LONGEST_NAME:])) or None if name else None


def _labelled(found: list[Series]) -> list[Series]:
    check_series(len(found))
    labelled: dict[tuple[str | None, str | None], Series] = {}
    for one in found:
        animal, part = names = _as_label(one.animal), _as_label(one.body_part)
        if names in labelled:
            title = " ".join(filter(None, names))
            raise Unreadable(f"it has two tracks named {shorten(title)}. Rename one")
        labelled[names] = dataclasses.replace(one, animal=animal, body_part=part)
    return list(labelled.values())


def _parse_frame(frame: pd.DataFrame, options: TrackOptions, most_bytes: int) -> RawTracks:
    raw, digest = parse_sheet(sheets.frame_sheet(frame), options, most_bytes), hashlib.sha256()
    for series in raw.series:
        for values in (series.frame, series.time, series.x, series.y, series.likelihood):
            digest.update(b"" if values is None else values.tobytes())
    return dataclasses.replace(raw, sha256=digest.hexdigest())


def _parse_path(path: Path, options: TrackOptions, most_bytes: int) -> RawTracks:
    with file_errors("read", path):
        if path.exists() and not path.is_file():
            raise Unreadable("it is not a file. Name one file")
        with path.open("rb") as file:
            raw = _parse_file(file, options, most_bytes)
        beside = header_path(path)
        if raw.format != "rodent" or path.suffix.lower() != ".csv" or not beside.is_file():
            return raw
        try:
            return runs.with_passages(raw, json.loads(beside.read_bytes()))
        except _DAMAGE:
            raise Unreadable(f"'{beside.name}' beside it is damaged. Export both again") from None


def _parse_file(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    if (size := file.seek(0, io.SEEK_END)) > most_bytes:
        raise Unreadable(
            f"it has {size / 1e6:,.0f} MB, and the limit is {most_bytes / 1e6:,.0f} MB. "
            "Split the recording, or export fewer body parts"
        )
    file.seek(0)
    start, digest = file.read(64), hashlib.sha256()
    file.seek(0)
    while block := file.read(1 << 20):
        digest.update(block)
    file.seek(0)
    for signature, refusal in _OTHER_KINDS.items():
        if start.startswith(signature):
            raise Unreadable(refusal)
    if start.startswith(b"\x89HDF"):
        parse = _parse_hdf5
    elif start.startswith(b"PK\x03\x04"):
        parse = _parse_workbook
    elif start.startswith(b"PAR1"):
        parse = _parse_parquet
    elif start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        parse = _parse_json
    else:
        parse = _parse_text
    try:
        raw = parse(file, options, most_bytes)
    except _DAMAGE as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
        raise Unreadable(f"it is damaged or cut short ({cause}). Export it again") from None
    return dataclasses.replace(raw, sha256=digest.hexdigest())


def _parse_text(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    with sheets.text_sheet(file) as sheet:
        return parse_sheet(sheet, options, most_bytes)


def _parse_hdf5(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    from rodent.tracks.formats import hdf5, nwb, sleap

    with hdf5.opened(file, most_bytes) as content:
        if header := nwb.saved_header(content):
            sheet = sheets.frame_sheet(nwb.saved_rows(content, runs.COLUMNS))
            return runs.with_passages(parse_sheet(sheet, options, most_bytes), header)
        for parse in (nwb.parse_hdf5, sleap.parse_hdf5, deeplabcut.parse_hdf5):
            if raw := parse(content):
                return raw
    raise Unreadable("it is HDF5, but not from DeepLabCut or SLEAP, nor NWB. Export it as CSV")


def _parse_workbook(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    """Where several sheets hold tracks, each is an animal."""
    found, refusals = {}, []
    for title, sheet in sheets.workbook_sheets(file, most_bytes):
        try:
            found[title] = parse_sheet(sheet, options, most_bytes)
        except NoTrack as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    first, *others = found.values()
    if any(other.format != first.format or other.format == "rodent" for other in others):
        raise Unreadable("its sheets hold different kinds of track. Save one on its own")
    series = [
        dataclasses.replace(one, animal=" ".join(filter(None, (title, one.animal))))
        for title, raw in found.items()
        for one in raw.series
    ]
    return dataclasses.replace(first, series=series) if others else first


def _parse_parquet(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    from pyarrow import parquet

    told = parquet.read_metadata(file)
    check_frames(told.num_rows)
    check_columns(told.num_columns)
    header = json.loads((told.metadata or {}).get(RUN_FORMAT.encode(), b"null"))
    schema = told.schema.to_arrow_schema()
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    names = [name for name in flat if not header or name in runs.COLUMNS]
    stored = sum(told.row_group(n).total_byte_size for n in range(told.num_row_groups))
    check_unpacked(max(stored, 8 * told.num_rows * len(names)), most_bytes)
    # As a dictionary, a text that every row repeats is held once.
    table = parquet.ParquetFile(file, read_dictionary=names).read(names)
    sheet = sheets.frame_sheet(table.to_pandas(ignore_metadata=True))
    return runs.with_passages(parse_sheet(sheet, options, most_bytes), header)


def _parse_json(file: BinaryIO, options: TrackOptions, most_bytes: int) -> RawTracks:
    content = json.load(file)
    if content.get("format") != RUN_FORMAT:
        raise Unreadable("it is JSON, but not an exported run. Export the track as CSV")
    if not (rows := content.get("rows")):
        raise Unreadable("it is a run's summary or header, with no rows. Read the file with those")
    sheet = sheets.frame_sheet(pd.DataFrame({n: rows[n] for n in runs.COLUMNS if n in rows}))
    return runs.with_passages(parse_sheet(sheet, options, most_bytes), content)
