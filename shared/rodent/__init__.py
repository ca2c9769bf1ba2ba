"""Rodent Lab: a virtual laboratory for rodent behaviour.

    >>> import rodent
    >>> run = rodent.experiment("open_field").run(steps=600)
    >>> run.summary()["duration_s"]
    60.0

Names are imported when first used, so that `import rodent` costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

from rodent.errors import InvalidExperiment, RodentError, RodentWarning

if TYPE_CHECKING:
    from rodent.analysis.comparison import compare
    from rodent.analysis.run import Run, load_run
    from rodent.api.batch import Batch
    from rodent.api.experiment import Experiment, experiment
    from rodent.api.loading import repair, templates, validate
    from rodent.api.simulation import Simulation
    from rodent.engine import ENGINE_VERSION

_HOMES = {
    "Batch": "api.batch",
    "ENGINE_VERSION": "engine",
    "Experiment": "api.experiment",
    "Run": "analysis.run",
    "Simulation": "api.simulation",
    "compare": "analysis.comparison",
    "experiment": "api.experiment",
    "load_run": "analysis.run",
    "repair": "api.loading",
    "templates": "api.loading",
    "validate": "api.loading",
}
__all__ = [
    "ENGINE_VERSION",
    "Batch",
    "Experiment",
    "InvalidExperiment",
    "RodentError",
    "RodentWarning",
    "Run",
    "Simulation",
    "compare",
    "experiment",
    "load_run",
    "repair",
    "templates",
    "validate",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rodent' has no attribute '{name}'")
    globals()[name] = getattr(importlib.import_module(f"rodent.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
