"""A run as Neurodata Without Borders: its path as `Position`, and beside it all its rows."""

import json
import uuid
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from rodent.analysis.tables import Array, Columns, Labels
from rodent.errors import RodentError, needs
from rodent.schemas import limits
from rodent.schemas.base import checked
from rodent.schemas.nwb import NEEDED_FOR_REAL, NwbDetails
from rodent.schemas.records import NWB_ROWS

_MEANINGS = {
    "step": "Steps or samples since the start.",
    "time": "Seconds since the start.",
    "x": "Centimetres right of the arena's top-left corner.",
    "z": "Centimetres down from the arena's top-left corner.",
    "elevation": "Height of the surface underfoot, in centimetres.",
    "heading": "Direction faced, in degrees.",
    "region": "Id of the region that the position lies in.",
    "arena": "Id of the arena that x and z refer to.",
    "moved": "Centimetres on the plan from the row before.",
    "tracked": "False where the animal was lost, and its last known position is held.",
    "assumed_effect": "The share in force of a treatment's effect that the researcher assumed.",
    "simulated": "Whether a model made this row, and not an animal.",
}


def write_nwb(path: Path, header: dict[str, Any], columns: Columns, given: dict[str, Any]) -> None:
    with needs("rodent-lab[nwb]"):
        import pynwb
        from hdmf.common import DynamicTable, VectorData

    provenance, details = header["provenance"], checked(NwbDetails, given, "")
    simulated, name = provenance["simulated"], provenance["document"]["name"]
    source = "A simulated rat, not an animal," if simulated else "A tracked animal"
    assumptions = header["summary"].get("assumptions", {}).values()
    file = pynwb.NWBFile(
        session_description=" ".join([f"{source} in the experiment '{name}'.", *assumptions]),
        experiment_description=(
            f"'{name}', {'simulated' if simulated else 'analysed'} with Rodent Lab "
            f"{provenance['library_version']}. data_collection holds, as JSON, the arena and the "
            "run's provenance, summary and events."
        ),
        identifier=str(uuid.uuid4()),
        subject=pynwb.file.Subject(**_subject(provenance, details)),
        session_start_time=details.session_start or datetime.now(UTC).replace(microsecond=0),
        keywords=["behavior", "position", "simulated" if simulated else "tracking"],
        data_collection=json.dumps(header),
        **details.model_dump(include={"experimenter", "institution", "lab"}),
    )
    table = PurePosixPath(NWB_ROWS)
    module = file.create_processing_module(table.parent.name, f"{source} moving in an arena.")
    module.add(pynwb.behavior.Position(_position(columns, source)))
    rows = [
        VectorData(
            name=name,
            description=_MEANINGS.get(name, f"'{name}', as Rodent Lab's manual defines it."),
            data=_stored(column),
        )
        for name, column in columns.items()
    ]
    module.add(
        DynamicTable(
            name=table.name,
            description="The start, then a row for each sample of the position.",
            id=_stored(np.arange(len(rows[0]))),
            columns=rows,
        )
    )
    with pynwb.NWBHDF5IO(path, "w") as writer:
        writer.write(file)


def _subject(provenance: dict[str, Any], details: NwbDetails) -> dict[str, Any]:
    if provenance["simulated"]:
        if details.subject:
            raise RodentError("A simulated run has no real subject. Leave out subject.")
        seed = provenance["seed"]  # None if the run was read back as a track
        return {
            "subject_id": "simulated" if seed is None else f"simulated-seed-{seed}",
            "description": (
                "Simulated: an engineered model of a rat, not an animal. The species is the one "
                "modelled. It has no sex, and its age is left open."
            ),
            "species": "Rattus norvegicus",
            "sex": "U",
            "age": "P0D/",
        }
    if missing := [
        f"{name}={json.dumps(example)}"
        for name, example in NEEDED_FOR_REAL.items()
        if getattr(details, name) is None
    ]:
        raise RodentError(
            "NWB needs facts about a real recording that its track does not hold. Give them in "
            f"this form: {', '.join(missing)}."
        )
    assert details.subject
    return {"description": "A real animal."} | details.subject.model_dump(exclude_none=True)


def _position(columns: Columns, source: str) -> Any:
    from pynwb.behavior import SpatialSeries

    time, x, z = (np.asarray(columns[name]) for name in ("time", "x", "z"))
    points = np.column_stack([x, z])
    if "tracked" in columns:
        points[~np.asarray(columns["tracked"])] = np.nan
    clock: dict[str, Any] = {"timestamps": _stored(time)}
    if len(time) > 1 and np.ptp(np.diff(time)) < 1e-8:
        clock = {"starting_time": float(time[0]), "rate": (len(time) - 1) / (time[-1] - time[0])}
    arena = "the arena that the table of rows names" if "arena" in columns else "the arena"
    return SpatialSeries(
        name="position",
        description=f"{source} seen from above. NaN where its position is not known.",
        data=_stored(points),
        unit="meters",
        conversion=0.01,
        reference_frame=f"From the top-left corner of {arena}: rightwards, then downwards.",
        **clock,
    )


def _stored(column: Array | Labels) -> Any:
    from pynwb import H5DataIO

    if isinstance(column, Labels):
        column = np.array([*column.names, ""], object)[column.codes]
    return H5DataIO(
        np.ascontiguousarray(column), compression="gzip", shuffle=column.dtype != object
    )


def read_nwb(path: Path) -> tuple[Any, Any]:
    """Return the header and the rows. Raises ValueError with the cause."""
    from rodent.tracks.formats import hdf5, nwb
    from rodent.tracks.raw import Unreadable

    with path.open("rb") as file:
        try:
            with hdf5.opened(file, 4 * limits.RECORDING_BYTES) as content:
                if not (header := nwb.saved_header(content)):
                    raise RodentError(
                        f"'{path}' was not written by Run.export. Open it with read_track."
                    )
                return header, nwb.saved_rows(content, list(header["columns"]))
        except (Unreadable, OSError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(str(error).split(". ")[0]) from None
