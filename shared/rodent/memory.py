"""A cap on memory, for a process that opens someone else's file."""

import sys
from pathlib import Path


def limit_memory(more_bytes: int) -> None:
    """Let this process take only so much more than it has, for good. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        cap = used + more_bytes
        cap = cap if ceiling == resource.RLIM_INFINITY else min(cap, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
