"""`rodent study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import rodent
from rodent.cli.output import print_json, print_table, progress_bar, say
from rodent.cli.running import Threads, check_outputs

if TYPE_CHECKING:
    from rodent.schemas.study_results import StudyRecord


def study(
    file: Annotated[Path, typer.Argument(help="The study. `rodent new --study` writes one.")],
    out: Annotated[
        Path | None, typer.Option(help="The folder for the report, the tables and the pictures.")
    ] = None,
    workers: Threads = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Simulate a study's groups, and print its effects and the animals that it needs."""
    opened = rodent.study(file)
    if out:
        from rodent.studies.result import FILES, prepare_folder

        out = prepare_folder(out)
        check_outputs(opened.files, *((out / name, ()) for name in FILES))
    with progress_bar("Simulating", opened.plan.total_steps) as progress:
        result = opened.run(workers=workers, progress=progress)
    if as_json:
        print_json(result.to_dict())
    else:
        _print_findings(result.record)
    if out:
        say(f"Wrote {result.save(out) / 'report.html'}, with tables and pictures", stderr=True)


def _print_findings(record: "StudyRecord") -> None:
    from rodent.studies import wording

    def cell(value: str, limits: str) -> str:
        return f"{value} ({limits})" if limits else value

    plan = record.plan
    say((plan.name, "bold"), f', simulated, against "{plan.groups[0].name}"\n')
    needed = f"Animals a group for {wording.percent(plan.power.target)}"
    print_table(
        ("Read-out", "Group", "The model's difference", "Power as planned", needed),
        (
            (
                readout.id,
                one.group,
                cell(*wording.estimate(one.pool.difference)),
                cell(*wording.chance(one.planned_power)),
                cell(*wording.animals(one.needed, record.sizes)),
            )
            for readout in record.readouts
            for one in readout.comparisons
        ),
        texts=2,
    )
    say("In brackets are 95 % limits of the simulation's own error.")
    for assumption in record.assumptions:
        say(assumption)
