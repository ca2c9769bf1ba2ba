"""From a file's bytes to JSON values, within the limits."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from rodent.errors import InvalidExperiment, shorten
from rodent.files import file_errors
from rodent.schemas import Diagnostic, limits


def _refuse(code: str, message: str) -> InvalidExperiment:
    return InvalidExperiment([Diagnostic(code=code, message=message, pointer="")])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise _refuse("duplicate-key", f"The key {shorten(key)} is given twice. Keep one.")
    return found


def read_json(path: Path) -> object:
    """Return the content of a document's file."""
    with file_errors("read", path), path.open("rb") as file:
        content = file.read(limits.DOCUMENT_BYTES + 1)
    if len(content) > limits.DOCUMENT_BYTES:
        raise _refuse("too-large", "The document is over the limit of 2 MB.")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise _refuse("too-large", f"The document nests over {limits.NESTING} deep.") from None
    except ValueError as error:
        raise _refuse("syntax", f"The document is not valid JSON: {error}.") from None
