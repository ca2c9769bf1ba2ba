"""A project's registered models."""

from __future__ import annotations

import hashlib
import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rodent.client.connection import Connection, Json
from rodent.errors import RodentError, UnknownName
from rodent.files import PathLike, as_path, file_errors, replacing
from rodent.schemas import limits
from rodent.schemas.base import checked
from rodent.schemas.models import CURVE_POINTS, About, ModelReference, TrainingSummary

if TYPE_CHECKING:
    from rodent.training.controllers import Policy
    from rodent.training.log import EpisodeLog


class Model:
    def __init__(self, connection: Connection, found: Json) -> None:
        self._connection, self.id, self.name = connection, found["id"], found["name"]
        self._path = f"/models/{self.id}"

    def __repr__(self) -> str:
        return f"<Model: {self.name}>"

    def versions(self) -> list[ModelVersion]:
        """Newest first."""
        return [
            ModelVersion(self._connection, found)
            for found in self._connection.items(f"{self._path}/versions")
        ]

    def version(self, number: int | None = None) -> ModelVersion:
        """By default the newest."""
        number = (
            self._connection.call("GET", self._path)["newest_version"] if number is None else number
        )
        wanted = checked(ModelReference, {"name": self.name, "version": number}, "")
        return ModelVersion(
            self._connection,
            self._connection.call("GET", f"{self._path}/versions/{wanted.version}"),
        )

    def delete(self) -> None:
        """Refused while a stored run or batch has used any of its versions."""
        self._connection.call("DELETE", self._path)


class ModelVersion:
    """Give it as `model=` to any run. `details` holds all that the registry keeps with it."""

    def __init__(self, connection: Connection, found: Json) -> None:
        self._connection, self.details = connection, found
        self.name, self.number, self.sha256 = found["name"], found["number"], found["sha256"]
        self._path = f"/models/{found['model_id']}/versions/{self.number}"
        self._policy: Policy | None = None

    def __repr__(self) -> str:
        return f"<ModelVersion: {self.name}, version {self.number}>"

    def download(self, path: PathLike) -> Path:
        """Write its ONNX file."""
        content = self._fetch("onnx", self.sha256)
        with replacing(path) as scratch:
            scratch.write_bytes(content)
        return Path(path)

    def weights(self) -> dict[str, Any]:
        """Return its weights as arrays by name. No code in them is ever run."""
        if self.details["weights_sha256"] is None:
            raise RodentError("This version was saved without its weights.")
        content = io.BytesIO(self._fetch("weights", self.details["weights_sha256"]))
        try:
            with zipfile.ZipFile(content) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > 10 * limits.WEIGHTS_BYTES:
                    raise ValueError("they unpack to far more than was stored")
                return {
                    name.removesuffix(".npy"): np.lib.format.read_array(
                        archive.open(name), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
        except Exception as error:  # a damaged archive fails in many ways, with no other base
            raise RodentError(
                f"These weights are not plain arrays in an .npz file: {error}"
            ) from None

    def delete(self) -> None:
        """Refused while a stored run or batch has used it."""
        self._connection.call("DELETE", self._path)

    def as_policy(self) -> Policy:
        from rodent.training.controllers import OnnxPolicy

        if self._policy is None:
            self._policy = policy = OnnxPolicy(self._fetch("onnx", self.sha256), self.name)
            policy.provenance["version"] = self.number
            policy.episode_length, policy.dt = self.details["episode_length"], self.details["dt"]
        return self._policy

    def _fetch(self, part: str, sha256: str) -> bytes:
        content = self._connection.request("GET", f"{self._path}/{part}").content
        if hashlib.sha256(content).hexdigest() != sha256:
            raise RodentError(
                "The download does not match its checksum, and was not kept. Try again."
            )
        return content


def find_model(connection: Connection, project_id: str, name: str) -> Model:
    """Return a project's model by its name or its id."""
    models = [
        Model(connection, found) for found in connection.items(f"/projects/{project_id}/models")
    ]
    for model in models:
        if name in (model.name, model.id):
            return model
    raise UnknownName("model", name, (model.name for model in models))


def reference_to(model: object, project_id: str) -> Json:
    if not isinstance(model, ModelVersion) or model.details["project_id"] != project_id:
        raise RodentError(
            "A deployment runs only this project's registered models. Call save_model first."
        )
    return {"name": model.name, "version": model.number}


def upload_parts(
    model: Any, weights: Mapping[str, Any] | bool, training: EpisodeLog | None, **about: Any
) -> tuple[About, dict[str, bytes]]:
    """Return what to say of a model, and its files."""
    from rodent.training.log import EpisodeLog

    if not isinstance(weights, Mapping | bool):
        raise RodentError("weights must be True, False, or arrays of numbers by name.")
    if not isinstance(training, EpisodeLog | None):
        raise RodentError("training must be an episode log: env.log, or rodent.open_log(folder).")
    if training is not None:
        about["training"] = _summarise(training)
        settings = training.settings
        about["episode_length"] = about["episode_length"] or settings.max_steps
        about["dt"] = about["dt"] or settings.document.simulation.dt
    described = checked(About, about | {"uploaded_from": "python"}, "")
    arrays: Mapping[str, Any] = {}
    if isinstance(model, str | os.PathLike):
        with file_errors("read", path := as_path(model)), path.open("rb") as file:
            files = {"onnx": file.read(limits.MODEL_BYTES + 1)}
    elif isinstance(model, bytes):
        files = {"onnx": model}
    else:
        from rodent.training.export import to_onnx

        files = {"onnx": to_onnx(model, episode_length=described.episode_length, dt=described.dt)}
        framework, arrays = _weights_of(model)
        described.framework = described.framework or framework
    if chosen := weights if isinstance(weights, Mapping) else arrays if weights else {}:
        try:
            np.savez(content := io.BytesIO(), allow_pickle=False, **chosen)
        except (TypeError, ValueError):
            raise RodentError("weights must be arrays of numbers, by name.") from None
        files["weights"] = content.getvalue()
    return described, files


def _weights_of(model: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(model, list | tuple):
        pairs = enumerate(model)
        return "numpy", {
            f"{n}.{kind}": part
            for n, layer in pairs
            for kind, part in zip(("weight", "bias"), layer, strict=True)
        }
    state = getattr(model, "policy", model).state_dict()
    return "stable-baselines3" if hasattr(model, "predict") else "torch", {
        name: tensor.cpu().numpy() for name, tensor in state.items()
    }


def _summarise(log: EpisodeLog) -> TrainingSummary:
    from rodent.schemas.document import document_sha256

    table = log.to_dataframe().query("outcome != 'interrupted'")
    groups = np.arange(len(table)) * CURVE_POINTS // max(len(table), 1)
    return TrainingSummary(
        episodes=len(table),
        steps=int(table["length"].sum()),
        document_sha256=document_sha256(log.settings.document.to_dict()),
        curve=table[["episode", "reward"]].groupby(groups).mean().to_numpy().tolist(),
    )
