"""Rodent Lab: a virtual laboratory for rodent behaviour.

    >>> import rodent
    >>> run = rodent.experiment("open_field").run(steps=600)
    >>> run.summary()["duration_s"]
    60.0

Names are imported when first used, so that `import rodent` costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

import wrapt

from rodent.errors import InvalidExperiment, RodentError, RodentWarning, needs
from rodent.registration import register_presets

if TYPE_CHECKING:
    from rodent.analysis.comparison import compare
    from rodent.analysis.run import Run, load_run
    from rodent.api.batch import Batch
    from rodent.api.experiment import Experiment, experiment
    from rodent.api.loading import repair, templates
    from rodent.api.simulation import Simulation
    from rodent.api.validating import validate
    from rodent.client.account import Client, login
    from rodent.client.connection import ServiceError
    from rodent.engine import ENGINE_VERSION
    from rodent.studies.result import StudyResult
    from rodent.studies.study import Study, study
    from rodent.tracks.reading import read_track
    from rodent.tracks.track import Track
    from rodent.training.export import export_onnx as export_onnx
    from rodent.training.interface import OBSERVATION_NAMES
    from rodent.training.log import open_log
    from rodent.training.sb3 import StableBaselinesEnv as StableBaselinesEnv

_HOMES = {
    "Batch": "api.batch",
    "Client": "client.account",
    "ENGINE_VERSION": "engine",
    "Experiment": "api.experiment",
    "OBSERVATION_NAMES": "training.interface",
    "Run": "analysis.run",
    "ServiceError": "client.connection",
    "Simulation": "api.simulation",
    "StableBaselinesEnv": "training.sb3",
    "Study": "studies.study",
    "StudyResult": "studies.result",
    "Track": "tracks.track",
    "compare": "analysis.comparison",
    "experiment": "api.experiment",
    "export_onnx": "training.export",
    "load_run": "analysis.run",
    "login": "client.account",
    "open_log": "training.log",
    "read_track": "tracks.reading",
    "repair": "api.loading",
    "study": "studies.study",
    "templates": "api.loading",
    "validate": "api.validating",
}
# Names that need an optional package stay out, so that `import *` works without it.
__all__ = [
    "ENGINE_VERSION",
    "OBSERVATION_NAMES",
    "Batch",
    "Client",
    "Experiment",
    "InvalidExperiment",
    "RodentError",
    "RodentWarning",
    "Run",
    "ServiceError",
    "Simulation",
    "Study",
    "StudyResult",
    "Track",
    "compare",
    "experiment",
    "load_run",
    "login",
    "open_log",
    "read_track",
    "repair",
    "study",
    "templates",
    "validate",
]
__version__ = "0.1.0"

wrapt.register_post_import_hook(register_presets, "gymnasium")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rodent' has no attribute '{name}'")
    with needs("rodent-lab[train]"):
        globals()[name] = getattr(importlib.import_module(f"rodent.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*__all__, *_HOMES})
