"""What is done with a tracking file. All of it runs in an isolated process."""

from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from rodent.analysis.placing import path_on_floor
from rodent.analysis.run import run_as_parquet
from rodent.analysis.tracking import analyse_track, check_fit
from rodent.errors import RodentError
from rodent.schemas import Arena, Document
from rodent.schemas.messages import JsonObject
from rodent.schemas.tracks import TrackContents, TrackOptions, TrackRecord
from rodent.tracks.parsing import parse_tracks
from rodent.tracks.preparing import detections, likelihood_in_force, prepare
from rodent.tracks.raw import Array, RawTracks
from rodent.tracks.track import Placed, Track
from rodent_service.quotas import most_recorded_steps

FILE_BYTES = 200_000_000
PREVIEW_POINTS = 5_000
Points = list[tuple[float, float]]


class TrackFile(NamedTuple):
    name: str | None
    content: bytes


class AlignedTrack(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    record: TrackRecord
    strokes: list[Points]
    """The thinned path in the arena's centimetres. Each gap begins another stroke."""
    duration_s: float
    distance_cm: float
    off_floor: float
    """Of the samples with a position, the share that lies far off the floor."""


class TrackPreview(BaseModel):
    """As much as the options allow."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    sha256: str
    """Send it as `held`, in place of the file, for the next quarter of an hour."""
    contents: TrackContents
    points: Points = []
    """Some of the chosen body part's detections, in the file's own coordinates."""
    aligned: AlignedTrack | None = None
    problem: str | None = None
    """Why an import with these options would be refused."""
    warnings: list[str] = []


def preview(
    file: TrackFile, options: TrackOptions, written: JsonObject, arena: str | None
) -> bytes:
    """Return a `TrackPreview` as JSON."""
    document = Document.model_validate(written)
    home, raw = document.arena_named(arena), _parse(file, options)
    shown = TrackPreview(sha256=raw.sha256, contents=raw.contents())
    try:
        series = raw.choose(options.animal, options.body_part)
        points = detections(series, likelihood_in_force(raw, options))
        shown.points = _as_points(points[_thinned(~np.isnan(points[:, 0]))], 5)
        track = prepare(raw, options)
        placed = _storable(track, home, written)
        path, off_floor = path_on_floor(document, home, placed, track.simulated)
        shown.aligned = AlignedTrack(
            record=track.record,
            strokes=_strokes(placed, home),
            duration_s=placed.time[-1],
            distance_cm=np.nansum(path.moved),
            off_floor=off_floor,
        )
        check_fit(home, placed, off_floor)
    except RodentError as refusal:
        shown.problem = str(refusal)
    return shown.model_dump_json().encode()


def analyse(
    file: TrackFile, options: TrackOptions, written: JsonObject, arena: str | None
) -> bytes:
    """Return the track's run as Parquet."""
    document = Document.model_validate(written)
    track = prepare(_parse(file, options), options)
    _storable(track, document.arena_named(arena), written)
    return run_as_parquet(analyse_track(document, track, arena, record=True))


def _parse(file: TrackFile, options: TrackOptions) -> RawTracks:
    return parse_tracks(file.content, options, name=file.name, most_bytes=FILE_BYTES)


def _storable(track: Track, home: Arena, written: JsonObject) -> Placed:
    placed, most = track.placed(home.width, home.depth), most_recorded_steps(written) + 1
    if len(placed.time) > most:
        raise RodentError(
            f"The track has {len(placed.time):,} samples, and a stored run of this experiment "
            f"holds {most:,}. Resample it with a lower rate_hz, or analyse it locally."
        )
    return placed


def _thinned(is_shown: Array) -> Array:
    rows = np.flatnonzero(is_shown)
    places = np.linspace(0, len(rows) - 1, min(len(rows), PREVIEW_POINTS))
    return np.asarray(rows[places.round().astype(int)])


def _as_points(points: Array, decimals: int) -> Points:
    return [(x, y) for x, y in points.round(decimals).tolist()]


def _strokes(placed: Placed, home: Arena) -> list[Points]:
    is_shown = (
        placed.tracked if placed.arena is None else placed.tracked & (placed.arena == home.id)
    )
    rows, breaks = _thinned(is_shown), ~is_shown
    breaks[placed.jumps + 1] = True
    starts = np.flatnonzero(np.diff(breaks.cumsum()[rows])) + 1
    points = np.column_stack([placed.x[rows], placed.z[rows]])
    return [_as_points(stroke, 2) for stroke in np.split(points, starts)]
