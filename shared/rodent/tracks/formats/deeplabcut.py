"""DeepLabCut's CSV and HDF5 files."""

from __future__ import annotations

import pickletools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rodent.tracks.formats.cells import read_columns
from rodent.tracks.formats.sheets import Sheet
from rodent.tracks.raw import Array, RawTracks, Series, Unreadable, check_columns, plain

if TYPE_CHECKING:
    from rodent.tracks.formats.hdf5 import Hdf5

_Column = tuple[Sequence[str], Array]
"""Its (animal,) body part and coordinate, and its values."""

_TEXTS = {"UNICODE", "BINUNICODE", "SHORT_BINUNICODE", "STRING", "BINSTRING", "SHORT_BINSTRING"}
_INTEGERS = {"INT", "LONG", "BININT", "BININT1", "BININT2"}
_STRUCTURE = {"PROTO", "FRAME", "MARK", "LIST", "EMPTY_LIST", "APPEND", "APPENDS", "STOP"}


def parse_sheet(sheet: Sheet, most_bytes: int) -> RawTracks | None:
    """Return None unless it has DeepLabCut's rows of names."""
    firsts = [plain(row[0]) for row in sheet.head]
    if "bodyparts" not in firsts or "coords" not in firsts:
        return None
    last = firsts.index("coords")
    coords = sheet.head[last]
    levels = [
        _filled(sheet.head[firsts.index(level)], len(coords))
        for level in ("individuals", "bodyparts")
        if level in firsts
    ]
    named = {
        n: [*(level[n] for level in levels), cell]
        for n, cell in enumerate(coords)
        if plain(cell) in ("coords", "x", "y", "likelihood")
    }
    numbers = {n: " ".join(name) if n else "frame" for n, name in named.items()}
    columns = read_columns(sheet, last, numbers, most_bytes, spelt=False)
    return _tracks(((named[n], columns[n]) for n in named if n), columns[0])


def _filled(row: list[str], width: int) -> list[str]:
    """Repeat each name along the cells that a spreadsheet merged with it."""
    names = row[:1]
    for cell in [*row[1:], *[""] * (width - len(row))]:
        names.append(cell or names[-1])
    return names


def parse_hdf5(file: Hdf5) -> RawTracks | None:
    """Return None unless it holds a pandas table, in either of the layouts that pandas writes."""
    for group in file.children(""):
        kind = file.attribute(group, "pandas_type")
        if kind == "frame_table":
            table = file.array(f"{group}/table")
            columns: list[_Column] = []
            for block in (name for name in table.dtype.names or () if name != "index"):
                names = pickled_names(file.raw_attribute(f"{group}/table", f"{block}_kind"))
                columns += zip(names, table[block].T, strict=True) if names else ()
            return _tracks(columns, table["index"])
        if kind == "frame":
            columns = []
            for number in range(int(file.attribute(group, "nblocks"))):
                items, levels = f"{group}/block{number}_items", list[Array]()
                while f"{items}_level{len(levels)}" in file:
                    texts = file.texts(f"{items}_level{len(levels)}")
                    codes = file.array(f"{items}_label{len(levels)}")
                    check_columns(codes.size)
                    levels.append(texts[codes])
                values = file.array(f"{group}/block{number}_values")
                columns += zip(
                    [name[1:] for name in zip(*levels, strict=True)], values.T, strict=False
                )
            return _tracks(columns, file.array(f"{group}/axis1"))
    return None


def pickled_names(pickled: bytes) -> list[Sequence[str]]:
    """Return a pickled list of tuples of names, without the scorer. Nothing in it is executed."""
    names: list[Sequence[str]] = []
    memo: dict[object, str | None] = {}
    texts: list[str] = []
    latest = None
    for opcode, argument, _ in pickletools.genops(pickled):
        name = opcode.name
        if name in _TEXTS or name in _INTEGERS or name.endswith("GET"):
            latest = memo[argument] if name.endswith("GET") else str(argument)
            texts.append(latest or "")
        elif name.endswith("PUT") or name == "MEMOIZE":
            memo[len(memo) if argument is None else argument] = latest
        elif name.startswith("TUPLE"):
            names.append(texts[1:])
            check_columns(len(names))
            texts, latest = [], None
        elif name not in _STRUCTURE:
            raise Unreadable(
                "its column names hold Python objects, which are never loaded. Export it as CSV"
            )
    return names


def _tracks(columns: Iterable[_Column], frames: Array) -> RawTracks:
    parts: dict[tuple[str | None, str], dict[str, Array]] = {}
    for name, values in columns:
        if len(name) in (2, 3):
            coords = parts.setdefault((name[0] if len(name) == 3 else None, name[-2]), {})
            if plain(name[-1]) in coords:
                raise Unreadable(f"it has the column '{' '.join(name)}' twice. Delete one")
            coords[plain(name[-1])] = np.asarray(values, np.float64)
    series, frames = [], frames.astype(np.float64)
    for (animal, part), coords in parts.items():
        if "x" in coords and "y" in coords:
            x, y, likelihood = coords["x"], coords["y"], coords.get("likelihood")
            series.append(Series(x, y, likelihood, frames, animal=animal, body_part=part))
    if not series:
        raise Unreadable(
            "it has no body part with an x and a y, as DeepLabCut names them. Export it as CSV"
        )
    return RawTracks("deeplabcut", series)
