"""Installs the package as a user would, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

import rodent
from tests.support.deployment import Deployment

ROOT = Path(__file__).parents[2]
SHIPPED = ("shared", "presets", "services", "infra", "pyproject.toml", "README.md", "LICENSE")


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


def install(requirement, folder):
    """Return the `bin` of a new environment. `requirement` makes one from a copy of the sources."""
    source, venv = folder / "source", folder / "venv"
    source.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("node_modules")
            )
        else:
            shutil.copy(ROOT / name, source / name)
    pins = ["--constraint", ROOT / "infra" / "requirements-dev.txt"]
    call(find_uv_bin(), "venv", "--python", sys.executable, venv)
    call(find_uv_bin(), "pip", "install", "--python", venv, *pins, requirement(source))
    shutil.rmtree(source)
    return venv / "bin"


def test_the_library_alone_installs_from_git_and_runs_a_preset(tmp_path):
    programs = install(git_url_of, tmp_path)
    (home := tmp_path / "home").mkdir()
    run = [programs / "rodent", "run", "mcsf", "--json"]
    place = {"cwd": home, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    first = call(*run, "--plot", "run.png", **place)
    assert "Compiling the engine" in first.stderr
    assert (home / "run.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(first.stdout) == rodent.experiment("mcsf").run().summary()
    assert call(*run, **place).stderr == ""

    up = [programs / "rodent-server", "up", "--data", "data"]
    refused = subprocess.run(up, capture_output=True, text=True, timeout=60, **place)
    assert refused.returncode == 1
    assert "rodent-lab[server]" in refused.stderr


def test_a_wheel_starts_a_whole_deployment(tmp_path, monkeypatch):
    programs = install(lambda source: f"{wheel_of(source)}[server]", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    with Deployment(tmp_path, python=programs / "python") as lab:
        assert "An example batch" in lab.printed
        assert all(lab.http().get(lab.url + page).is_success for page in ("/account", "/docs"))
        project = lab.login().create_project("Installed", template="mcsf")
        run = project.experiments()[0].submit_run().wait(60)
    assert run.summary() == rodent.experiment("mcsf").run().summary()
