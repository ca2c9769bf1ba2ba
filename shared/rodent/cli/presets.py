"""`rodent templates` and `rodent new`."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from rodent.cli.output import print_table, say
from rodent.errors import RodentError, UnknownName
from rodent.files import check_destination, replacing
from rodent_presets import preset_paths


def templates() -> None:
    """List the presets."""
    rows = []
    for name, path in preset_paths().items():
        preset = json.loads(path.read_bytes())
        size = f"{preset['arena']['width']} x {preset['arena']['depth']}"
        rows.append((name, size, preset["notes"].partition(". ")[0].rstrip(".") + "."))
    print_table(("Preset", "Size (cm)", "About"), rows, texts=3)


def new(
    preset: Annotated[str, typer.Argument(help="See `rodent templates`.")],
    file: Annotated[Path, typer.Argument(help="The document to write.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    study: Annotated[bool, typer.Option("--study", help="Write a study of the preset.")] = False,
) -> None:
    """Start a document of your own from a preset."""
    if preset not in preset_paths():
        raise UnknownName("preset", preset, preset_paths())
    if check_destination(file).exists() and not force:
        raise RodentError(f"'{file}' already exists. Choose another name, or add --force.")
    with replacing(file) as scratch:
        scratch.write_bytes(_study_of(preset) if study else preset_paths()[preset].read_bytes())
    name = f"./{file}" if str(file) in preset_paths() else str(file)  # or it would mean the preset
    then = f"study {shlex.quote(name)} --out results" if study else f"run {shlex.quote(name)}"
    say(f"Wrote {file}. Edit it, then: rodent {then}")


def _study_of(preset: str) -> bytes:
    from rodent.schemas.layout import format_json
    from rodent.studies.starter import starter_study

    return format_json(starter_study(preset)).encode()
