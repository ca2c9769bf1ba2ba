"""Summaries, from the engine's totals. One run and a batch share every formula."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rodent.analysis.readouts import readout_arrays, readout_columns
from rodent.engine.kernels.world_layout import Array
from rodent.engine.totals import Totals, seconds
from rodent.schemas import UNASSIGNED, Document
from rodent.schemas.records import Summary


class Times(NamedTuple):
    """The totals that are in seconds. A track has its own, since its samples may be uneven."""

    duration: Array
    regions: Array
    first_entries: Array
    first_firings: Array


def summary_arrays(document: Document, totals: Totals, times: Times | None = None) -> Summary:
    """Return a summary whose values are arrays over the rats, with NaN for what never happened."""
    dt, steps = document.simulation.dt, totals.steps
    regions = [*(region.id for region in document.regions), UNASSIGNED]
    sources = [source.id for source in document.stimuli]
    counts = steps, totals.region_steps, totals.region_first_step, totals.first_firing_step
    times = times or Times(*(seconds(count, dt) for count in counts))
    seen, seconds_seen = totals.region_steps.sum(axis=1), times.regions.sum(axis=1).round(9)
    divisor = np.where(seen > 0, seen, np.nan)
    by_region = {
        "steps": totals.region_steps,
        "time_s": times.regions,
        "distance_cm": totals.region_distance,
        "entries": totals.region_entries,
        "first_entry_s": np.where(totals.region_entries, times.first_entries, np.nan),
    }
    by_source = {
        "first_exposure_step": np.where(
            totals.steps_exposed, totals.steps_before_exposure + 1, np.nan
        ),
        "steps_exposed": totals.steps_exposed,
        "mean_exposure": totals.exposure_sum / divisor[:, None],
        "max_exposure": totals.exposure_max,
        "exposure_auc": totals.exposure_sum * dt,
    }
    by_trigger = {
        "firings": totals.firings,
        "first_firing_s": np.where(totals.firings, times.first_firings, np.nan),
    }
    triggers = _by_id([trigger.id for trigger in document.triggers], by_trigger)
    assumptions = assumptions_of(document)
    return (
        {
            "steps": steps,
            "duration_s": times.duration,
            "distance_cm": totals.distance,
            "mean_speed_cm_s": totals.distance / np.where(seconds_seen, seconds_seen, np.nan),
            "regions": _by_id(regions, by_region),
            "stimuli": _by_id(sources, by_source),
            "response": {
                "affected_steps": totals.affected_steps,
                "mean_magnitude": totals.response_sum / divisor,
                "max_magnitude": totals.response_max,
                "cumulative_magnitude": totals.response_sum,
                "dominant_counts": dict(zip(sources, totals.steps_dominant.T, strict=True)),
            },
        }
        | ({"triggers": triggers} if triggers else {})
        | ({"assumptions": assumptions} if assumptions else {})
        | readout_arrays(document, totals.scores, times.duration)
    )


def assumptions_of(document: Document) -> dict[str, str]:
    effect = document.treatment.assumed_effect
    return {"treatment_effect": effect.in_words()} if effect else {}


def _by_id(ids: list[str], measures: dict[str, Array]) -> dict[str, dict[str, Array]]:
    return {
        name: {measure: values[:, column] for measure, values in measures.items()}
        for column, name in enumerate(ids)
    }


def summary_of_first(arrays: Summary) -> Summary:
    """Return the first rat's summary as plain numbers, with None for what never happened."""
    plain: Summary = {}
    for key, values in arrays.items():
        if isinstance(values, dict):
            plain[key] = summary_of_first(values)
        elif isinstance(values, list):  # time bins, of which a run that was ended lacks the last
            periods = map(summary_of_first, values)
            plain[key] = [period for period in periods if period["end_s"] > period["start_s"]]
        elif not isinstance(values, np.ndarray):
            plain[key] = values
        elif (value := values.item(0)) != value:
            plain[key] = None
        else:
            plain[key] = int(value) if key == "first_exposure_step" else value
    return plain


def flatten_summary(summary: Summary) -> dict[str, Any]:
    """Return a summary under the names of a table's columns, such as `nest.time_s`."""
    return dict(_columns(summary))


def _columns(summary: Summary) -> Iterator[tuple[str, Any]]:
    yield from (
        (key, value) for key, value in summary.items() if not isinstance(value, Mapping | list)
    )
    if "assumptions" in summary:
        yield "assumed_effect", np.ones_like(summary["steps"], np.int64)[()]
    yield from readout_columns(summary).items()
    response = dict(summary["response"])
    dominant = response.pop("dominant_counts")
    for name, measures in (*summary["regions"].items(), *summary["stimuli"].items()):
        yield from ((f"{name}.{measure}", value) for measure, value in measures.items())
    yield from ((f"{name}.dominant_steps", count) for name, count in dominant.items())
    yield from ((f"response.{measure}", value) for measure, value in response.items())
    for name, measures in summary.get("triggers", {}).items():
        yield from ((f"{name}.{measure}", value) for measure, value in measures.items())
