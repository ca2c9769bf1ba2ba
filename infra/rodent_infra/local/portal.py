"""Builds the portal from its sources, when they have changed."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import rodent_portal
from rodent.errors import RodentError
from rodent_infra.local.programs import NODE, cache_folder, programs_folder, writing_to_cache

SOURCES = Path(rodent_portal.__file__).parent
_PINS = ("package.json", "package-lock.json")
_CONFIGURATION = ("index.html", "vite.config.ts", "tsconfig.json")


def build_portal(into: Path) -> None:
    """Replace a folder with the built portal. The sources' own folder may be read-only."""
    workshop = cache_folder() / f"portal-{_digest(SOURCES / name for name in _PINS)}"
    sources = [*(SOURCES / name for name in _CONFIGURATION), *(SOURCES / "src").rglob("*.*")]
    wanted = _digest(path for path in sources if path.parent.name != "generated")
    with writing_to_cache("portal"):
        if not (workshop / "installed").exists():
            workshop.mkdir(exist_ok=True)
            for name in _PINS:
                shutil.copyfile(SOURCES / name, workshop / name)
            _npm(workshop, "ci", "--omit=dev", "--ignore-scripts")
            (workshop / "installed").touch()
        if not (workshop / "dist" / f"{wanted}.done").exists():
            print("Building the portal.", file=sys.stderr)
            shutil.rmtree(workshop / "src", ignore_errors=True)
            for path in sources:
                (copy := workshop / path.relative_to(SOURCES)).parent.mkdir(0o755, True, True)
                shutil.copyfile(path, copy)
            _npm(workshop, "run", "build")
            (workshop / "dist" / f"{wanted}.done").touch()
        shutil.rmtree(into, ignore_errors=True)
        shutil.copytree(workshop / "dist", into)


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(bytes(path.relative_to(SOURCES)) + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def npm_environment() -> dict[str, str]:
    return os.environ | {"PATH": f"{programs_folder(NODE)}{os.pathsep}{os.environ['PATH']}"}


def _npm(folder: Path, *arguments: str) -> None:
    done = subprocess.run(
        ["npm", *arguments], cwd=folder, env=npm_environment(), capture_output=True, text=True
    )
    if done.returncode:
        raise RodentError(f"The portal could not be built:\n{done.stdout}{done.stderr}")
