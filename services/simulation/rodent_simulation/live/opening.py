"""Where a live run comes from: an experiment, a step of a saved run, or its own stored state."""

from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np
from fastapi.concurrency import run_in_threadpool

from rodent import ENGINE_VERSION
from rodent.analysis.run import Run, run_from_parquet
from rodent.engine.kernels.world_layout import Array
from rodent.schemas import Change, Document, live
from rodent.schemas.base import Steps, checked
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


async def open_run(caller: TokenHolder, asked: live.Start | live.Continue | live.Attach) -> Opened:
    match asked:
        case live.Start():
            return await _start(caller, asked)
        case live.Continue():
            return await _continue(caller, asked)
        case live.Attach():
            return await _attach(caller, asked)


def journal_as_json(journal: list[Intervention]) -> str:
    return as_json([made.model_dump(mode="json", exclude_unset=True) for made in journal])


def _same_engine(version: int) -> None:
    if version != ENGINE_VERSION:
        detail = f"Engine version {version} made this, and {ENGINE_VERSION} gives another path."
        raise Problem(409, "other-engine", f"{detail} Start a new run.")


async def _rebuild(
    document: Row, steps: int, journal: list[Intervention], actions: Array
) -> LiveRun:
    return await run_in_threadpool(
        lambda: LiveRun(check_data(document).document(), steps, journal, actions)
    )


async def _store(
    caller: TokenHolder, source: Row, run: LiveRun, actions: Array, **inherited: object
) -> Opened:
    project = source["project_id"]
    columns = {name: source[name] for name in ("project_id", "experiment_id", "version")} | {
        "document": as_json(run.simulation.document.to_dict()),
        "steps": run.steps,
        "engine_version": ENGINE_VERSION,
        "journal": journal_as_json(run.simulation.interventions),
        "step": run.step,
        "holder": uuid4(),
        **inherited,
    }
    values = ", ".join(f"%({name})s" for name in columns)
    async with caller.transaction() as db:
        await forget_abandoned(db, project)
        await check_quotas(db, caller.settings, project, "active_live_runs")
        query = f"insert into live_runs ({', '.join(columns)}) values ({values}) returning *"
        row = await db.one(query, columns)
        if not np.isnan(actions).all():
            await db.execute(
                "insert into live_actions values (%s, %s, 0, %b)",
                [project, row["id"], actions.astype("<f8").tobytes()],
            )
        await hold_models(db, project, models_in(row), live_id=row["id"])
    return Opened(row, run)


def models_in(row: Row) -> list[Row]:
    """The document's own is left out if another took its place before the first step."""
    changes = [made["change"] for made in row["journal"]]
    first = (made["change"].get("controller") or {} for made in row["journal"] if not made["step"])
    replaced = any("model" in controller for controller in first)
    return list(models_named(changes if replaced else [row["document"], *changes]))


async def _start(caller: TokenHolder, asked: live.Start) -> Opened:
    async with caller.transaction() as db:
        version = await db.one(
            """select v.*, v.number as version from experiments e
            join versions v on (v.project_id, v.experiment_id) = (e.project_id, e.id)
            where v.number = coalesce(%s, e.version) and e.id = %s""",
            [asked.version, asked.experiment_id],
        )
        await require_role(db, version["project_id"], "researcher")
    document = version["document"]
    if asked.seed is not None:
        document["simulation"]["seed"] = asked.seed
    check_recording_size(document, steps := asked.steps or document["simulation"]["steps"])
    none = np.empty((0, 2))
    return await _store(caller, version, await _rebuild(document, steps, [], none), none)


async def _attach(caller: TokenHolder, asked: live.Attach) -> Opened:
    async with caller.transaction() as db:
        found = await db.one(
            "select project_id, engine_version from live_runs where id = %s", [asked.live_id]
        )
        await require_role(db, found["project_id"], "researcher")
        _same_engine(found["engine_version"])
        row = await db.one(
            "update live_runs set holder = %s, updated_at = now() where id = %s returning *",
            [uuid4(), asked.live_id],
        )
        query = "select * from live_actions where (project_id, live_id) = (%s, %s)"
        parts = await db.all(query, [row["project_id"], row["id"]], binary=True)
    actions = np.full((row["step"], 2), np.nan)
    for part in parts:
        chosen = np.frombuffer(part["actions"], "<f8").reshape(-1, 2)
        actions[part["first_step"] : part["first_step"] + len(chosen)] = chosen
    journal = [Intervention.model_validate(made) for made in row["journal"]]
    return Opened(row, await _rebuild(row["document"], row["steps"], journal, actions))


async def _continue(caller: TokenHolder, asked: live.Continue) -> Opened:
    async with caller.transaction() as db:
        source = await db.one("select * from runs where id = %s", [asked.run_id])
        await require_role(db, source["project_id"], "researcher")
        if source["seed"] is None:
            raise Problem(
                409,
                "not-reproducible",
                "This run follows a recorded track, so no model can go on from it. "
                "Start a new live run.",
            )
        if source["state"] != "done" or asked.step > source["steps"]:
            raise Problem(
                409,
                "no-such-step",
                f"The run is {source['state']}, and has steps 0 to {source['steps']:,}.",
            )
        _same_engine(source["engine_version"])
        query = "select parquet from recordings where (project_id, run_id) = (%s, %s)"
        recording = await db.one(query, [source["project_id"], source["id"]], binary=True)
    saved = await run_in_threadpool(run_from_parquet, recording["parquet"])
    told, journal = saved.provenance, _journal_of(source, saved, asked.step)
    document = told["document"] | {
        "simulation": told["document"]["simulation"] | {"seed": told["seed"]}
    }
    planned = max(told["steps"], document["simulation"]["steps"])
    steps = asked.steps or (planned if asked.step < planned else 2 * planned)
    if steps < asked.step:
        detail = f"steps is the run's whole length, so it must be at least {asked.step:,}."
        raise Problem(422, "invalid-request", detail)
    check_recording_size(document, steps)

    foreign = await _take_over_controller(caller, source, saved, journal)
    table = saved.to_dataframe()
    actions = table[["turn", "speed"]].to_numpy()[1 : asked.step + 1].copy()
    actions[~_driven(told["controller"]["type"] != "baseline", journal, asked.step)] = np.nan
    if foreign and not any(made.change.sets_model for made in journal):
        hand_over = checked(Change, {"controller": {"model": None}}, "")
        journal.append(
            Intervention(step=asked.step, change=hand_over, author=str(caller.token["user_id"]))
        )
    run = await _rebuild(document, steps, journal, actions)
    recorded = tuple(table[axis].iloc[asked.step] for axis in "xz")
    if (run.step, run.last_recorded_place()) != (asked.step, recorded):
        raise Problem(
            409,
            "not-reproducible",
            "This run's rows do not follow from its provenance, so it cannot go on.",
        )
    if asked.replaces:
        await _end_if_stored(caller, asked.replaces)
    return await _store(
        caller,
        source,
        run,
        actions,
        continues=source["id"],
        first_controller=as_json(foreign) if foreign and asked.step else None,
        episode_lengths=as_json(_episode_lengths(told["controller"])),
    )


async def _end_if_stored(caller: TokenHolder, live_id: UUID) -> None:
    """End the caller's paused live run if continuing a stored run would bring it back whole."""
    async with caller.transaction() as db:
        found = await db.first(
            """select l.step, l.journal, r.changes from live_runs l
            join runs r on r.project_id = l.project_id
                and r.id = coalesce(l.last_saved, l.continues)
            where l.id = %s and l.created_by = me() and not l.running and l.step <= r.steps
            for update of l""",
            [live_id],
        )
        if not found:
            return
        journal = [(made["step"], made["change"]) for made in found["journal"]]
        stored = [
            (int(step), change)
            for step in sorted(found["changes"], key=int)
            for change in found["changes"][step]
        ]
        to_come = stored[len(journal) :]
        if journal == stored[: len(journal)] and all(step >= found["step"] for step, _ in to_come):
            await db.execute("delete from live_runs where id = %s", [live_id])


def _episode_lengths(controller: Row) -> dict[str, int]:
    """A model goes on with the length that it had, which may have been the saved run's own."""
    used = [controller, *checked(list[Row], controller.get("models", []), "models")]
    return {
        str(model.get("sha256")): checked(Steps, model["episode_length"], "episode_length")
        for model in used
        if model.get("episode_length")
    }


def _journal_of(source: Row, saved: Run, before: int) -> list[Intervention]:
    """Return the interventions before a step. Only a live run's word on authors is taken."""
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
            if source["origin"] != "live":
                made.author = source["created_by"] and str(source["created_by"])
            journal.append(made)
    return sorted(
        (made for made in journal if made.step < max(before, 1)), key=lambda made: made.step
    )


async def _take_over_controller(
    caller: TokenHolder, source: Row, saved: Run, journal: list[Intervention]
) -> Row | None:
    """Hand the start to the registered model that began the run; return any other controller."""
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
            chosen = any(made.step == 0 and made.change.sets_model for made in journal)
            if wanted.controller and named != wanted.controller.model and not chosen:
                journal.insert(0, Intervention(step=0, change=wanted))
            return None
    return controller


def _driven(at_first: bool, journal: list[Intervention], steps: int) -> Array:
    """Mark the steps whose actions did not come from the baseline."""
    driven = np.full(steps, at_first)
    for made in (made for made in journal if made.change.sets_model):
        driven[made.step :] = bool(made.change.controller and made.change.controller.model)
    return driven
