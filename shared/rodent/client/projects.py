"""A project: its members, experiments and results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rodent.api.experiment import Experiment, experiment
from rodent.api.loading import DocumentSource
from rodent.client.connection import Connection, Json, as_id, require_id
from rodent.client.experiments import HostedExperiment
from rodent.client.jobs import BatchJob, HostedRun, RunJob
from rodent.client.live import LiveRun
from rodent.client.models import Model, ModelVersion, find_model, upload_parts
from rodent.client.studies import FitJob, StudyJob
from rodent.errors import RodentError, UnknownName

if TYPE_CHECKING:
    from rodent.training.log import EpisodeLog


class Project:
    """`role` and `scopes` are the user's own."""

    def __init__(self, connection: Connection, found: Json) -> None:
        self._connection, self._path = connection, f"/projects/{found['id']}"
        self.id, self.name, self.role, self.scopes = (
            found[key] for key in ("id", "name", "role", "scopes")
        )

    def __repr__(self) -> str:
        return f"<Project: {self.name}, as {self.role}>"

    def rename(self, name: str) -> None:
        self.name = self._connection.call("PATCH", self._path, json={"name": name})["name"]

    def delete(self, confirm: str) -> None:
        """Delete it and all that it holds. `confirm` is its name."""
        self._connection.call("DELETE", self._path, params={"confirm": confirm})

    def audit(self) -> list[Json]:
        return list(self._connection.items(f"{self._path}/audit"))

    def quotas(self) -> Json:
        return dict(self._connection.call("GET", f"{self._path}/quotas"))

    def members(self) -> list[Json]:
        return list(self._connection.items(f"{self._path}/members"))

    def add_member(
        self, email: str, role: str = "researcher", scopes: Iterable[str] | None = None
    ) -> Json:
        """A researcher holds every scope unless some are listed."""
        member = {"email": email, "role": role, "scopes": _listed(scopes)}
        return dict(self._connection.call("POST", f"{self._path}/members", json=member))

    def change_member(
        self, email: str, role: str | None = None, scopes: Iterable[str] | None = None
    ) -> Json:
        return dict(
            self._connection.call(
                "PATCH", self._member(email), json={"role": role, "scopes": _listed(scopes)}
            )
        )

    def remove_member(self, email: str) -> None:
        self._connection.call("DELETE", self._member(email))

    def create_experiment(
        self,
        name: str,
        *,
        template: str | None = None,
        document: DocumentSource | Experiment | None = None,
    ) -> HostedExperiment:
        """Add one from a template, or from a document: an experiment, a dict or a file."""
        if document is not None:
            document = (
                document if isinstance(document, Experiment) else experiment(document)
            ).to_dict()
        asked = {"name": name, "template": template, "document": document}
        return HostedExperiment(
            self._connection, self._connection.call("POST", f"{self._path}/experiments", json=asked)
        )

    def experiments(self) -> list[HostedExperiment]:
        return [
            self.experiment(found["id"])
            for found in self._connection.items(f"{self._path}/experiments")
        ]

    def experiment(self, name: str) -> HostedExperiment:
        """Open an experiment's newest version, by its id or its name."""
        if (chosen := as_id(name)) is None:
            ids = {
                found["name"]: found["id"]
                for found in self._connection.items(f"{self._path}/experiments")
            }
            if name not in ids:
                raise UnknownName("experiment", name, ids)
            chosen = ids[name]
        return HostedExperiment(self._connection, self._own("experiments", chosen))

    def save_model(
        self,
        name: str,
        model: Any,
        *,
        training: EpisodeLog | None = None,
        notes: str = "",
        framework: str = "",
        weights: Mapping[str, Any] | bool = True,
        episode_length: int | None = None,
        dt: float | None = None,
    ) -> ModelVersion:
        """Add the next version of a model: an ONNX file, or whatever `export_onnx` takes.

        A network's own weights are kept with it unless `weights` is False, or other arrays by name.
        """
        said = {"notes": notes, "framework": framework, "episode_length": episode_length, "dt": dt}
        about, files = upload_parts(model, weights, training, **said)
        form = {"name": name, "about": about.model_dump_json()}
        return ModelVersion(
            self._connection,
            self._connection.call("POST", f"{self._path}/models", data=form, files=files),
        )

    def models(self) -> list[Model]:
        return [
            Model(self._connection, found)
            for found in self._connection.items(f"{self._path}/models")
        ]

    def model(self, name: str) -> Model:
        return find_model(self._connection, self.id, name)

    def live_runs(self) -> list[Json]:
        """The live runs that can be taken up again."""
        return list(self._connection.items(f"{self._path}/live-runs"))

    def live_run(self, live_id: str) -> LiveRun:
        """Take a live run up again, from any other connection that has it."""
        return LiveRun(self._connection, self.id, {"type": "attach", "live_id": live_id})

    def continue_live(self, run: HostedRun | str, step: int, steps: int | None = None) -> LiveRun:
        """Go on live, paused, from a step of a stored run."""
        run_id = run.save().id if isinstance(run, HostedRun) else run
        return LiveRun(
            self._connection,
            self.id,
            {"type": "continue", "run_id": run_id, "step": step, "steps": steps},
        )

    def batches(self) -> list[BatchJob]:
        return [
            BatchJob(self._connection, found)
            for found in self._connection.items(f"{self._path}/batches")
        ]

    def batch(self, batch_id: str) -> BatchJob:
        return BatchJob(self._connection, self._own("batches", batch_id))

    def studies(self) -> list[StudyJob]:
        listed = self._connection.items(f"{self._path}/studies")
        return [StudyJob(self._connection, found) for found in listed]

    def study(self, study_id: str) -> StudyJob:
        return StudyJob(self._connection, self._own("studies", study_id))

    def fits(self) -> list[FitJob]:
        listed = self._connection.items(f"{self._path}/fits")
        return [FitJob(self._connection, found) for found in listed]

    def fit(self, fit_id: str) -> FitJob:
        return FitJob(self._connection, self._own("fits", fit_id))

    def runs(self) -> list[Json]:
        return list(self._connection.items(f"{self._path}/runs"))

    def run(self, run_id: str) -> HostedRun:
        """Download a stored run, once it is done."""
        return RunJob(self._connection, self._own("runs", run_id)).wait()

    def _own(self, kind: str, name: str) -> Json:
        found: Json = self._connection.call("GET", f"/{kind}/{require_id(name)}")
        if found["project_id"] != self.id:
            raise RodentError(
                f"That is in another of your projects, {found['project_id']}. Open it there."
            )
        return found

    def _member(self, email: str) -> str:
        ids = {member["email"]: member["id"] for member in self.members()}
        if (address := email.strip().lower()) not in ids:
            raise UnknownName("member", email, ids)
        return f"{self._path}/members/{ids[address]}"


def _listed(scopes: Iterable[str] | None) -> list[str] | None:
    return None if scopes is None else [scopes] if isinstance(scopes, str) else list(scopes)
