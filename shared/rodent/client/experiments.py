"""An experiment that a project keeps."""

from __future__ import annotations

import functools
import itertools
import json
import warnings
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from rodent.analysis.run import run_as_parquet
from rodent.api.experiment import Changes, Experiment
from rodent.client.connection import Connection, Json
from rodent.client.jobs import BatchJob, HostedRun, RunJob
from rodent.client.live import LiveRun
from rodent.client.models import ModelVersion, find_model, reference_to
from rodent.client.studies import Animal, FitJob, StudyJob, as_runs, design_as_sent
from rodent.engine.interventions import warn_of_late_change
from rodent.errors import MOST_LISTED, RodentError, RodentWarning
from rodent.files import PathLike, as_path, file_errors
from rodent.schemas import Document
from rodent.schemas.base import Seed, checked
from rodent.schemas.differences import differences
from rodent.schemas.tracks import track_options
from rodent.schemas.weather import Place, Suggestions
from rodent.validation.fits import check_fittable
from rodent.validation.structure.reading import Unreadable, encode

_MOST_LISTED_SEEDS = 150_000


class HostedExperiment(Experiment):
    """Edit it like any experiment. `run` and `run_batch` are local; `submit_*` use the workers."""

    __slots__ = ("_connection", "_saved")
    _connection: Connection
    _saved: Json

    def __init__(self, connection: Connection, found: Json) -> None:
        object.__setattr__(self, "_connection", connection)
        self._adopt(found)

    def __repr__(self) -> str:
        return f"<HostedExperiment: {self.document.name}, version {self.version}>"

    @property
    def id(self) -> str:
        return str(self._saved["id"])

    @property
    def version(self) -> int:
        """The number of the version that it was loaded or last saved as."""
        return int(self._saved["version"])

    def save(self, path: PathLike | None = None, *, note: str = "") -> Any:
        """Save a new version, unless someone else has meanwhile. Given a path, write a file."""
        if path is not None:
            return super().save(path)
        self._adopt(
            self._edit("PUT", "", json={"document": self._checked().to_dict(), "note": note})
        )
        _warn_of(self._saved["warnings"])
        return self

    def save_as_new(self, name: str) -> HostedExperiment:
        """Save it, with its edits, as another experiment. This one stays as it is."""
        copy = {"name": name, "version": self.version, "document": self._checked().to_dict()}
        return HostedExperiment(
            self._connection, self._connection.call("POST", f"{self._path}/copies", json=copy)
        )

    def reload(self) -> None:
        """Take the newest version, in place of any edits."""
        self._adopt(self._connection.call("GET", self._path))

    def rename(self, name: str) -> None:
        """Unsaved edits stay unsaved."""
        object.__setattr__(self, "_saved", self._edit("PATCH", "", json={"name": name}))
        self.document.name = self._saved["name"]

    def delete(self, confirm: str) -> None:
        """Delete it, with its versions, runs and batches. `confirm` is its name."""
        self._connection.call("DELETE", self._path, params={"confirm": confirm})

    def versions(self) -> list[Json]:
        return list(self._connection.items(f"{self._path}/versions"))

    def differences(self, version: int | None = None, since: int | None = None) -> list[Json]:
        """What changed in a version, from the one before it or from `since`."""
        path = f"{self._path}/versions/{int(version or self.version)}/differences"
        return list(self._connection.call("GET", path, params={"since": since}))

    def restore(self, version: int) -> None:
        """Save an old version again as the newest, in place of any edits."""
        self._adopt(self._edit("POST", f"/versions/{int(version)}/restore"))

    @functools.wraps(Experiment.run)
    def run(self, *arguments: Any, **options: Any) -> HostedRun:
        return HostedRun(
            super().run(*arguments, **self._with_model(options)),
            self._connection,
            upload=self._uploader(),
        )

    @functools.wraps(Experiment.run_batch)
    def run_batch(self, *arguments: Any, **options: Any) -> Any:
        return super().run_batch(*arguments, **self._with_model(options))

    @functools.wraps(Experiment.analyse)
    def analyse(self, *arguments: Any, **options: Any) -> HostedRun:
        run = super().analyse(*arguments, **options)
        return HostedRun(run, self._connection, upload=self._uploader())

    def import_track(
        self, path: PathLike, *, arena: str | None = None, **options: Any
    ) -> HostedRun:
        """Have the deployment measure a tracking file and store its run. See `read_track`."""
        self._require_saved()
        written = track_options(options).model_dump_json(exclude_unset=True)
        with file_errors("read", source := as_path(path)), source.open("rb") as file:
            made = self._connection.submit(
                f"{self._path}/tracks",
                params={"version": self.version, "arena": arena},
                data={"options": written},
                files={"file": (source.name, file)},
            )
        for warning in made["warnings"]:
            warnings.warn(warning, RodentWarning, stacklevel=2)
        return RunJob(self._connection, made).wait()

    def live(
        self, steps: int | None = None, *, seed: int | None = None, paused: bool = True
    ) -> LiveRun:
        """Begin a live run of the saved version, on the deployment."""
        self._require_saved()
        opening = {
            "experiment_id": self.id,
            "version": self.version,
            "steps": steps,
            "seed": seed,
            "paused": paused,
        }
        return LiveRun(self._connection, self._saved["project_id"], {"type": "start"} | opening)

    def weather_suggestions(
        self, place: Place | Mapping[str, object], time: datetime | str
    ) -> Suggestions:
        """Return edits to review, from the weather at a local time. `edit` accepts a patch."""
        when = time.isoformat() if isinstance(time, datetime) else time
        asked = {"document": self.to_dict(), "place": dict(place), "time": when}
        return Suggestions.model_validate(
            self._connection.call("POST", "/weather/suggestions", json=asked)
        )

    def submit_run(
        self,
        steps: int | None = None,
        *,
        seed: int | None = None,
        changes: Changes | None = None,
        start: str = "experiment",
        model: ModelVersion | None = None,
        idempotency_key: str | None = None,
    ) -> RunJob:
        """Queue one fully recorded run of the saved version."""
        return RunJob(
            self._connection,
            self._submit(
                "runs",
                idempotency_key,
                steps=steps,
                seed=seed,
                changes=changes or {},
                start=start,
                model=model,
            ),
        )

    def submit_batch(
        self,
        seeds: Iterable[int],
        steps: int | None = None,
        *,
        variants: Mapping[str, Mapping[str, object]] | None = None,
        changes: Changes | None = None,
        start: str = "experiment",
        model: ModelVersion | None = None,
        idempotency_key: str | None = None,
    ) -> BatchJob:
        """Queue a batch of the saved version. A variant is overrides by id, run with each seed."""
        asked = {
            "steps": steps,
            "variants": variants or {},
            "changes": changes or {},
            "start": start,
            "model": model,
        }
        found = self._submit("batches", idempotency_key, seeds=_seeds_as_sent(seeds), **asked)
        _warn_of(found["warnings"])
        return BatchJob(self._connection, found)

    def submit_study(
        self, design: PathLike | Mapping[str, object], *, idempotency_key: str | None = None
    ) -> StudyJob:
        """Queue a study, a dict or a file, of the saved version, whatever experiment it names."""
        self._require_saved()
        asked = {"version": self.version, "design": design_as_sent(design)}
        made = self._connection.submit(f"{self._path}/studies", idempotency_key, json=asked)
        _warn_of(made["warnings"])
        return StudyJob(self._connection, made)

    def submit_fit(
        self,
        tracks: Animal | Iterable[Animal],
        *,
        held_out: Animal | Iterable[Animal] | None = None,
        seed: int | None = None,
    ) -> FitJob:
        """Queue a fit of the saved version. A track is first stored, as a run of the project."""
        self._require_saved()
        check_fittable(self.document)
        asked = {"version": self.version, "seed": checked(Seed | None, seed, "seed")}
        runs = {
            "runs": as_runs(tracks, self.analyse),
            "held_out": as_runs(() if held_out is None else held_out, self.analyse),
        }
        for name, some in runs.items():
            asked[name] = [one if isinstance(one, str) else one.save().id for one in some]
        return FitJob(self._connection, self._connection.submit(f"{self._path}/fits", json=asked))

    @property
    def _path(self) -> str:
        return f"/experiments/{self.id}"

    def _adopt(self, found: Json) -> None:
        object.__setattr__(self, "_saved", found)
        self.document = Document.model_validate(found["document"])

    def _edit(self, method: str, path: str, **options: Any) -> Json:
        return dict(
            self._connection.call(
                method, self._path + path, headers={"If-Match": f'"{self.version}"'}, **options
            )
        )

    def _with_model(self, options: dict[str, Any]) -> dict[str, Any]:
        """A local run of a document that names a registered model is run by that model."""
        if options.get("model") is None and (named := self.document.controller.model):
            found = find_model(self._connection, self._saved["project_id"], named.name)
            return options | {"model": found.version(named.version)}
        return options

    def _require_saved(self) -> None:
        if edit := next(differences(self._saved["document"], self.to_dict()), None):
            raise RodentError(
                f"{edit.path} is edited but not saved, and workers run saved versions. "
                "Call save() first."
            )

    def _submit(self, kind: str, key: str | None, **asked: Any) -> Json:
        self._require_saved()
        if asked["model"] is not None:
            asked["model"] = reference_to(asked["model"], self._saved["project_id"])
        try:
            body = json.loads(encode(asked | {"version": self.version}))
        except Unreadable as fault:
            raise RodentError(fault.message) from None
        made = self._connection.submit(f"{self._path}/{kind}", key, json=body)
        if late := [step for step in map(int, body["changes"]) if step > made["steps"]]:
            warn_of_late_change(min(late), made["steps"], stacklevel=4)
        return made

    def _uploader(self) -> Any:
        """A run belongs to the version that it was made from, saved before the run or after."""
        made_from, document = self.version, self.to_dict()
        was_saved = not any(
            d.path != "simulation.seed" for d in differences(self._saved["document"], document)
        )

        def upload(run: HostedRun) -> Json:
            content = run_as_parquet(run)
            params = {"version": made_from if was_saved else self.version}
            return dict(
                self._connection.submit(
                    f"{self._path}/runs/uploads", content=content, params=params
                )
            )

        return upload


def _seeds_as_sent(seeds: Iterable[int]) -> object:
    if isinstance(seeds, range) and seeds.step == 1:
        return {"first": seeds.start, "count": max(seeds.stop - seeds.start, 0)}
    if not isinstance(seeds, Iterable) or isinstance(seeds, str | Mapping):
        raise RodentError("seeds must be several, such as range(1, 101).")
    listed = list(itertools.islice(seeds, _MOST_LISTED_SEEDS + 1))
    if len(listed) > _MOST_LISTED_SEEDS:
        raise RodentError(
            f"List at most {_MOST_LISTED_SEEDS:,} seeds, or give a range of consecutive ones."
        )
    return listed


def _warn_of(diagnostics: list[Json]) -> None:
    for found in diagnostics[:MOST_LISTED]:
        warnings.warn(f"{found['message']} [{found['code']}]", RodentWarning, stacklevel=3)
