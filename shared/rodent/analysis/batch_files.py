"""A batch's table as a file, whether it was run here or on a deployment."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic_core

from rodent.analysis import tables
from rodent.analysis.summary import assumptions_of
from rodent.files import TABLE_SUFFIXES, PathLike, check_destination, header_path, replacing
from rodent.schemas import Document
from rodent.schemas.definitions import definitions_of
from rodent.validation.overrides import overridden

FORMAT = "rodent-batch"


def documents_of(provenance: Mapping[str, Any]) -> dict[str | None, Document]:
    """Return what was run: each variant's document by its name, or the only one under None."""
    base, variants = provenance["document"], provenance.get("variants") or {None: {}}
    return {
        name: Document.model_validate(overridden(base, made)) for name, made in variants.items()
    }


def write_batch(path: PathLike, columns: tables.Columns, provenance: Mapping[str, Any]) -> Path:
    """Write the table with its provenance, definitions and assumptions. A CSV's go beside it."""
    definitions = definitions_of(Document.model_validate(provenance["document"]))
    provenance = {**provenance, "definitions": definitions}
    documents = documents_of(provenance)
    if "assumed_effect" in columns:
        assumed = {name: assumptions_of(one) for name, one in documents.items()}
        provenance |= (
            {"assumptions": assumed[None]}
            if None in assumed
            else {"variant_assumptions": {name: said for name, said in assumed.items() if said}}
        )
    if provenance.get("variants"):
        own = {name: definitions_of(one) for name, one in documents.items()}
        provenance["variant_definitions"] = {n: d for n, d in own.items() if d != definitions}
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
