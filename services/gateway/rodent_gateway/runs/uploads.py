"""Checks a run that was made elsewhere, before it is stored."""

import json
import re
from uuid import UUID

import pyarrow as pa
from pyarrow import parquet

from rodent.analysis.run import Run, run_from_parquet
from rodent.errors import RodentError, shorten
from rodent.schemas.differences import differences
from rodent.schemas.document import document_sha256
from rodent.schemas.messages import JsonObject, check_plain
from rodent_gateway.runs.results import read_results
from rodent_service.database import Transaction, as_json
from rodent_service.problems import Problem
from rodent_service.quotas import RECORDING_BYTES, too_much

_FREE = ("simulation.seed", "simulation.steps")
_MOVED = ("rat.start", "rat.heading")
_NUMBERS = ("INT64", "DOUBLE", "BOOLEAN")
# Other members download these names as CSV, where any other text could be a formula.
_NAME = re.compile(r"[\w.-]{1,200}", re.ASCII)


def read_upload(content: bytes, document: JsonObject) -> tuple[Run, str]:
    """Return the run, and "experiment" if it began at the document's start, or else "elsewhere"."""
    try:
        _check_layout(content)
        run = run_from_parquet(content)
        _check_header(run)
        _check_arenas(content, run)
        _check_kind(content, run)
    except (pa.ArrowException, OSError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".")
        raise RodentError(
            f"The upload is not a run: {cause}. Send what run.export('run.parquet') writes."
        ) from None
    found = [d.path for d in differences(document, run.provenance["document"])]
    if others := [path for path in found if path not in _FREE + _MOVED]:
        detail = (
            f"The run is not of this version: {others[0][:200]} differs. Save the experiment first."
        )
        raise Problem(409, "other-document", detail)
    return run, "elsewhere" if set(found) & set(_MOVED) else "experiment"


def _check_layout(content: bytes) -> None:
    """A small file can unpack to any size, so this comes before its rows are read."""
    layout = parquet.read_metadata(pa.BufferReader(content))
    groups = [layout.row_group(number) for number in range(layout.num_row_groups)]
    rows = max(layout.num_rows, sum(group.num_rows for group in groups))
    unpacked = max(rows * layout.num_columns * 8, sum(group.total_byte_size for group in groups))
    if unpacked > 2 * RECORDING_BYTES:
        most = RECORDING_BYTES / 1e6
        raise too_much(f"A stored recording holds about {most:g} MB. Upload a shorter run.")
    columns = [layout.schema.column(number) for number in range(layout.num_columns)]
    names = [column.path for column in columns]
    labelled = [column.path for column in columns if column.physical_type not in _NUMBERS]
    if set(labelled) - {"region", "dominant_source", "arena"} or len(set(names)) < len(names):
        raise ValueError("it has a column that no run has")
    if any(column.max_repetition_level for column in columns):
        raise ValueError("it has lists in its cells")
    file = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=labelled)
    for column in file.read(labelled).columns:
        for chunk in column.chunks:
            if not pa.types.is_dictionary(chunk.type):
                raise ValueError("its ids are not text")
            names += chunk.dictionary.to_pylist()
    for name in names:
        if not _NAME.fullmatch(name):
            raise ValueError(f"{shorten(name)} is not an id")


def _check_header(run: Run) -> None:
    told = run.provenance
    json.dumps(check_plain([told, run.summary(), run.events]), allow_nan=False)
    if not 0 < told["engine_version"] < 2**31:
        raise ValueError("its engine version is not one")
    if told["document_sha256"] != document_sha256(told["document"]):
        raise ValueError("its checksum is not that of its document")
    run.digest()  # which refuses a run without rows
    read_results(run.summary(), run.events)


def _check_arenas(content: bytes, run: Run) -> None:
    document, file = run.document, parquet.ParquetFile(pa.BufferReader(content))
    known = {arena.id for arena in document.every_arena}
    if ("arena" in file.schema_arrow.names) != bool(document.arenas) or (
        document.arenas and set(file.read(["arena"])["arena"].unique().to_pylist()) - known
    ):
        raise ValueError("its rows are not in its document's arenas")


def _check_kind(content: bytes, run: Run) -> None:
    """A run is wholly a simulation or wholly a track, and its rows say what its header says."""
    told, file = run.provenance, parquet.ParquetFile(pa.BufferReader(content))
    rows, is_track = file.read(["time", "simulated", "tracked"]), "track" in told
    marks = told["seed"] is None, told["controller"] == {"type": "track"}
    if {*marks, "tracked" in rows.column_names} != {is_track} or (is_track and told["changes"]):
        raise ValueError("it is partly a track, and partly a simulation")
    if not (is_track or told["simulated"]):
        raise ValueError("it says that it was not simulated, and names no track")
    flags = [rows[name] for name in rows.column_names if name != "time"]
    if "simulated" not in rows.column_names or any(flag.type != pa.bool_() for flag in flags):
        raise ValueError("its rows do not say whether they were simulated or tracked")
    if rows["simulated"].unique().to_pylist() != [told["simulated"]]:
        raise ValueError("its rows and its header disagree on whether it was simulated")
    time = rows["time"].to_numpy()
    if time[0] != 0 or (time[1:] <= time[:-1]).any():
        raise ValueError("its times do not rise from 0")
    if is_track and not rows["tracked"].to_numpy().any():
        raise ValueError("none of its rows is tracked")


async def hold_uploaded_model(
    db: Transaction, project: UUID, controller: JsonObject, run: UUID
) -> None:
    """Keep the registered version that an uploaded run names, if the project has it."""
    await db.execute(
        """insert into model_uses (project_id, version_id, run_id)
        select project_id, id, %s from model_versions
        where project_id = %s and sha256 = %s::json ->> 'sha256'
            and number::text = %s::json ->> 'version'""",
        [run, project, as_json(controller), as_json(controller)],
    )
