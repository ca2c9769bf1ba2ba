"""What submitting a batch and submitting a run have in common."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import Header
from pydantic import Field

from rodent.errors import RodentError
from rodent.schemas.messages import AcceptedPlan, GivenObject, JsonObject, Plan
from rodent.schemas.models import ModelReference
from rodent.schemas.readouts import count_bins
from rodent_gateway.context import Caller
from rodent_gateway.experiments.store import find_version
from rodent_service.callers import require_role
from rodent_service.database import Row, Transaction
from rodent_service.forms import Body, VersionNumber
from rodent_service.models import models_named
from rodent_service.problems import Problem
from rodent_service.quotas import take_turn, too_much

MOST_STEPS = 10_000_000
MOST_READOUT_VALUES = 5_000

IdempotencyKey = Annotated[
    str | None,
    Header(
        pattern=r"^[\x21-\x7e]{1,200}$",
        description="Sent again with the same request, it returns what the first made.",
    ),
]
Seed = Annotated[int, Field(strict=True, ge=0, le=2**63 - 1)]


class Submission(Body):
    version: VersionNumber | None = None
    """The newest by default."""
    steps: Annotated[int, Field(strict=True, ge=1, le=MOST_STEPS)] | None = None
    """The document's by default."""
    changes: GivenObject = {}
    """Interventions by step, as in {"1200": {"doors": {"gate": true}}}."""
    start: Literal["experiment", "random"] = "experiment"
    model: ModelReference | None = None
    """A registered version, in place of the document's controller."""


async def version_to_run(
    caller: Caller, experiment: UUID, number: int | None, key: str | None
) -> Row:
    """A repeat goes with the version that the first got, whatever has been saved since."""
    query = """select version from submissions s join (
            select id, experiment_id, version from batches
            union all select id, experiment_id, version from runs) work on id = made
        where (s.created_by, key, experiment_id) = (me(), %s, %s)"""
    async with caller.transaction() as db:
        if key and not number and (earlier := await db.first(query, [key, experiment])):
            number = earlier["version"]
        version = await find_version(db, experiment, number)
        await require_role(db, version["project_id"], "researcher")
    return version


async def plan_work(
    caller: Caller,
    experiment: UUID,
    asked: Submission,
    variants: dict[str, JsonObject],
    key: str | None = None,
) -> tuple[Row, int, AcceptedPlan]:
    """Return the version to run, the number of steps, and the checked changes and variants."""
    version = await version_to_run(caller, experiment, asked.version, key)
    steps = asked.steps or version["document"]["simulation"]["steps"]
    check_length(steps)
    changes = asked.changes
    if asked.model:  # it is a change before the first step, and takes that scope
        first = changes.get("0", [])
        chosen = {"controller": {"model": asked.model.model_dump()}}
        changes = changes | {"0": [*(first if isinstance(first, list) else [first]), chosen]}
    if not variants:
        count_readout_values([version["document"]], steps)
    if not (changes or variants):
        return version, steps, AcceptedPlan(changes={}, variants={}, warnings=[])
    plan = Plan(document=version["document"], steps=steps, changes=changes, variants=variants)
    return version, steps, await caller.gateway.validation.ask("/plans", plan, AcceptedPlan)


def check_length(steps: int) -> None:
    if steps > MOST_STEPS:
        raise too_much(f"A queued run has at most {MOST_STEPS:,} steps. Ask for fewer.")


def count_readout_values(documents: Iterable[JsonObject], steps: int) -> int:
    """Return how many columns the read-outs and time bins of all these make, or refuse them."""
    bins_by_column: dict[tuple[str, float | None], int] = {}
    for document in documents:
        bin_s, dt = document["simulation"].get("bin_s"), document["simulation"]["dt"]
        try:
            bins = count_bins(steps * dt, bin_s)
        except RodentError as refusal:
            raise too_much(str(refusal)) from None
        for readout in document.get("readouts", ()):
            key = readout["id"], bin_s
            bins_by_column[key] = max(bins, bins_by_column.get(key, 0))
    count = len({name for name, _ in bins_by_column}) + sum(bins_by_column.values())
    if count > MOST_READOUT_VALUES:
        raise too_much(
            f"The read-outs and their time bins make {count:,} values a run, and the limit for "
            f"queued work is {MOST_READOUT_VALUES:,}. Use longer bins, or fewer read-outs."
        )
    return count


def models_of(version: Row, plan: AcceptedPlan) -> list[Row]:
    """Return the registered versions that some work is run by."""
    chosen = list(models_named(plan.changes.get("0", [])))
    return chosen or list(models_named(plan.variants.values() or [version["document"]]))


class Once:
    """Makes a submission with an Idempotency-Key happen once, even if repeats arrive together."""

    def __init__(self, db: Transaction, project: UUID, key: str | None, *request: Any) -> None:
        self._db, self._project, self._key = db, project, key
        self._digest = hashlib.sha256(ascii(request).encode()).digest()

    async def earlier(self) -> UUID | None:
        """Return the id of what this key has already made, if anything."""
        await take_turn(self._db, self._project)
        query = "select * from submissions where (created_by, project_id, key) = (me(), %s, %s)"
        found = await self._db.first(query, [self._project, self._key])
        if found is None:
            return None
        if found["request_sha256"] != self._digest:
            raise Problem(
                422, "idempotency-key-reused", "This key went with another request. Use a new one."
            )
        made: UUID = found["made"]
        return made

    async def note(self, made: UUID) -> None:
        if self._key is not None:
            query = """insert into submissions (project_id, key, request_sha256, made)
                values (%s, %s, %s, %s)"""
            await self._db.execute(query, [self._project, self._key, self._digest, made])
