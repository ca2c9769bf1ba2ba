"""Checks a document's structure, then its references, then its geometry."""

import functools
from collections.abc import Iterator
from pathlib import Path

import shapely

from rodent.errors import InvalidExperiment, suggest
from rodent.geometry import plan_of
from rodent.geometry.solids import wall_box
from rodent.schemas import Diagnostic, Document
from rodent.schemas.base import checked
from rodent.validation.reading import read_json


def check_file(path: Path) -> Document:
    return check_data(read_json(path))


def check_data(data: object) -> Document:
    document: Document = checked(Document, data, "")
    if faults := list(_references(document)) or list(_geometry(document)):
        raise InvalidExperiment(faults)
    return document


def check_document(document: Document) -> Document:
    """Return a checked copy of a document that may have been edited. Never change the copy."""
    return _check_text(document.model_dump_json(warnings=False))


@functools.lru_cache(maxsize=32)
def _check_text(text: str) -> Document:
    import json

    return check_data(json.loads(text))


def _references(document: Document) -> Iterator[Diagnostic]:
    walls = [wall.id for wall in document.arena.walls]
    for number, door in enumerate(document.arena.doors):
        if door.wall not in walls:
            message = f"Door '{door.id}' names no wall that exists. {suggest(door.wall, walls)}"
            yield Diagnostic(
                code="unknown-reference", message=message, pointer=f"/arena/doors/{number}/wall"
            )


def _geometry(document: Document) -> Iterator[Diagnostic]:
    plan, start = plan_of(document.arena), shapely.Point(document.rat.start)
    if not plan.floor.contains(start) or wall_box is None:
        yield Diagnostic(
            code="start-blocked", message="rat.start is off the floor.", pointer="/rat/start"
        )
