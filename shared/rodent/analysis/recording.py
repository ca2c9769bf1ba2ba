"""Turns a simulation into a run: its rows as named columns, its summary and its provenance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rodent import __version__
from rodent.analysis.events import list_events
from rodent.analysis.run import Run
from rodent.analysis.summary import summary_arrays, summary_of_first
from rodent.analysis.tables import Columns, Labels
from rodent.engine import ENGINE_VERSION, Simulation
from rodent.engine.kernels.state_layout import Rows
from rodent.engine.tables.floor import region_ids
from rodent.engine.totals import seconds
from rodent.geometry.islands import island_at
from rodent.schemas import Document
from rodent.schemas.document import document_sha256
from rodent.schemas.records import Intervention, Summary

_RAT = ("x", "z", "elevation", "heading", "region", "moved", "turn", "speed")
_SOURCE = (
    *("active", "exposure", "distance", "direction", "falloff", "direct", "reflected"),
    *("walls_crossed", "line_of_sight", "contribution"),
)
_RESPONSE = ("response_direction", "response_magnitude", "speed_multiplier", "dominant_source")


def summarise(simulation: Simulation) -> Summary:
    """Return the summary of a one-rat simulation so far."""
    summary = summary_of_first(summary_arrays(simulation.document, simulation.totals()))
    if simulation.steps_done and not simulation.state.rats["beats"][0, 0]:
        summary.pop("assumptions", None)  # they are about the baseline, which never moved this rat
    return summary


def changes_as_written(interventions: Sequence[Intervention]) -> dict[str, list[dict[str, Any]]]:
    """Return interventions as JSON, in the form that `changes=` takes."""
    changes: dict[str, list[dict[str, Any]]] = {}
    for made in interventions:
        written_change = made.change.model_dump(mode="json", exclude_unset=True)
        changes.setdefault(str(made.step), []).append(written_change)
    return changes


def provenance_of(
    document: Document,
    steps: int,
    interventions: Sequence[Intervention],
    controller: dict[str, Any] | None,
) -> dict[str, Any]:
    """Return a run's provenance, but for its seed. With no controller, the baseline ran."""
    written, baseline = document.to_dict(), document.controller
    return {
        "simulated": True,
        "engine_version": ENGINE_VERSION,
        "library_version": __version__,
        "steps": steps,
        "controller": controller
        or {
            "type": "baseline",
            "profile": baseline.profile,
            "parameters": baseline.resolved_parameters(),
        },
        "changes": changes_as_written(interventions),
        "document_sha256": document_sha256(written),
        "document": written,
    }


def run_of(simulation: Simulation, controller: dict[str, Any] | None = None) -> Run:
    """Return a one-rat simulation so far. `controller` describes one other than the baseline."""
    provenance = provenance_of(
        simulation.document, simulation.steps_done, simulation.interventions, controller
    )
    provenance["seed"] = int(simulation.state.rats["seed"][0, 0])
    columns = columns_of(simulation, simulation.rows) if simulation.rows else None
    summary = summarise(simulation)
    if columns and "assumptions" not in summary:
        columns.pop("assumed_effect", None)
    return Run(provenance, summary, list_events(simulation), columns)


def _put_in_arenas(simulation: Simulation, columns: Any) -> None:
    """Use each arena's own coordinates. A source elsewhere has no distance or direction."""
    plan = simulation.world.plan
    numbers = island_at(plan.islands, columns["x"], columns["z"])
    origins = np.array([(island.x, island.z) for island in plan.islands])[numbers]
    columns["x"], columns["z"] = columns["x"] - origins[:, 0], columns["z"] - origins[:, 1]
    columns["arena"] = Labels(numbers, [island.id for island in plan.islands])
    for source in simulation.document.stimuli:
        here = numbers == plan.island_number(source.arena)
        for name, elsewhere in {"distance": np.nan, "direction": np.nan, "falloff": 0.0}.items():
            columns[f"{source.id}.{name}"] = np.where(
                here, columns[f"{source.id}.{name}"], elsewhere
            )


def columns_of(simulation: Simulation, rows: Rows) -> Columns:
    document, steps = simulation.document, np.arange(len(rows.rat))
    sources = [source.id for source in document.stimuli]
    columns: Columns = {"step": steps, "time": seconds(steps, document.simulation.dt)}
    columns |= {name: rows.rat[name] for name in _RAT}
    for number, source in enumerate(sources):
        columns |= {f"{source}.{name}": rows.sources[name][:, number] for name in _SOURCE}
    columns |= {name: rows.rat[name] for name in _RESPONSE}
    columns["region"] = Labels(rows.rat["region"], region_ids(simulation.world.plan))
    columns["dominant_source"] = Labels(rows.rat["dominant_source"], sources)
    if document.treatment.assumed_effect:
        columns["assumed_effect"] = rows.rat["assumed_effect"]
    if document.arenas:
        _put_in_arenas(simulation, columns)
    columns["simulated"] = np.broadcast_to(True, len(steps))
    return columns
