import runpy

import numba
import pytest

import rodent
from rodent.engine.kernels.compiling import entry


def test_with_nowhere_to_cache_kernels_the_remedy_is_named(tmp_path, monkeypatch):
    # Not even root can make a folder where a file stands.
    blocked, module = tmp_path / "__pycache__", tmp_path / "kernel.py"
    blocked.touch()
    module.write_text("def kernel(): pass")
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(blocked))
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(blocked))
    with pytest.raises(rodent.RodentError, match=r"__pycache__'. Set NUMBA_CACHE_DIR"):
        entry(runpy.run_path(str(module))["kernel"])
