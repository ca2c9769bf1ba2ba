"""The errors and warnings that Rodent Lab raises, and the wording that they share."""

from __future__ import annotations

import difflib
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rodent.schemas.diagnostics import Diagnostic

MOST_LISTED = 10
_QUOTER = reprlib.Repr()
_QUOTER.maxstring, _QUOTER.maxlevel = 70, 2


class RodentError(Exception):
    """Anything that Rodent Lab refuses. The message names the cause and the remedy."""


class UnknownName(RodentError, KeyError):
    """A look-up by a name or id that does not exist."""

    def __init__(self, kind: str, name: object, known: Iterable[str]) -> None:
        super().__init__(kind, name, list(known))

    def __str__(self) -> str:
        kind, name, known = self.args
        return f"There is no {kind} named {shorten(name)}. {suggest(str(name), known)}"


class InvalidExperiment(RodentError):
    """A document, or a value meant for one, that has errors."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        errors = [str(found) for found in self.diagnostics if found.severity == "error"]
        if len(errors) > MOST_LISTED:
            errors[MOST_LISTED:] = [f"... and {len(errors) - MOST_LISTED} more errors."]
        return "\n".join(errors)


class RodentWarning(UserWarning):
    """Something that can be run, but is probably not what was meant."""


@contextmanager
def needs(requirement: str) -> Iterator[None]:
    """Turn a failed import of an optional package into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as missing:
        raise RodentError(
            f'This needs {missing.name}. Install it: pip install "{requirement}"'
        ) from None


def nearest_name(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """Return the known name most like `name`, whatever the letter case, if any is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name[:100].lower(), by_lower_case, 1, likeness)
    return by_lower_case[matches[0]] if matches else None


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists the choices."""
    choices = list(known)
    if nearest := nearest_name(name, choices):
        return f"Did you mean '{nearest}'?"
    if not choices:
        return "There are none to choose from."
    more = ", ..." if len(choices) > 2 * MOST_LISTED else "."
    return f"Choose from: {', '.join(choices[: 2 * MOST_LISTED])}{more}"


def shorten(value: object) -> str:
    """Return a value as a message should quote it: on one line, and never long."""
    return _QUOTER.repr(value)
