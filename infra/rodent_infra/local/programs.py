"""PostgreSQL, Redis and Mailpit, installed from conda-forge into a cache."""

import asyncio
import hashlib
import os
import sys
from pathlib import Path

import platformdirs
import portalocker

from rodent.errors import RodentError

# PostgreSQL's data opens only in the major version that made it.
SPECS = ("postgresql=18", "redis-server=8", "mailpit=1")


def is_root() -> bool:
    return os.geteuid() == 0


def programs_folder() -> Path:
    """Return the folder of their executables, having installed them if need be."""
    # Root's PostgreSQL runs as another user, who cannot enter root's home.
    cache = (
        Path("/var/cache/rodent-lab") if is_root() else platformdirs.user_cache_path("rodent-lab")
    )
    prefix = cache / f"servers-{hashlib.sha256(repr(SPECS).encode()).hexdigest()[:8]}"
    if not (prefix / "installed").exists():
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with (cache / "servers.lock").open("w") as lock:
                portalocker.lock(lock, portalocker.LOCK_EX)
                if not (prefix / "installed").exists():
                    print("Installing PostgreSQL, Redis and Mailpit, once.", file=sys.stderr)
                    asyncio.run(_install(prefix))
                    (prefix / "installed").touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(prefix: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"], SPECS, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no other base
        raise RodentError(f"Cannot install the servers from conda-forge: {error}") from None
