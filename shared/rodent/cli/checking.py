"""`rodent validate` and `rodent repair`."""

from __future__ import annotations

import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import rodent
from rodent.cli.output import COLOURS, complain, print_json, say
from rodent.errors import RodentError
from rodent.files import PICTURE_SUFFIXES, check_destination, replacing

if TYPE_CHECKING:
    from rodent.schemas import Diagnostic
    from rodent.validation import Checked
    from rodent.validation.source_text import SourceText

EXCERPT_WIDTH = 110
FOLLOWING_LINES = 2
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def validate(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Experiments, studies or presets.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the unreachable floor.")] = None,
) -> None:
    """Find what is wrong with documents. Exits with 1 if any has an error."""
    from rodent.api.validating import check_any

    if plot and len(files) > 1:
        raise RodentError("--plot draws one document. Validate the files one at a time.")
    if plot:
        check_destination(plot, PICTURE_SUFFIXES)
    reports: list[dict[str, Any]] = []
    for file in files:
        try:
            checked = check_any(file)
        except RodentError as error:
            complain("Error", str(error))
            reports.append({"ok": False, "diagnostics": [], "error": str(error)})
            continue
        reports.append(checked.report.to_dict())
        if not as_json:
            _print_report(file, checked)
        if plot:
            _draw(checked, plot)
    if as_json:
        named = [{"file": file} | report for file, report in zip(files, reports, strict=True)]
        print_json(reports[0] if len(files) == 1 else named)
    raise typer.Exit(0 if all(report["ok"] for report in reports) else 1)


def repair(
    file: Annotated[Path, typer.Argument(help="The document.")],
    write: Annotated[bool, typer.Option("--write", help="Change the file.")] = False,
    unsafe: Annotated[
        bool, typer.Option("--unsafe", help="Also make repairs that change what is measured.")
    ] = False,
) -> None:
    """Mend a document. Shows the difference unless --write. Exits with 1 if errors remain."""
    from rodent.api.loading import read_content
    from rodent.validation import check_content
    from rodent.validation.rewriting import encode_like, rewrite

    content = read_content(file)
    plan, source = rodent.repair(content, unsafe=unsafe), check_content(content).source
    assert source is not None  # or `repair` would have refused it
    mended = encode_like(content, text := rewrite(source, plan.document))
    for found in plan.repaired:
        say((f"[{found.code}] ", "bold"), f"{found.message} Repair: {_offer(found)}.")
    if plan.repaired and write:
        with replacing(file) as scratch:
            scratch.write_bytes(mended)
        say(f"Wrote {file}.\n")
    elif plan.repaired:
        _print_diff(str(file), source.text, text)
        say("\nNothing was written. Add --write to make these repairs, which would leave:")
    _print_report(str(file), check_content(mended))
    if plan.withheld and not unsafe:
        say("Add --unsafe to make the repairs that change what the experiment measures.")
    raise typer.Exit(0 if plan.report.ok else 1)


def _draw(checked: Checked, path: Path) -> None:
    from rodent.analysis.plots import plot_reach
    from rodent.validation import reach_by_arena
    from rodent.validation.studies import is_study

    if is_study(checked.data):
        raise RodentError("--plot draws an experiment, and this is a study. Name its experiment.")
    subject = checked.subject
    if subject is None or not subject.whole or (subject.start and not subject.roaming):
        complain(
            "Warning",
            f"{path} was not drawn: mend the errors in the arena, the rat and the triggers first.",
        )
        return
    sealed = {arena: reach.unreachable for arena, reach in reach_by_arena(subject).items()}
    plot_reach(subject.document, sealed, path)
    say(f"Wrote {path}", stderr=True)


def _offer(found: Diagnostic) -> str:
    return f"{found.repair.title}{'' if found.repair.safe else ' (unsafe)'}" if found.repair else ""


def _print_report(file: str, checked: Checked) -> None:
    report = checked.report
    for found in report.diagnostics:
        place = f"{file}:{found.line}:{found.column}" if found.line else file
        kind = f"{found.severity} [{found.code}] ", f"bold {COLOURS[found.severity]}"
        say((f"{place}: ", "bold"), kind, found.message)
        if checked.source:
            _print_excerpt(checked.source, found)
        if found.repair:
            say(("  repair: ", "cyan"), _offer(found))
        say()
    counts = {"error": len(report.errors), "warning": len(report.warnings)}
    tally = ", ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n)
    say(f"{file}: {tally or 'no errors or warnings'}")


def _print_excerpt(source: SourceText, found: Diagnostic) -> None:
    from rich.cells import cell_len

    if not (found.line and found.column and found.end_line and found.end_column):
        return
    line, start = source.line(found.line).replace("\t", " "), found.column - 1
    end = found.end_column - 1 if found.end_line == found.line else len(line)
    left = max(start - 30, 0) if len(line) > EXCERPT_WIDTH else 0
    shown, gutter = line[left : left + EXCERPT_WIDTH], f"{found.line:>5} | "
    marked = cell_len(shown[start - left : end - left])
    say((gutter, "dim"), shown)
    indent = " " * cell_len(shown[: start - left])
    say(("| ".rjust(len(gutter)), "dim"), (indent + "^" * max(marked, 1), COLOURS[found.severity]))
    # An object that is spread over lines begins with a bare brace, which says little.
    for number in range(found.line + 1, found.end_line + 1)[:FOLLOWING_LINES]:
        say((f"{number:>5} | ", "dim"), source.line(number).replace("\t", " ")[:EXCERPT_WIDTH])


def _print_diff(name: str, before: str, after: str) -> None:
    say()
    for line in difflib.unified_diff(
        before.splitlines(), after.splitlines(), name, name, lineterm=""
    ):
        say((line, _DIFF_COLOURS.get(line[0], "")))
