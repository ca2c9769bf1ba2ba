"""`rodent run` and `rodent batch`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import typer

import rodent
from rodent.cli.output import print_json, progress_bar, say
from rodent.cli.summaries import print_spread, print_summary
from rodent.errors import RodentError
from rodent.files import (
    PICTURE_SUFFIXES,
    RUN_SUFFIXES,
    TABLE_SUFFIXES,
    PathLike,
    as_path,
    check_destination,
)

Source = Annotated[str, typer.Argument(metavar="PRESET|FILE", help="The experiment.")]
Steps = Annotated[int | None, typer.Option(min=1, help="Instead of the document's.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Threads; all cores by default.")]
Model = Annotated[Path | None, typer.Option(help="An ONNX model, in place of the baseline.")]
Start = Annotated[str, typer.Option(help="experiment, or random: anywhere within reach.")]
Bins = Annotated[
    float | None, typer.Option(help="Also give the read-outs in bins of these seconds.")
]
Out = Annotated[Path | None, typer.Option(help="Write the rows: .csv, .json or .parquet.")]
RunOut = Annotated[Path | None, typer.Option(help="Write the run: .csv, .json, .parquet or .nwb.")]


def run(
    source: Source,
    steps: Steps = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the document's.")] = None,
    model: Model = None,
    start: Start = "experiment",
    bin_s: Bins = None,
    out: RunOut = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the path: .png, .svg or .pdf.")] = None,
    heatmap: Annotated[Path | None, typer.Option(help="Draw where the time went.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Run an experiment once, and print its summary."""
    check_outputs([source], *outputs_of_run(out, plot, heatmap))
    experiment = with_bins(rodent.experiment(source, seed=seed), bin_s)
    with progress_bar("Running", steps or experiment.simulation.steps) as progress:
        result = experiment.run(
            steps,
            summary_only=not (out or plot or heatmap),
            start=start,
            model=model,
            progress=progress,
        )
    for path, write in ((out, result.export), (plot, result.plot), (heatmap, result.heatmap)):
        if path:
            write(path)
            say(f"Wrote {path}", stderr=True)
    if as_json:
        print_json(result.summary())
    else:
        print_summary(result.title, result.summary())


def batch(
    source: Source,
    runs: Annotated[int, typer.Option(min=1, help="How many seeds.")],
    steps: Steps = None,
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 1,
    workers: Threads = None,
    model: Model = None,
    start: Start = "experiment",
    bin_s: Bins = None,
    out: Out = None,
) -> None:
    """Run an experiment with many seeds, and print how they spread."""
    check_outputs([source], (out, TABLE_SUFFIXES))
    experiment = with_bins(rodent.experiment(source), bin_s)
    total = min(runs * (steps or experiment.simulation.steps), 2**62)
    with progress_bar(f"{runs:,} runs", total) as progress:
        result = experiment.run_batch(
            range(seed, seed + runs),
            steps,
            workers=workers,
            start=start,
            model=model,
            progress=progress,
        )
    if out:
        result.export(out)
        say(f"Wrote {out}", stderr=True)
    print_spread(experiment.name, result)


def with_bins(experiment: "rodent.Experiment", bin_s: float | None) -> "rodent.Experiment":
    if bin_s is not None:
        if not experiment.readouts:
            raise RodentError("--bin-s divides the read-outs, and this experiment declares none.")
        experiment.simulation.bin_s = bin_s
    return experiment


def check_outputs(
    inputs: Sequence[PathLike], *outputs: tuple[Path | None, Collection[str]]
) -> None:
    """Refuse, before the work, any (file, its suffixes) that could not be written after it."""
    taken = {as_path(path).resolve() for path in inputs}
    for path, suffixes in outputs:
        if path:
            target = check_destination(path, suffixes).resolve()
            if target in taken:
                raise RodentError(f"'{path}' is already used by this command. Choose another name.")
            taken.add(target)


def outputs_of_run(
    rows: Path | None, *pictures: Path | None
) -> list[tuple[Path | None, Collection[str]]]:
    return [(rows, RUN_SUFFIXES), *((picture, PICTURE_SUFFIXES) for picture in pictures)]
