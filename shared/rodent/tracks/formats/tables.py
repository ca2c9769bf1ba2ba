"""Tables with one row of names: EthoVision, ANY-maze, ezTrack, SLEAP's CSV and plain ones."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rodent.errors import shorten
from rodent.schemas.tracks import TrackFormat, TrackOptions
from rodent.tracks.formats import deeplabcut, runs
from rodent.tracks.formats.cells import read_columns
from rodent.tracks.formats.names import Names, is_unit, read_names
from rodent.tracks.formats.sheets import Sheet
from rodent.tracks.raw import Array, RawTracks, Series, Unreadable, check_series, plain


class NoTrack(Unreadable):
    """A sheet that holds something else."""


def parse_sheet(sheet: Sheet, options: TrackOptions, most_bytes: int) -> RawTracks:
    """Return what any sheet holds, whichever program wrote it."""
    if raw := deeplabcut.parse_sheet(sheet, most_bytes):
        return raw
    last, names = _find_names(sheet, options)
    if runs.is_run(names) and not options.x_column:
        return runs.parse_rows(sheet, last, names, most_bytes)
    kind = _format(names, sheet.head[:last])
    below = sheet.head[last + 1] if last + 1 < len(sheet.head) else []
    if any(is_unit(below[pair.x]) for pair in names.pairs.values() if pair.x < len(below)):
        last += 1
        for column, unit in enumerate(below[: len(names.units)]):
            names.units[column] = unit or names.units[column]

    wanted = [names.time, names.frame, *(n for pair in names.pairs.values() for n in pair)]
    columns = read_columns(
        sheet,
        last,
        {column: names.cells[column] for column in wanted if column is not None},
        most_bytes,
        labels=[] if names.animal is None else [names.animal],
        time=names.time,
        clocked=_has_clock(names),
    )
    if names.animal is not None:  # a row with a label and no number, such as a note, is no animal
        kept = np.any([~np.isnan(columns[n]) for n in wanted if n is not None], axis=0)
        if _has_clock(names) and kept.any():
            columns = {column: values[kept] for column, values in columns.items()}
    if names.time is not None:
        columns[names.time] = columns[names.time] * names.seconds_per_unit()
    is_ethovision = kind == "ethovision"
    series = list(_series(kind, names, columns))
    return RawTracks(kind, series, y_up=is_ethovision, centred=is_ethovision)


def _has_clock(names: Names) -> bool:
    return names.time is not None or names.frame is not None


def _find_names(sheet: Sheet, options: TrackOptions) -> tuple[int, Names]:
    """Return the row of names. One with a clock comes before a title that mentions x and y."""
    found = []
    for number, row in enumerate(sheet.head):
        if names := read_names(row, options):
            found.append((number, names))
            if _has_clock(names):
                break
    if found:
        return found[-1]
    if not sheet.head:
        raise NoTrack("it is empty. Export it again")
    widest = max(sheet.head, key=lambda row: sum(map(bool, row)))
    wanted = f"{options.x_column!r} and {options.y_column!r}" if options.x_column else "x and y"
    raise NoTrack(
        f"no row near its top names columns {wanted}; the fullest is {shorten(widest)}. "
        "Name them so, or give x_column and y_column"
    )


def _format(names: Names, titles: list[list[str]]) -> TrackFormat:
    # Any one sign is enough, since columns can be left out and a plain table would be mirrored.
    clocks = names.has("Trial time") + names.has("Recording time")
    is_headed = any(plain(row[0]).endswith("headerlines") for row in titles)
    if is_headed or clocks == 2 or (clocks and any(names.has(f"X {p}") for p in names.pairs)):
        return "ethovision"
    if any(names.has(f"{part} position X") for part in names.pairs):
        return "anymaze"
    if names.has("frame_idx", "instance.score"):
        return "sleap"
    if names.has("Frame", "X", "Y") and (names.has("Distance_px") or names.has("Start_Frame")):
        return "eztrack"
    return "table"


def _series(kind: TrackFormat, names: Names, columns: dict[int, Array]) -> Iterator[Series]:
    animals: dict[str, Array | slice] = {"": slice(None)}
    if names.animal is not None:
        codes, labels = pd.factorize(columns[names.animal])
        check_series(len(labels) * len(names.pairs))
        if len(labels) == 1:
            animals = {labels[0]: slice(None)}
        else:
            groups = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
            animals = {name or "unnamed": rows for name, rows in zip(labels, groups, strict=True)}
    clock = names.frame if names.time is None else names.time
    span = None
    if kind == "sleap" and clock is not None:  # it leaves out the frames with no detection
        span = (0.0, float(np.nan_to_num(columns[clock]).max()))
    for animal, rows in animals.items():
        own: dict[int | None, Array] = {column: values[rows] for column, values in columns.items()}
        for part, pair in names.pairs.items():
            yield Series(
                own[pair.x],
                own[pair.y],
                own.get(pair.likelihood),
                own.get(names.frame),
                own.get(names.time),
                cm_per_unit=names.cm_per_unit(pair, 1.0 if kind == "ethovision" else None),
                animal=animal or None,
                body_part=part,
                frame_span=span,
            )
