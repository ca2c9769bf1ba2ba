"""From a parsed file and the user's options to a `Track`."""

import warnings

import numpy as np

from rodent.errors import RodentError, RodentWarning
from rodent.schemas.tracks import TrackOptions, TrackRecord
from rodent.tracks import clock
from rodent.tracks.alignment import Alignment, Cornered, Scaled
from rodent.tracks.filtering import bridged
from rodent.tracks.raw import CM_PER_UNIT, Array, RawTracks, Series, Unreadable
from rodent.tracks.track import Track

_USUAL_LIKELIHOOD = 0.6  # DeepLabCut's own cut-off
_LARGEST = 1e12


def prepare(raw: RawTracks, options: TrackOptions) -> Track:
    """Return the chosen animal's track. Raises if the file lacks what the options do not give."""
    series = raw.choose(options.animal, options.body_part)
    options = _in_force(raw, series, options)
    _ask_for_missing(raw, series, options)
    try:
        points = detections(series, options.min_likelihood or 0)
        rows, places, time = _timed(raw, series, points, options.fps)
    except Unreadable as cause:
        raise RodentError(f"Cannot read {raw.title} as a track: {cause}.") from None
    spread = np.full((len(time), 2), np.nan, order="F")  # numpy is slow along an axis of two
    spread[places] = points[rows]
    filled, coverage = bridged(time, spread, options.max_gap_s)
    record = TrackRecord(
        file=raw.file,
        sha256=raw.sha256,
        format=raw.format,
        animal=series.animal,
        body_part=series.body_part,
        options=options,
        frames=len(time),
        rate_hz=float(f"{(len(time) - 1) / time[-1]:.9g}"),
        coverage=coverage,
    )
    source_rows = rows[np.searchsorted(places, np.arange(len(time)), "right") - 1]
    arena = None if raw.arena is None else raw.arena[source_rows]
    jumps = np.flatnonzero(np.diff(np.searchsorted(raw.jumps, source_rows)))
    alignment = _alignment(raw, series, options)
    marks, detected = (raw.simulated, raw.assumed_effect), ~np.isnan(spread[:, 0])
    return Track(record, *marks, time, filled, detected, alignment, arena, jumps)


def detections(series: Series, min_likelihood: float) -> Array:
    """Return (x, y) rows in the file's units, with NaN for what is absent or too unlikely."""
    points = np.array([series.x, series.y], np.float64).T
    points[~(np.abs(points) < _LARGEST).all(axis=1)] = np.nan
    if series.likelihood is not None:
        is_blank = (series.x == 0) & (series.y == 0) & (series.likelihood <= 0)  # as DeepLabCut's
        points[is_blank | (series.likelihood < min_likelihood)] = np.nan
    return points


def likelihood_in_force(raw: RawTracks, options: TrackOptions) -> float:
    usual = 0.0 if raw.format == "sleap" else _USUAL_LIKELIHOOD
    return usual if options.min_likelihood is None else options.min_likelihood


def _in_force(raw: RawTracks, series: Series, options: TrackOptions) -> TrackOptions:
    """Fill in the format's defaults, and drop what the file knows better."""
    settled: dict[str, object] = {"animal": series.animal, "body_part": series.body_part}
    if options.y_up is None:
        settled["y_up"] = raw.y_up
    is_scored = series.likelihood is not None
    settled["min_likelihood"] = likelihood_in_force(raw, options) if is_scored else None
    if raw.format == "rodent" and "max_gap_s" not in options.model_fields_set:
        settled["max_gap_s"] = 0.0  # the gaps that a run has left were judged too long already
    if raw.format != "nwb":  # whose required fields are often left at a default
        unused = []
        if options.fps and series.time is not None and series.frame is None:
            unused.append(("fps", "times"))
        if series.cm_per_unit and _given_scale(options) not in (None, series.cm_per_unit):
            unused.append(("unit" if options.unit else "cm_per_pixel", "unit"))
        for option, stated in unused:
            message = f"{option} is not used, since {raw.title} states its own {stated}."
            warnings.warn(message, RodentWarning, stacklevel=4)
            settled[option] = None
    return options.model_copy(update=settled)


def _given_scale(options: TrackOptions) -> float | None:
    return CM_PER_UNIT[options.unit] if options.unit else options.cm_per_pixel


def _ask_for_missing(raw: RawTracks, series: Series, options: TrackOptions) -> None:
    asked = []
    if series.time is None and not options.fps:
        asked.append("no frame rate: give fps, the video's frames a second")
    if not (series.cm_per_unit or _given_scale(options) or options.corners):
        asked.append(
            "no scale: give cm_per_pixel, or the floor's corners, or unit if it holds mm, cm or m"
        )
    if asked:
        raise RodentError(f"In {raw.title} there is {'. There is also '.join(asked)}.")


def _alignment(raw: RawTracks, series: Series, options: TrackOptions) -> Alignment:
    if options.corners:
        return Cornered(options.corners, bool(options.y_up))
    scale = _given_scale(options) or series.cm_per_unit
    assert scale
    return Scaled(scale, bool(options.y_up), raw.centred, options.origin)


def _timed(
    raw: RawTracks, series: Series, points: Array, fps: float | None
) -> tuple[Array, Array, Array]:
    """Return the rows to keep, the place of each among all the frames, and the frames' times."""
    if fps:
        stamps = np.arange(len(points), dtype=float) if series.frame is None else series.frame
    else:
        assert series.time is not None
        stamps = series.time
    rows = clock.rows_in_order(stamps, points, "frame" if fps else "time")
    _check_enough(series, points[rows])
    if fps:
        places, frames = clock.places_of_frames(stamps[rows], series.frame_span)
        return rows, places, frames / fps
    times = stamps[rows] - stamps[rows[0]]
    # ANY-maze writes rows when it sees fit, and a run has marked its gaps already.
    skips = raw.format not in ("anymaze", "rodent")
    places = clock.places_of_times(times) if skips else np.arange(len(rows))
    return rows, places, np.interp(np.arange(places[-1] + 1), places, times)


def _check_enough(series: Series, points: Array) -> None:
    if np.count_nonzero(~np.isnan(points[:, 0])) >= 2:
        return
    whose = " of ".join(f"'{name}'" for name in (series.body_part, series.animal) if name)
    remedy = "Choose another body part or animal" if whose else "Check the tracker's export"
    if np.count_nonzero(np.isfinite(detections(series, 0)[:, 0])) >= 2:
        remedy = "Lower min_likelihood, or choose another body part"
    raise Unreadable(
        f"{whose or 'the animal'} has a position in fewer than two of its {len(points):,} frames. "
        f"{remedy}"
    )
