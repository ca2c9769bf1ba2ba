"""Batches as the database holds them, and as they are shown."""

from rodent.schemas.messages import JsonObject
from rodent_gateway.queued import Queued, Work


class Batch(Work):
    steps: int
    changes: JsonObject
    start: str
    variants: dict[str, JsonObject]
    runs_total: int
    runs_done: int


BATCHES = Queued(
    "batch",
    Batch,
    """(select coalesce(json_object_agg(name, overrides order by position), '{}') from variants
    where (project_id, batch_id) = (t.project_id, t.id)) as variants""",
)
