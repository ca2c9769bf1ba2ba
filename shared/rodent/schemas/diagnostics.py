"""What checking a document finds, and the edits that mend it."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Path = tuple[str | int, ...]
Severity = Literal["error", "warning"]
Category = Literal[
    "syntax", "structure", "reference", "geometry", "broken-passage", "reachability", "schedule"
]
Patch = list[dict[str, Any]]
"""A JSON Patch (RFC 6902)."""


def pointer_to(path: Iterable[str | int]) -> str:
    """Return the JSON pointer of a path of keys and list positions."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Repair(_Record):
    """A patch that clears one diagnostic."""

    id: str
    title: str
    safe: bool
    """False if it changes what the experiment measures, or guesses; it then needs consent."""
    patch: Patch


class Diagnostic(_Record):
    """One fault. Programs read its code, pointer and key; the message is for people."""

    code: str
    severity: Severity = "error"
    category: Category = "structure"
    message: str
    pointer: str
    line: int | None = None
    """Lines and columns count characters from 1, and are null without source text."""
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    """Just past the last character."""
    related: list[str] = []
    """The ids of the objects involved."""
    key: str
    """The same for as long as the fault lasts, however the rest of the document is edited."""
    repair: Repair | None = None

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


class Report(_Record):
    """All that was found in one document."""

    ok: bool
    """Whether there are no errors. Warnings do not stop a run."""
    diagnostics: list[Diagnostic]

    @classmethod
    def of(cls, diagnostics: list[Diagnostic]) -> "Report":
        return cls(ok=all(d.severity != "error" for d in diagnostics), diagnostics=diagnostics)

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "warning"]

    def __str__(self) -> str:
        lines = (f"{found.severity} [{found.code}] {found}" for found in self.diagnostics)
        return "\n".join(lines) or "No errors or warnings."
