"""The `rodent` command."""

import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from rodent import __version__
from rodent.cli import analysing, checking, fitting, presets, running, studying
from rodent.cli.output import complain
from rodent.errors import RodentError, RodentWarning

app = typer.Typer(
    help="Rodent Lab: run a simulated rat in an arena.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    presets.templates,
    presets.new,
    checking.validate,
    checking.repair,
    running.run,
    running.batch,
    studying.study,
    analysing.analyse,
    fitting.fit,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    run_command(lambda: app(arguments, prog_name="rodent"))


def run_command(command: Callable[[], object]) -> None:
    """What a command refuses gets a short message and exit status 1."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", RodentWarning)
        warnings.showwarning = lambda message, *_, **__: complain("Warning", str(message))
        try:
            command()
        except RodentError as error:
            complain("Error", str(error))
            sys.exit(1)
