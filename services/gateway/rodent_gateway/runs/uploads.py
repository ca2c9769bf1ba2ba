"""Checks a run that was made elsewhere, before it is stored."""

import tempfile
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from rodent.analysis.run import Run, load_run
from rodent.errors import RodentError
from rodent.schemas.differences import differences
from rodent.schemas.messages import JsonObject
from rodent_gateway.submissions import RECORDING_BYTES, too_much
from rodent_service.problems import Problem

_MOVED = ("rat.start", "rat.heading")


def read_recording(content: bytes) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "run.parquet").write_bytes(content)
        try:
            return load_run(path)
        except RodentError as error:
            raise RodentError(str(error).replace(f"'{path}'", "the upload")) from None


def read_upload(content: bytes, document: JsonObject) -> tuple[Run, str]:
    """Return the run, and "experiment" if it began at the document's start, or else "elsewhere"."""
    _check_unpacked_size(content)
    run = read_recording(content)
    found = [
        d.path
        for d in differences(document, run.provenance["document"])
        if d.path != "simulation.seed"
    ]
    if others := [path for path in found if not path.startswith(_MOVED)]:
        detail = (
            f"The run is not of this version: {others[0][:200]} differs. Save the experiment first."
        )
        raise Problem(409, "other-document", detail)
    return run, "elsewhere" if found else "experiment"


def _check_unpacked_size(content: bytes) -> None:
    try:
        layout = parquet.read_metadata(pa.BufferReader(content))
    except (pa.ArrowException, OSError):
        raise RodentError(
            "The upload is not Parquet. Send what run.export('run.parquet') writes."
        ) from None
    groups = [layout.row_group(number) for number in range(layout.num_row_groups)]
    rows = max(layout.num_rows, sum(group.num_rows for group in groups))
    if (
        max(rows * layout.num_columns * 8, sum(group.total_byte_size for group in groups))
        > 2 * RECORDING_BYTES
    ):
        raise too_much(
            f"A stored recording holds about {RECORDING_BYTES / 1e6:g} MB unpacked. Upload a shorter run."
        )
