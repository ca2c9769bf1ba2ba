"""PostgreSQL, Redis, Mailpit and Node.js, installed from conda-forge into a cache."""

import asyncio
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
import portalocker

from rodent.errors import RodentError

# PostgreSQL's data opens only in the major version that made it.
SERVERS = ("postgresql=18", "redis-server=8", "mailpit=1")
NODE = ("nodejs=24",)


def is_root() -> bool:
    return os.geteuid() == 0


def cache_folder() -> Path:
    # Root's PostgreSQL runs as another user, who cannot enter root's home.
    return (
        Path("/var/cache/rodent-lab") if is_root() else platformdirs.user_cache_path("rodent-lab")
    )


@contextmanager
def writing_to_cache(subject: str) -> Iterator[None]:
    """Wait for any other process that is at the same work, and make files that all can read."""
    umask = os.umask(0o022)
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with (cache_folder() / f"{subject}.lock").open("w") as lock:
            portalocker.lock(lock, portalocker.LOCK_EX)
            yield
    finally:
        os.umask(umask)


def programs_folder(specs: tuple[str, ...] = SERVERS) -> Path:
    """Return the folder of their executables, having installed them if need be."""
    prefix = cache_folder() / f"programs-{hashlib.sha256(repr(specs).encode()).hexdigest()[:8]}"
    if not (prefix / "installed").exists():
        with writing_to_cache("programs"):
            if not (prefix / "installed").exists():
                print(f"Installing {', '.join(specs)}, once.", file=sys.stderr)
                asyncio.run(_install(specs, prefix))
                (prefix / "installed").touch()
    return prefix / "bin"


async def _install(specs: tuple[str, ...], prefix: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no other base
        raise RodentError(f"Cannot install {', '.join(specs)} from conda-forge: {error}") from None
