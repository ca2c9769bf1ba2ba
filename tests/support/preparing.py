"""Fills the caches that many tests need: the compiled engine, the servers and the built portal."""

import os
import subprocess
import sys

_ENGINE = """
import rodent
exp = rodent.experiment("{}")
exp.run(1)
exp.run(1, model=lambda observation: 0)
"""
_DEPLOYMENT = """
import pathlib, tempfile
from rodent_infra.local import portal, programs
programs.programs_folder()
with tempfile.TemporaryDirectory() as folder:
    portal.build_portal(pathlib.Path(folder, "portal"))
"""


def untraced():
    """The environment without coverage, which slows imports, and numba's compiler severalfold."""
    return {name: value for name, value in os.environ.items() if not name.startswith("COVERAGE_")}


def prepare():
    without_and_with_triggers = map(_ENGINE.format, ("complex_habitat", "home_cage_open_field"))
    scripts = [*without_and_with_triggers, _DEPLOYMENT]
    started = [subprocess.Popen([sys.executable, "-c", one], env=untraced()) for one in scripts]
    assert [process.wait() for process in started] == [0] * len(started)
