"""`rodent fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import rodent
from rodent.cli.analysing import Tracks, reading_tracks
from rodent.cli.output import print_json, print_table, progress_bar, say
from rodent.cli.running import Source, check_outputs
from rodent.schemas.fits import FIT_PARTS, MISSED_ABOVE, Fit


@reading_tracks
def fit(
    source: Source,
    tracks: Tracks,
    out: Annotated[Path, typer.Option(help="Write the fitted experiment, as .json.")],
    held_out: Annotated[
        list[Path] | None, typer.Option(help="A track to check on. Repeat it for several.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of the search.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Tune the baseline rat to tracked control animals, a track each."""
    check_outputs([source, *tracks, *(held_out or ())], (out, [".json"]))
    experiment = rodent.experiment(source)
    seen, unseen = (
        [rodent.read_track(file, **reading) for file in files] for files in (tracks, held_out or ())
    )
    with progress_bar("Fitting", FIT_PARTS) as progress:
        fitted = experiment.fit(seen, held_out=unseen or None, seed=seed, progress=progress)
    fitted.save(out)
    report, variation = fitted.controller.fit, fitted.controller.variation
    if as_json:
        print_json(report.model_dump(mode="json") | {"variation": variation})
    else:
        _print_fit(report, variation or {})
    say(f"Wrote {out}", stderr=True)


def _print_fit(report: Fit, variation: dict[str, float]) -> None:
    parameters = ((name, value, variation.get(name)) for name, value in report.parameters.items())
    print_table(("Parameter", "Fitted", "Variation"), parameters)
    rows = (
        (
            row.measure,
            *(f"{value:.3g}" for value in (row.fitted_to, row.held_out, row.simulated)),
            f"{'missed: ' * row.missed}{row.error:.0%}",
        )
        for row in report.measures
    )
    print_table(("Measure", "Fitted to", "Held out", "Simulated", "Error"), rows)
    say(
        f"On the held-out data, movement is off by {report.mean_error:.0%} on average. The data "
        f"fitted to is itself off by {report.own_error:.0%}. A miss is over {MISSED_ABOVE:.0%}."
    )
