"""Queued studies and fits, and what they are made from."""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from rodent.api.experiment import Experiment
from rodent.api.loading import read_content
from rodent.client.connection import Json, as_id
from rodent.client.jobs import HostedRun, Job
from rodent.errors import RodentError, RodentWarning, shorten
from rodent.files import PathLike, as_path
from rodent.schemas import Document
from rodent.tracks.track import Track
from rodent.validation.studies import read_design

if TYPE_CHECKING:
    from rodent.studies.result import StudyResult

Animal = Track | HostedRun | str
"""A track, a run, or a stored run's id."""


class StudyJob(Job):
    _kind = "studies"

    def wait(self, timeout: float | None = None) -> StudyResult:
        """Return the result once it is done. A terminal or a notebook shows its progress."""
        from rodent.studies.result import StudyResult

        self._watch(timeout, "Animals", lambda now: now["animals_done"] / now["animals_total"])
        return StudyResult.from_dict(self._connection.call("GET", f"{self._path}/result"))


class FitJob(Job):
    _kind = "fits"

    def wait(self, timeout: float | None = None) -> Experiment:
        """Return the fitted experiment once it is done. Nothing in the project is changed."""
        self._watch(timeout, "Fitting", lambda now: now["progress"])
        result = self._connection.call("GET", f"{self._path}/result")
        for warning in result["warnings"]:
            warnings.warn(warning, RodentWarning, stacklevel=2)
        return Experiment(Document.model_validate(result["document"]))


def design_as_sent(source: PathLike | Mapping[str, object]) -> Json:
    """Return a study without its experiment, whose place the hosted one takes."""
    given: object
    if isinstance(source, Mapping):
        given = {name: value for name, value in source.items() if name != "experiment"}
    else:
        given = read_content(as_path(source))
    return read_design(given).model_dump(mode="json")


def as_runs(
    given: Animal | Iterable[Animal], analyse: Callable[[Track], HostedRun]
) -> list[HostedRun | str]:
    """Return runs, saved or not, and ids. A track becomes a run without its smoothing."""
    runs: list[HostedRun | str] = []
    for one in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(one, Track):
            runs.append(analyse(_unfiltered(one)))
        elif found := one if isinstance(one, HostedRun) else as_id(one):
            runs.append(found)
        else:
            raise RodentError(
                "A fit takes tracks from rodent.read_track(file), a project's runs or their ids, "
                f"not {shorten(one)}."
            )
    return runs


def _unfiltered(track: Track) -> Track:
    options = track.record.options.model_copy(update={"smooth_s": 0.0, "rate_hz": None})
    return dataclasses.replace(track, record=track.record.model_copy(update={"options": options}))
