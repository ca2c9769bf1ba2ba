"""Writing files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rodent.errors import RodentError

PathLike = str | os.PathLike[str]
PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
TABLE_SUFFIXES = (".csv", ".json", ".parquet")
RUN_SUFFIXES = (*TABLE_SUFFIXES, ".nwb")


def header_path(rows_path: Path) -> Path:
    """Return where the header of a run's CSV is kept."""
    return rows_path.with_name(f"{rows_path.stem}.meta.json")


def as_path(path: PathLike) -> Path:
    """Return a user's file name as a path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise RodentError(f"Expected a file name, but got {type(path).__name__}.")
    if "\0" in os.fspath(path):
        raise RodentError("A file name cannot hold a null character.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~typo")


def check_destination(path: PathLike, suffixes: Collection[str] = ()) -> Path:
    """Refuse a file name that cannot be written, before any work is spent on its content."""
    target = as_path(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise RodentError(f"Cannot write '{target}': end its name in {' or '.join(suffixes)}.")
    with file_errors("write", target):
        if target.exists() and not target.is_file():
            raise RodentError(f"Cannot write '{target}': it is not a file. Choose another name.")
        if not target.parent.is_dir():
            raise RodentError(f"Cannot write '{target}': create the folder '{target.parent}'.")
    return target


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    """Turn the operating system's refusal into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise RodentError(f"Cannot {verb} '{path}': {error.strerror or error}.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block succeeds."""
    target = check_destination(path).resolve()
    scratch = target.with_name(f".{secrets.token_hex(6)}{target.suffix.lower()}")
    with file_errors("write", target):
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
