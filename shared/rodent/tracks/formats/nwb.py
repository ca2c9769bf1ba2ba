"""NWB files: `Position` and ndx-pose."""

import dataclasses
import json
import re
from typing import Any

import numpy as np
import pandas as pd

from rodent.schemas.records import NWB_HEADER, NWB_ROWS, RUN_FORMAT
from rodent.tracks.formats.hdf5 import Hdf5
from rodent.tracks.raw import Array, RawTracks, Series, Unreadable, check_frames, cm_per

_SERIES_IN = {"Position": "SpatialSeries", "PoseEstimation": "PoseEstimationSeries"}


def saved_header(file: Hdf5) -> dict[str, Any] | None:
    """Return the header of a run that `Run.export` wrote. None for any other file."""
    if NWB_ROWS not in file or NWB_HEADER not in file:
        return None
    text = "".join(file.texts(NWB_HEADER))
    return json.loads(text) if text.startswith(f'{{"format": "{RUN_FORMAT}"') else None


def saved_rows(file: Hdf5, names: list[str]) -> pd.DataFrame:
    """Return those of a saved run's columns that it has."""
    columns = {}
    for name in names:
        if (path := f"{NWB_ROWS}/{name}") in file:
            if file.is_text(path):
                columns[name] = np.where((texts := file.texts(path)) == "", None, texts)  # type: ignore[call-overload]
            else:
                columns[name] = file.array(path)
    return pd.DataFrame(columns)


def parse_hdf5(file: Hdf5) -> RawTracks | None:
    """Return None unless it is an NWB file."""
    if file.attribute("", "nwb_version") is None:
        return None
    kinds = {path: file.attribute(path, "neurodata_type") for path in file.paths}
    holders: dict[str, list[str]] = {}
    for path, kind in kinds.items():
        holder = path.rpartition("/")[0]
        if kind in _SERIES_IN.values() and _SERIES_IN.get(kinds.get(holder, ""), kind) == kind:
            is_gaze = kinds.get(holder) in ("CompassDirection", "EyeTracking")
            if not is_gaze and file.shape(f"{path}/data")[1:] in ((2,), (3,)):
                holders.setdefault(holder, []).append(path)
    if not holders:
        raise Unreadable("it holds no SpatialSeries or PoseEstimationSeries with an x and a y")
    shorts = [holder.rpartition("/")[2] for holder in holders]
    series = []
    for (holder, paths), short in zip(holders.items(), shorts, strict=True):
        names = [path.rpartition("/")[2] for path in paths]
        animal = None if len(holders) == 1 else short if shorts.count(short) == 1 else holder
        is_pose = kinds[paths[0]] != "SpatialSeries"
        for path, name, named in zip(paths, names, _owners(file, paths), strict=True):
            one = _series(file, path, is_pose)
            part = name.removeprefix(f"{named}_") if named else name
            series.append(dataclasses.replace(one, animal=named or animal, body_part=part))
    return RawTracks("nwb", series)


def _owners(file: Hdf5, paths: list[str]) -> list[str | None]:
    """DeepLabCut's converter puts the animal before each body part, and says so."""
    told = [str(file.attribute(path, "description", ""))[:500] for path in paths]
    found = [re.fullmatch(r"Keypoint .+ from individual (.+)\.", text) for text in told]
    return [match and match[1] for match in found]


def _series(file: Hdf5, path: str, is_pose: bool) -> Series:
    data = f"{path}/data"
    check_frames(file.shape(data)[0])
    # Files keep these in single precision, where 0.01 is 0.00999999978.
    conversion, offset = (
        float(str(file.attribute(data, name, default)))
        for name, default in (("conversion", 1), ("offset", 0))
    )
    x, y = file.array(data)[:, :2].astype(np.float64).T * conversion + offset
    likelihood = file.array(f"{path}/confidence") if f"{path}/confidence" in file else None
    time: Array | None = None
    if f"{path}/timestamps" in file:
        time = file.array(f"{path}/timestamps").astype(np.float64)
    elif (rate := float(str(file.attribute(f"{path}/starting_time", "rate", 0)))) > 0:
        time = np.arange(len(x)) / rate
    if any(values is not None and values.shape != x.shape for values in (time, likelihood)):
        raise Unreadable(f"'{path}' has more or fewer times or confidences than positions")
    frame = None
    if is_pose and time is not None and len(time) > 1 and (time == time.round()).all():
        frame, time = time, None  # converters write frame numbers when they cannot find the video
    unit = str(file.attribute(data, "unit", "pixels" if is_pose else "meters"))
    return Series(x, y, likelihood, frame, time, cm_per(unit))
