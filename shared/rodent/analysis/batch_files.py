"""A batch's table as a file, whether it was run here or on a deployment."""

import json
from collections.abc import Mapping
from pathlib import Path

import pydantic_core

from rodent.analysis import tables
from rodent.files import TABLE_SUFFIXES, PathLike, check_destination, header_path, replacing
from rodent.schemas import Document
from rodent.schemas.definitions import definitions_of

FORMAT = "rodent-batch"


def write_batch(path: PathLike, columns: tables.Columns, provenance: Mapping[str, object]) -> Path:
    """Write the table with its provenance and definitions. A CSV's go into a file beside it."""
    definitions = definitions_of(Document.model_validate(provenance["document"]))
    provenance = {**provenance, "definitions": definitions}
    target = check_destination(path, TABLE_SUFFIXES)
    with replacing(target) as scratch:
        if scratch.suffix == ".csv":
            tables.write_csv(columns, scratch)
            with replacing(header_path(target)) as beside:
                beside.write_bytes(pydantic_core.to_json({"provenance": provenance}, indent=2))
        elif scratch.suffix == ".parquet":
            tables.write_parquet(columns, scratch, {FORMAT: json.dumps(provenance)})
        else:
            content = {"provenance": provenance, "rows": tables.to_lists(columns)}
            scratch.write_bytes(pydantic_core.to_json(content))
    return target
