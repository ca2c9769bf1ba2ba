"""A run's summary and events, which in an upload are as its author sent them."""

from pydantic import TypeAdapter

from rodent.analysis.summary import flatten_summary
from rodent.errors import RodentError
from rodent.schemas.records import Event, RunEvent, Summary

Measures = dict[str, float | None]
_EVENTS, _MEASURES = TypeAdapter(list[RunEvent]), TypeAdapter(Measures)


def read_results(summary: Summary, events: list[Event]) -> tuple[Measures, list[RunEvent]]:
    """Return the summary under the names of a batch's columns, and the events, or refuse them."""
    try:
        measures = _MEASURES.validate_python(flatten_summary(summary), strict=True)
        return measures, _EVENTS.validate_python(events)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise RodentError(
            "The run's summary or events are not as run.export writes them. "
            "Export and upload it again."
        ) from None
