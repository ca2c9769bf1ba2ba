"""Where a live run comes from: an experiment, a step of a saved run, or its own stored state."""

from typing import NamedTuple
from uuid import UUID

import numpy as np
from fastapi.concurrency import run_in_threadpool

from rodent import ENGINE_VERSION
from rodent.analysis.run import Run, run_from_parquet
from rodent.engine.kernels.world_layout import Array
from rodent.schemas import Change, Document, live
from rodent.schemas.base import checked
from rodent.schemas.records import Intervention
from rodent.validation import check_data
from rodent_service.callers import TokenHolder, require_role
from rodent_service.database import Row, as_json
from rodent_service.live_runs import forget_abandoned
from rodent_service.models import FIND_VERSION, hold_models, models_named
from rodent_service.problems import Problem
from rodent_service.quotas import check_quotas, check_recording_size
from rodent_simulation.live.run import LiveRun


class Opened(NamedTuple):
    row: Row
    run: LiveRun


def journal_as_json(journal: list[Intervention]) -> str:
    return as_json([made.model_dump(mode="json", exclude_unset=True) for made in journal])


def _same_engine(version: int) -> None:
    if version != ENGINE_VERSION:
        detail = f"Engine version {version} made this, and version {ENGINE_VERSION} would give another path."
        raise Problem(409, "other-engine", f"{detail} Start a new run.")


async def _rebuild(
    document: Row, steps: int, journal: list[Intervention], actions: Array
) -> LiveRun:
    return await run_in_threadpool(
        lambda: LiveRun(check_data(document).document(), steps, journal, actions)
    )


async def _store(
    caller: TokenHolder,
    source: Row,
    run: LiveRun,
    holder: UUID,
    actions: Array,
    first_controller: Row | None = None,
) -> Opened:
    project, journal, document = (
        source["project_id"],
        run.simulation.interventions,
        run.simulation.document.to_dict(),
    )
    async with caller.transaction() as db:
        await forget_abandoned(db, project)
        await check_quotas(db, caller.settings, project, "active_live_runs")
        row = await db.one(
            """insert into live_runs (project_id, experiment_id, version, document, steps, engine_version,
                first_controller, journal, step, holder)
            values (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s) returning *""",
            [
                *(
                    project,
                    source["experiment_id"],
                    source["version"],
                    as_json(document),
                    run.steps,
                    ENGINE_VERSION,
                ),
                *(
                    first_controller and as_json(first_controller),
                    journal_as_json(journal),
                    run.step,
                    holder,
                ),
            ],
        )
        if not np.isnan(actions).all():
            await db.execute(
                "insert into live_actions values (%s, %s, 0, %b)",
                [project, row["id"], actions.astype("<f8").tobytes()],
            )
        await hold_models(db, project, models_in(row), live_id=row["id"])
    return Opened(row, run)


def models_in(row: Row) -> list[Row]:
    return list(models_named([row["document"], *(made["change"] for made in row["journal"])]))


async def start(caller: TokenHolder, asked: live.Start, holder: UUID) -> Opened:
    async with caller.transaction() as db:
        version = await db.one(
            """select v.*, v.number as version from experiments e join versions v
            on (v.project_id, v.experiment_id, v.number) = (e.project_id, e.id, coalesce(%s, e.version))
            where e.id = %s""",
            [asked.version, asked.experiment_id],
        )
        await require_role(db, version["project_id"], "researcher")
    document = version["document"]
    if asked.seed is not None:
        document["simulation"]["seed"] = asked.seed
    check_recording_size(document, steps := asked.steps or document["simulation"]["steps"])
    return await _store(
        caller, version, await _rebuild(document, steps, [], none := np.empty((0, 2))), holder, none
    )


async def attach(caller: TokenHolder, asked: live.Attach, holder: UUID) -> Opened:
    async with caller.transaction() as db:
        found = await db.one(
            "select project_id, engine_version from live_runs where id = %s", [asked.live_id]
        )
        await require_role(db, found["project_id"], "researcher")
        _same_engine(found["engine_version"])
        row = await db.one(
            "update live_runs set holder = %s, updated_at = now() where id = %s returning *",
            [holder, asked.live_id],
        )
        query = "select * from live_actions where (project_id, live_id) = (%s, %s)"
        parts = await db.all(query, [row["project_id"], row["id"]], binary=True)
    actions = np.full((row["step"], 2), np.nan)
    for part in parts:
        chosen = np.frombuffer(part["actions"], "<f8").reshape(-1, 2)
        actions[part["first_step"] : part["first_step"] + len(chosen)] = chosen
    journal = [Intervention.model_validate(made) for made in row["journal"]]
    return Opened(row, await _rebuild(row["document"], row["steps"], journal, actions))


async def continue_saved(caller: TokenHolder, asked: live.Continue, holder: UUID) -> Opened:
    async with caller.transaction() as db:
        source = await db.one("select * from runs where id = %s", [asked.run_id])
        await require_role(db, source["project_id"], "researcher")
        if source["state"] != "done" or asked.step > source["steps"]:
            raise Problem(
                409,
                "no-such-step",
                f"The run is {source['state']}, and has steps 0 to {source['steps']:,}.",
            )
        _same_engine(source["engine_version"])
        query = "select parquet from recordings where (project_id, run_id) = (%s, %s)"
        content = (await db.one(query, [source["project_id"], source["id"]], binary=True))[
            "parquet"
        ]
    saved = await run_in_threadpool(run_from_parquet, content)
    told, journal = saved.provenance, _journal_of(saved, asked.step)
    document = told["document"] | {
        "simulation": told["document"]["simulation"] | {"seed": told["seed"]}
    }
    planned = max(told["steps"], document["simulation"]["steps"])
    check_recording_size(
        document,
        steps := max(asked.steps or planned + planned * (asked.step == planned), asked.step),
    )

    foreign = await _take_over_controller(caller, source, saved, journal)
    table = saved.to_dataframe()
    actions = table[["turn", "speed"]].to_numpy()[1 : asked.step + 1].copy()
    actions[~_driven(told["controller"]["type"] != "baseline", journal, asked.step)] = np.nan
    if foreign and not any(_sets_model(made) for made in journal):
        hand_over = checked(Change, {"controller": {"model": None}}, "")
        journal.append(
            Intervention(step=asked.step, change=hand_over, author=str(caller.token["user_id"]))
        )
    run = await _rebuild(document, steps, journal, actions)
    (last,) = run.simulation.room(asked.step, asked.step + 1).rat
    if [last["x"], last["z"]] != table.loc[asked.step, ["x", "z"]].tolist():
        raise Problem(
            409,
            "not-reproducible",
            "This run's rows do not follow from its provenance, so it cannot go on.",
        )
    return await _store(caller, source, run, holder, actions, foreign)


def _sets_model(made: Intervention) -> bool:
    return bool(made.change.controller and "model" in made.change.controller.model_fields_set)


def _journal_of(saved: Run, before: int) -> list[Intervention]:
    """Return the interventions that row `before` shows, each with the author that its events name."""
    authors = iter(
        [event.get("author") for event in saved.events if event.get("origin") == "intervention"]
    )
    journal = []
    for step, changes in saved.provenance["changes"].items():
        for change in changes:
            made = checked(
                Intervention,
                {"step": int(step) if step.isdecimal() else step, "change": change},
                "changes",
            )
            parts = len(made.change.doors) + len(made.change.stimuli) + bool(made.change.controller)
            made.author = [None, *(next(authors, None) for _ in range(parts))][-1]
            journal.append(made)
    return sorted(
        (made for made in journal if made.step < max(before, 1)), key=lambda made: made.step
    )


async def _take_over_controller(
    caller: TokenHolder, source: Row, saved: Run, journal: list[Intervention]
) -> Row | None:
    """Hand the start to the registered model that the run began with; return any other controller."""
    controller = {
        name: value for name, value in saved.provenance["controller"].items() if name != "models"
    }
    if controller["type"] == "baseline":
        return None
    if "version" in controller:
        wanted = checked(
            Change,
            {"controller": {"model": {name: controller.get(name) for name in ("name", "version")}}},
            "",
        )
        async with caller.transaction() as db:
            found = await db.first(
                FIND_VERSION.format(more=""),
                [source["project_id"], controller["name"], controller["version"]],
            )
        if found and found["sha256"] == controller.get("sha256"):
            named = Document.model_validate(saved.provenance["document"]).controller.model
            if named != wanted.controller.model and not any(
                made.step == 0 and _sets_model(made) for made in journal
            ):
                journal.insert(0, Intervention(step=0, change=wanted))
            return None
    return controller


def _driven(at_first: bool, journal: list[Intervention], steps: int) -> Array:
    """Mark the steps whose actions did not come from the baseline."""
    driven = np.full(steps, at_first)
    for made in filter(_sets_model, journal):
        driven[made.step :] = bool(made.change.controller and made.change.controller.model)
    return driven
