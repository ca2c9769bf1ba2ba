"""Turns a track into a run."""

import warnings
from typing import Any

import numpy as np

from rodent.analysis.events import list_events
from rodent.analysis.following import Path, follow
from rodent.analysis.placing import path_on_floor
from rodent.analysis.recording import columns_of, provenance_of
from rodent.analysis.run import Run
from rodent.analysis.summary import summary_arrays, summary_of_first
from rodent.analysis.tables import Columns
from rodent.engine.kernels.following import STRAY_CM
from rodent.errors import RodentError, RodentWarning, shorten
from rodent.schemas import Arena, Document
from rodent.tracks.track import Placed, Track

MOST_OFF_FLOOR = 0.1
"""A track does not fit if a larger share of it lies further than `STRAY_CM` off the floor."""
_QUIET_OFF_FLOOR = 0.01
_SMALLEST_SHARE, _LONG_ENOUGH_S = 0.05, 60.0  # of the floor's side, which so long a track spans
_ADVICE = "Check the scale, and give origin or corners if the arena is not at the picture's corner."
_INHERITED_EFFECT = (
    "This track is of a simulated run, in which the treatment's effect on the baseline rat was the "
    "researcher's assumption, not a prediction."
)


def analyse_track(document: Document, track: Track, arena: str | None, record: bool) -> Run:
    if not isinstance(track, Track):
        raise RodentError(f"Give a track, from rodent.read_track(file), not {shorten(track)}.")
    home = document.arena_named(arena)
    placed = track.placed(home.width, home.depth)
    path, off_floor = path_on_floor(document, home, placed, track.simulated)
    check_fit(home, placed, off_floor)
    simulation, times = follow(document, path, record)
    provenance = provenance_of(document, len(path.time) - 1, [], {"type": "track"})
    provenance |= {"simulated": track.simulated, "seed": None}
    provenance["track"] = track.record.model_dump(mode="json") | {"off_floor": off_floor}
    summary = summary_of_first(summary_arrays(simulation.document, simulation.totals(), times))
    events = [e | {"time": float(path.time[e["step"]])} for e in list_events(simulation)]
    columns = None
    if simulation.rows:
        columns = _as_tracked(columns_of(simulation, simulation.rows), placed, path)
    if track.assumed_effect:
        summary["assumptions"] = {"treatment_effect": _INHERITED_EFFECT}
        if columns:  # a track does not hold how much of it was in force
            columns["assumed_effect"] = np.full(len(path.time), np.nan)
    return Run(provenance, summary, events, columns)


def _as_tracked(columns: Columns, placed: Placed, path: Path) -> Columns:
    """Show the animal where it was tracked, and leave out the actions that only a model takes."""
    is_seen, changed = ~np.isnan(path.moved), dict[str, Any]()
    for name in ("x", "z"):
        changed[name] = np.where(is_seen, getattr(placed, name), np.asarray(columns[name]))
    changed |= {"time": path.time, "simulated": np.broadcast_to(path.simulated, len(is_seen))}
    kept = {name: column for name, column in columns.items() if name not in ("turn", "speed")}
    return kept | changed | {"tracked": is_seen}


def check_fit(arena: Arena, placed: Placed, off_floor: float) -> None:
    (left, right), (top, bottom) = ((np.nanmin(v), np.nanmax(v)) for v in (placed.x, placed.z))
    extent = (
        f"It spans x {left:.4g} to {right:.4g} cm and z {top:.4g} to {bottom:.4g} cm, on a floor "
        f"of {arena.width:g} x {arena.depth:g} cm. {_ADVICE}"
    )
    strays = f"{off_floor:.0%} of the track lies more than {STRAY_CM:g} cm off the floor"
    if off_floor > MOST_OFF_FLOOR:
        raise RodentError(f"The track does not fit the arena: {strays}. {extent}")
    span = max(right - left, bottom - top) / max(arena.width, arena.depth)
    if off_floor > _QUIET_OFF_FLOOR:
        warnings.warn(f"{strays}, and is left out. {extent}", RodentWarning, stacklevel=4)
    elif span < _SMALLEST_SHARE and placed.time[-1] > _LONG_ENOUGH_S:
        warnings.warn(f"The track hardly moves. {extent}", RodentWarning, stacklevel=4)
