"""`rodent analyse`, and the options of every command that reads tracks."""

import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import rodent
from rodent.cli.output import print_json, say
from rodent.cli.running import Bins, Source, check_outputs, outputs_of_run, with_bins
from rodent.cli.summaries import print_summary
from rodent.errors import RodentError
from rodent.files import PathLike, as_path, file_errors
from rodent.schemas.base import checked
from rodent.schemas.nwb import NEEDED_FOR_REAL, NwbDetails
from rodent.schemas.tracks import TrackOptions

Tracks = Annotated[list[Path], typer.Argument(metavar="TRACK...", help="Tracking files.")]
_XY = "X Y"
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("unit", "animal", "body_part"), str),
    **dict.fromkeys(("time_column", "frame_column", "x_column", "y_column"), str),
    "y_up": bool,
    "origin": tuple[float, float],
    "corners": tuple[float, float, float, float, float, float, float, float],
}


def reading_tracks(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each of `read_track`'s, and pass it those used as `reading`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> None:
        options = {name: given.pop(name) for name in TrackOptions.model_fields}
        if corners := options["corners"]:
            options["corners"] = list(zip(corners[::2], corners[1::2], strict=True))
        command(**given, reading={name: v for name, v in options.items() if v is not None})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                _TYPES.get(name, float) | None,
                typer.Option(
                    help=" ".join((field.description or "").split()),
                    metavar={"origin": _XY, "corners": f"{_XY} (4 times)"}.get(name),
                    rich_help_panel="Reading the tracks",
                ),
            ],
        )
        for name, field in TrackOptions.model_fields.items()
    ]
    with_options.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    with_options.__annotations__ = {p.name: p.annotation for p in (*own, *added)}
    return with_options


@reading_tracks
def analyse(
    source: Source,
    tracks: Tracks,
    arena: Annotated[str | None, typer.Option(help="Of linked arenas, the one filmed.")] = None,
    bin_s: Bins = None,
    table: Annotated[Path | None, typer.Option(help="Write a row a track, as .csv.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write one track's run: .csv, .json, .parquet or .nwb.")
    ] = None,
    nwb_details: Annotated[
        Path | None,
        typer.Option(help="For an .nwb --out: a JSON file of the subject and session_start."),
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw one track's path.")] = None,
    heatmap: Annotated[Path | None, typer.Option(help="Draw where its time went.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Measure tracked animals in an experiment's arena, as simulated ones are measured."""
    from rodent.analysis.comparison import write_runs_table

    if tracks[1:] and (out or plot or heatmap):
        raise RodentError("--out, --plot and --heatmap take one track. Use --table for several.")
    inputs: list[PathLike] = [source, *tracks, *filter(None, [nwb_details])]
    check_outputs(inputs, *outputs_of_run(out, plot, heatmap), (table, [".csv"]))
    is_nwb = out is not None and out.suffix.lower() == ".nwb"
    if nwb_details and not is_nwb:
        raise RodentError("--nwb-details describes an NWB file. Give --out a name ending in .nwb.")
    details = _read_details(nwb_details) if nwb_details else {}
    experiment, runs = with_bins(rodent.experiment(source), bin_s), []
    for file in tracks:
        track = rodent.read_track(file, **reading)
        if is_nwb and not (track.simulated or nwb_details):
            raise RodentError(
                "NWB needs facts about a real animal that its track does not hold. Give "
                f"--nwb-details a JSON file in this form: {json.dumps(NEEDED_FOR_REAL)}"
            )
        try:
            run = experiment.analyse(track, arena=arena, summary_only=not (out or plot or heatmap))
        except RodentError as error:
            raise RodentError(f"{file}: {error}") from None
        runs.append(run)
        say(repr(track).strip("<>"), stderr=True)
        if not as_json:
            print_summary(run.title, run.summary())
    writers: list[tuple[Path | None, Callable[[Path], object]]]
    writers = [(out, functools.partial(run.export, **details)), (plot, run.plot)]
    writers += [(heatmap, run.heatmap), (table, functools.partial(write_runs_table, runs))]
    for path, write in writers:
        if path:
            write(path)
            say(f"Wrote {path}", stderr=True)
    if as_json:
        summaries = {str(file): run.summary() for file, run in zip(tracks, runs, strict=True)}
        print_json(summaries if tracks[1:] else run.summary())


def _read_details(path: Path) -> dict[str, Any]:
    try:
        with file_errors("read", path):
            written = json.loads(as_path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise RodentError(f"'{path}' is not JSON: {error}. Correct it.") from None
    details: NwbDetails = checked(NwbDetails, written, "")
    return details.model_dump(exclude_none=True)
