"""Reads the `start` that runs, batches and environments take."""

from collections.abc import Mapping
from typing import Any, Literal

from rodent.errors import RodentError, shorten
from rodent.schemas import Document
from rodent.schemas.base import checked
from rodent.validation import check_document


def read_start(document: Document, start: Any) -> tuple[Document, bool]:
    """Return the document, with any pose as its start, and whether starts are random instead."""
    if isinstance(start, str):
        return document, checked(
            Literal["experiment", "random"], start.lower(), "start"
        ) == "random"
    rat = document.rat.model_copy()
    if (
        isinstance(start, Mapping)
        and "position" in start
        and start.keys() <= {"position", "heading"}
    ):
        rat.start, rat.heading = start["position"], start.get("heading", rat.heading)
    elif hasattr(start, "__len__") and not isinstance(start, Mapping) and len(start) in (2, 3):
        x, z, *heading = start
        rat.start, rat.heading = (x, z), heading[0] if heading else rat.heading
    else:
        raise RodentError(
            "start must be 'experiment', 'random', (x, z) or (x, z, heading), "
            f"not {shorten(start)}."
        )
    placed = document.model_copy(update={"rat": rat})
    check_document(placed).document()
    return placed, False
