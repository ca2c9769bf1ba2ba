"""`rodent run` and `rodent batch`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import rodent
from rodent.cli.output import print_json, print_table, progress_bar, say
from rodent.errors import RodentError
from rodent.files import PICTURE_SUFFIXES, TABLE_SUFFIXES, as_path, check_destination

Source = Annotated[str, typer.Argument(metavar="PRESET|FILE", help="The experiment.")]
Steps = Annotated[int | None, typer.Option(min=1, help="Instead of the document's.")]
Model = Annotated[Path | None, typer.Option(help="An ONNX model, in place of the baseline.")]
Start = Annotated[str, typer.Option(help="experiment, or random: anywhere within reach.")]
Out = Annotated[Path | None, typer.Option(help="Write the rows: .csv, .json or .parquet.")]


def run(
    source: Source,
    steps: Steps = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Instead of the document's.")] = None,
    model: Model = None,
    start: Start = "experiment",
    out: Out = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the path: .png, .svg or .pdf.")] = None,
    heatmap: Annotated[Path | None, typer.Option(help="Draw where the time went.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Run an experiment once, and print its summary."""
    _check_outputs(source, out, plot, heatmap)
    experiment = rodent.experiment(source, seed=seed)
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
        _print_summary(result.title, result.summary())


def batch(
    source: Source,
    runs: Annotated[int, typer.Option(min=1, help="How many seeds.")],
    steps: Steps = None,
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 1,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Threads; all cores by default.")
    ] = None,
    model: Model = None,
    start: Start = "experiment",
    out: Out = None,
) -> None:
    """Run an experiment with many seeds, and print how they spread."""
    _check_outputs(source, out)
    experiment = rodent.experiment(source)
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
    _print_spread(experiment.name, result)


def _check_outputs(source: str, table: Path | None, *pictures: Path | None) -> None:
    """Refuse, before the run, any file that could not be written after it."""
    wanted = [(table, TABLE_SUFFIXES), *((picture, PICTURE_SUFFIXES) for picture in pictures)]
    taken = {as_path(source).resolve()}
    for path, suffixes in wanted:
        if path:
            target = check_destination(path, suffixes).resolve()
            if target in taken:
                raise RodentError(f"'{path}' is already used by this command. Choose another name.")
            taken.add(target)


def _number(value: float | None, form: str = ",.1f") -> str | None:
    return None if value is None else format(value, form)


def _print_summary(title: str, summary: dict[str, Any]) -> None:
    say((title, "bold"))
    say(
        f"Walked {summary['distance_cm'] / 100:,.1f} m, at {summary['mean_speed_cm_s']:.1f} cm/s.\n"
    )
    regions = (
        (
            name,
            _number(region["time_s"]),
            _number(region["steps"] / summary["steps"], ".1%"),
            _number(region["distance_cm"], ",.0f"),
            region["entries"],
            _number(region["first_entry_s"]),
        )
        for name, region in summary["regions"].items()
        if region["entries"] or name != "unassigned"
    )
    print_table(("Region", "Time (s)", "Share", "Distance (cm)", "Entries", "First (s)"), regions)
    sources = [
        (
            name,
            _number(source["steps_exposed"] / summary["steps"], ".1%"),
            _number(source["mean_exposure"], ".3f"),
            _number(source["max_exposure"], ".3f"),
        )
        for name, source in summary["stimuli"].items()
    ]
    if sources:
        print_table(("Source", "Exposed", "Mean exposure", "Max exposure"), sources)
    if triggers := summary.get("triggers"):
        rows = ((name, t["firings"], _number(t["first_firing_s"])) for name, t in triggers.items())
        print_table(("Trigger", "Firings", "First (s)"), rows)


def _print_spread(name: str, result: "rodent.Batch") -> None:
    import numpy as np

    say((f"{name}: {len(result):,} simulated runs of {result.steps:,} steps\n", "bold"))
    rows = []
    for measure, column in result.columns.items():
        if measure == "distance_cm" or measure.endswith((".time_s", ".mean_exposure", ".firings")):
            values, form = np.asarray(column), ".3f" if measure.endswith("exposure") else ",.1f"
            if values.any() or not measure.startswith("unassigned."):
                spread = values.std(ddof=1) if len(values) > 1 else None
                figures = values.mean(), spread, values.min(), values.max()
                rows.append((measure, *(_number(figure, form) for figure in figures)))
    print_table(("Measure", "Mean", "SD", "Min", "Max"), rows)
