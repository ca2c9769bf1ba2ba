"""Installs the package as a user would, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

import rodent

ROOT = Path(__file__).parents[2]
SHIPPED = ("shared", "presets", "pyproject.toml", "README.md", "LICENSE")


def call(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def wheel_of(source):
    call(find_uv_bin(), "build", "--wheel", "--python", sys.executable, source)
    return next((source / "dist").glob("*.whl"))


def git_url_of(source):
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@lab.example"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Snapshot"]):
        call(*git, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel_of, git_url_of])
def test_an_installed_package_runs_a_preset(package, tmp_path):
    source, home, venv = tmp_path / "source", tmp_path / "home", tmp_path / "venv"
    for folder in (source, home):
        folder.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    pins = ["--constraint", ROOT / "infra" / "requirements-dev.txt"]
    call(find_uv_bin(), "venv", "--python", sys.executable, venv)
    call(find_uv_bin(), "pip", "install", "--python", venv, *pins, package(source))
    shutil.rmtree(source)

    run = [venv / "bin" / "rodent", "run", "mcsf", "--json"]
    place = {"cwd": home, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    first = call(*run, "--plot", "run.png", **place)
    assert "Compiling the engine" in first.stderr
    assert (home / "run.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(first.stdout) == rodent.experiment("mcsf").run().summary()
    assert call(*run, **place).stderr == ""
