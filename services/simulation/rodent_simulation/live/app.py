"""The live service's routes, which only the gateway may call."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, WebSocket, WebSocketDisconnect

import rodent
from rodent.engine import Simulation
from rodent.engine.interventions import read_changes
from rodent.engine.maps import exposure_map
from rodent.schemas import limits, live
from rodent.validation import check_data
from rodent_service.callers import PassedOn, project_service, require_role
from rodent_service.forms import AUTHOR, Page, Paging
from rodent_service.live_runs import LiveRunSummary
from rodent_service.logs import log_as_json
from rodent_service.problems import Problem
from rodent_service.settings import ProjectSettings
from rodent_service.web import BODY_BYTES, equip, run_server
from rodent_simulation.compiling import compile_triggers_aside
from rodent_simulation.live.protocol import Closing, closing_for
from rodent_simulation.live.session import Session
from rodent_simulation.live.shares import share_of

MOST_FIELD_SUBSTEPS = 10_000_000
router = APIRouter()
_map_threads = CapacityLimiter(2)  # apart from the threads that live commands need


@router.websocket("/live")
async def live_run(socket: WebSocket, caller: PassedOn) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            share = await share_of(caller)
            with share.connected(session := Session(socket, caller, share)):
                await session.serve()
        except Problem as problem:
            await socket.close(*closing_for(problem).args)
        except Closing as closing:
            await socket.close(*closing.args)


@router.get("/projects/{project_id}/live-runs", response_model=Page[LiveRunSummary])
async def list_live_runs(caller: PassedOn, project_id: UUID, paging: Paging) -> object:
    columns = ", ".join(LiveRunSummary.model_fields.keys() - {"author"})
    async with caller.transaction() as db:
        await require_role(db, project_id, "observer")
        return await paging.fetch(
            db, f"select {columns}, {AUTHOR} from live_runs t where project_id = %s", [project_id]
        )


@router.post("/fields")
async def fields(caller: PassedOn, asked: live.FieldRequest) -> live.FieldMap:
    share = await share_of(caller)
    async with share.mapping:
        return await to_thread.run_sync(_map_field, asked, limiter=_map_threads)


def _map_field(asked: live.FieldRequest) -> live.FieldMap:
    document = check_data(asked.document).document().model_copy(update={"triggers": []})
    simulation = Simulation(document, [0])
    island = simulation.world.plan.island(asked.arena)
    if asked.after_steps * simulation.world.substeps_a_step > MOST_FIELD_SUBSTEPS:
        raise Problem(
            422, "over-limit", "This much odour takes too long to map here. Ask for fewer steps."
        )
    made = read_changes(simulation.document, simulation.world.plan, asked.changes, limits.STEPS)
    simulation.run_to(asked.after_steps, [one for one in made if one.step < asked.after_steps])
    values = exposure_map(simulation, asked.stimulus, asked.cells, island)
    return live.FieldMap(
        stimulus=asked.stimulus,
        arena=island.id,
        step=asked.after_steps,
        values=values.round(4).tolist(),
    )


def create_app(settings: ProjectSettings) -> Any:
    return equip(project_service(settings, router, max_body_size=BODY_BYTES))


def serve() -> None:
    settings = ProjectSettings.load()
    log_as_json("live")
    # Compiles the engine, so that no command waits for that.
    rodent.experiment("complex_habitat").run(1, model=lambda observation: 0).to_dataframe()
    compile_triggers_aside()
    run_server(create_app(settings), settings)
