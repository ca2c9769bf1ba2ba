"""A run's recording as a file."""

from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

import anyio
from fastapi import APIRouter, Query, Response
from pydantic import ConfigDict

from rodent.analysis.run import run_from_parquet
from rodent.errors import RodentError
from rodent.schemas.nwb import NwbDetails
from rodent_gateway.context import SignedIn
from rodent_gateway.runs.review import stored_recording
from rodent_service.forms import A_TABLE, NWB, TableFormat, attachment, download

router = APIRouter(tags=["runs"])
_writing_nwb = anyio.CapacityLimiter(1)  # pynwb keeps state that threads would share


class NwbRequest(NwbDetails):
    """What NWB says of a recording. A real animal's needs `subject` and `session_start`."""

    model_config = ConfigDict(defer_build=False)


@router.get(
    "/runs/{run_id}/recording",
    response_class=Response,
    responses={200: {"content": A_TABLE[200]["content"] | {NWB: {}}}},
)
async def get_recording(
    caller: SignedIn,
    run_id: UUID,
    form: Annotated[TableFormat | Literal["nwb"], Query(alias="format")] = "parquet",
) -> Response:
    """The rows. Every format but CSV also holds the summary, the events and the provenance."""
    if form == "nwb":
        return await export_nwb(caller, run_id, NwbRequest())
    content = await stored_recording(caller, run_id)
    if form == "parquet":
        return attachment(f"run-{run_id}", form, content)
    return await download(
        f"run-{run_id}", form, lambda path: run_from_parquet(content).export(path)
    )


@router.post(
    "/runs/{run_id}/recording/nwb", response_class=Response, responses={200: {"content": {NWB: {}}}}
)
async def export_nwb(caller: SignedIn, run_id: UUID, details: NwbRequest) -> Response:
    """The recording as NWB, with the details that a real animal needs. They are not stored."""
    content = await stored_recording(caller, run_id)

    def write(path: Path) -> None:
        run = run_from_parquet(content)
        if not (run.provenance["simulated"] or (details.subject and details.session_start)):
            raise RodentError(
                "NWB needs facts about a real animal that its track does not hold. Post `subject` "
                f"and `session_start` to /runs/{run_id}/recording/nwb."
            )
        run.export(path, **details.model_dump(exclude_none=True))

    async with _writing_nwb:
        return await download(f"run-{run_id}", "nwb", write)
