"""Cuts a batch into jobs, and joins their results into its table."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from rodent.analysis import tables
from rodent.schemas.messages import JsonObject
from rodent_gateway.submissions import count_readout_values
from rodent_service.database import Row
from rodent_service.quotas import too_much

MOST_RUNS, MOST_VALUES, MOST_WORK = 1_000_000, 25_000_000, 50_000_000_000
_BLOCK, _LARGEST_CHUNK = 128, 4096
# In steps of a plain arena. Short jobs let projects take turns; whole blocks run fastest.
_USUAL_WORK, _LONGEST_WORK = 4_000_000, 32_000_000
_OWN_ODOUR_COST = 10  # triggers may give each rat a field to itself
MODEL_COST = 500
"""A step by a model, in its own process, costs about this many of the baseline's.

A run's `cost` is its length in the baseline's steps.
"""


def _count(document: JsonObject, parts: str) -> int:
    return sum(len(arena[parts]) for arena in (document["arena"], *document.get("arenas", ())))


def _columns_of(document: JsonObject) -> int:
    sources, triggers = len(document["stimuli"]), len(document.get("triggers", ()))
    return 15 + 5 * _count(document, "regions") + 6 * sources + 2 * triggers


def check_size(documents: Sequence[JsonObject], seeds: int, steps: int, cost: int) -> None:
    runs = seeds * len(documents)
    width = max(map(_columns_of, documents)) + count_readout_values(documents, steps)
    most = min(MOST_RUNS, MOST_VALUES // width, MOST_WORK // cost)
    if runs > most:
        raise too_much(
            f"A batch of this experiment and length holds at most {most:,} runs, "
            f"not {runs:,}. Split it."
        )


def runs_a_job(document: JsonObject, cost: int) -> int:
    work = cost * (1 + len(document["stimuli"]) // 4 + _count(document, "walls") // 200)
    odours = sum(source["type"] == "odour" for source in document["stimuli"])
    work *= 1 + _OWN_ODOUR_COST * odours * ("triggers" in document)
    blocks = max(round(_USUAL_WORK / (work * _BLOCK)), 1)
    return max(min(blocks * _BLOCK, _LARGEST_CHUNK, _LONGEST_WORK // work), 1)


def cut(document: JsonObject, seeds: Sequence[int], cost: int) -> Iterator[list[int]]:
    size = runs_a_job(document, cost)
    return (list(seeds[first : first + size]) for first in range(0, len(seeds), size))


def join(jobs: list[Row]) -> tables.Columns:
    """A variant that lacks another's region, source or read-out has nulls in those columns."""
    parts = []
    for job in jobs:
        part = pa.ipc.open_stream(job["result"]).read_all()
        if job["variant"] is not None:
            part = part.add_column(0, "variant", pa.repeat(job["variant"], len(part)))
        parts.append(part)
    return tables.from_arrow(pa.concat_tables(parts, promote_options="default"))
