"""What checking a document finds."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

Path = tuple[str | int, ...]
Severity = Literal["error", "warning"]


def pointer_to(path: Iterable[str | int]) -> str:
    """Return the JSON pointer of a path of keys and list positions."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


class Diagnostic(BaseModel):
    """One fault. Programs read its code and pointer; the message is for people."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    code: str
    severity: Severity = "error"
    message: str
    pointer: str

    def __str__(self) -> str:
        return self.message
