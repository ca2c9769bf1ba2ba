"""Does a fit, to a project's saved runs read back as tracks."""

import dataclasses
import warnings

import rodent
from rodent.analysis.run import run_from_parquet
from rodent.engine.simulation import Progress
from rodent.errors import RodentError, RodentWarning, shorten
from rodent.schemas import Arena
from rodent.schemas.fits import FitResult
from rodent.schemas.tracks import TrackOptions, TrackRecord
from rodent.tracks.parsing import parse_tracks
from rodent.tracks.preparing import prepare
from rodent.tracks.track import Track
from rodent_simulation.jobs import Read, Result, Row

_RECORDING = "select parquet from recordings where (project_id, run_id) = (%s, %s)"


def do_fit(job: Row, work: Row, read: Read, progress: Progress) -> Result:
    experiment, plan = rodent.experiment(work["document"]), work["plan"]

    def track_of(run: str) -> Track:
        if not (found := read(_RECORDING, [job["project_id"], run])):
            raise RodentError(f"Run {run} has been deleted. Submit the fit without it.")
        return stored_track(found[0]["parquet"], f"run-{run}.parquet", experiment.document.arena)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RodentWarning)
        tracks, held_out = (list(map(track_of, plan[name])) for name in ("runs", "held_out"))
        fitted = experiment.fit(
            tracks, held_out=held_out or None, seed=plan["seed"], workers=1, progress=progress
        )
    result = FitResult(
        document=fitted.to_dict(),
        report=fitted.controller.fit,
        warnings=[str(one.message) for one in caught if one.category is RodentWarning],
    )
    return Result(files={"result.json": result.model_dump_json().encode()})


def stored_track(parquet: bytes, name: str, arena: Arena) -> Track:
    """Return a run's path. That of an imported track stands for the file that it came from."""
    track = prepare(parse_tracks(parquet, name=name), TrackOptions())
    run = run_from_parquet(parquet)
    source, own = run.provenance.get("track"), run.document.arena
    title = shorten((source and source["file"]) or name)
    if run.document.arenas:
        raise RodentError(f"{title} is a run of several arenas, and a fit takes one. Leave it out.")
    if (own.width, own.depth) != (arena.width, arena.depth):
        _warn(
            f"{title} was measured on a floor of {own.width:g} x {own.depth:g} cm, and is fitted "
            f"on one of {arena.width:g} x {arena.depth:g} cm."
        )
    if not source:
        return track
    record = TrackRecord.model_validate({key: source[key] for key in TrackRecord.model_fields})
    if record.options.smooth_s:
        raise RodentError(
            f"{title} was imported with smoothing, and a fit would smooth it again, which makes "
            "the animal seem slower and straighter. Import it without smoothing."
        )
    if rate := record.options.rate_hz:
        _warn(f"{title} was imported at {rate:g} Hz, and is fitted as if it had been filmed so.")
        record.rate_hz = rate
    return dataclasses.replace(track, record=record)


def _warn(message: str) -> None:
    warnings.warn(message, RodentWarning, stacklevel=2)
