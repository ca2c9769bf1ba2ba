"""Summaries of runs and batches, as tables for a terminal."""

from collections.abc import Iterator
from typing import Any

import rodent
from rodent.cli.output import print_table, say


def _number(value: float | None, form: str = ",.1f") -> str | None:
    return None if value is None else format(value, form)


def print_summary(title: str, summary: dict[str, Any]) -> None:
    say((title, "bold"))
    _print_assumptions(summary.get("assumptions", {}))
    speed, seen = (
        summary["mean_speed_cm_s"] or 0,
        sum(r["steps"] for r in summary["regions"].values()),
    )
    say(f"Walked {summary['distance_cm'] / 100:,.1f} m, at {speed:.1f} cm/s.\n")
    regions = (
        (
            name,
            _number(region["time_s"]),
            _number(region["steps"] / seen, ".1%"),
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
            _number(source["steps_exposed"] / seen, ".1%"),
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
    if whole := summary.get("readouts"):
        print_table(("Read-out", "Value"), ((name, _value(v)) for name, v in whole.items()))
        if bins := summary.get("bins"):
            print_table(("Time (s)", "Read-out", "Value"), _bin_rows(bins), texts=2)
        _print_definitions(summary["definitions"])


def _value(value: float | None) -> str | None:
    is_whole = value is not None and value.is_integer()
    return _number(value, ",.0f" if is_whole else ".3f" if abs(value or 0) < 1 else ",.1f")


def _bin_rows(bins: list[dict[str, Any]]) -> Iterator[tuple[str, str, str | None]]:
    for period in bins:
        for name, value in period["readouts"].items():
            yield f"{period['start_s']:g} to {period['end_s']:g}", name, _value(value)


def _print_assumptions(assumptions: dict[str, str]) -> None:
    for assumption in assumptions.values():
        say((assumption, "yellow"))


def _print_definitions(definitions: dict[str, str]) -> None:
    for name, definition in definitions.items():
        say((f"{name}: ", "bold"), (definition, "dim"))


def print_spread(name: str, result: "rodent.Batch") -> None:
    import numpy as np

    say((f"{name}: {len(result):,} simulated runs of {result.steps:,} steps\n", "bold"))
    _print_assumptions(result.assumptions)
    rows = []
    for measure, column in result.columns.items():
        if measure == "distance_cm" or measure.endswith((".time_s", ".mean_exposure", ".firings")):
            values, form = np.asarray(column), ".3f" if measure.endswith("exposure") else ",.1f"
            if values.any() or not measure.startswith("unassigned."):
                spread = values.std(ddof=1) if len(values) > 1 else None
                figures = values.mean(), spread, values.min(), values.max()
                rows.append((measure, *(_number(figure, form) for figure in figures)))
    print_table(("Measure", "Mean", "SD", "Min", "Max"), rows)
    if definitions := result.definitions:
        rows = [(name, *_spread(result.columns[f"readout.{name}"])) for name in definitions]
        print_table(("Read-out", "Mean", "SD", "Min", "Max", "Null in"), rows)
        _print_definitions(definitions)


def _spread(column: Any) -> list[str | None]:
    known = column[column == column]
    figures = [known.mean(), None, known.min(), known.max()] if len(known) else [None] * 4
    figures[1] = known.std(ddof=1) if len(known) > 1 else None
    return [*map(_value, figures), f"{len(column) - len(known):,} runs"]
