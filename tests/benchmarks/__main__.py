"""`make bench`: times the product beside its peers, and prints Markdown tables."""

import importlib
import os
import platform
import sys
import warnings

import rodent

SUITES = (
    "engine",
    "training",
    "validation",
    "tracks",
    "studies",
    "fitting",
    "hosted",
    "live",
    "portal",
)


def main():
    warnings.simplefilter("ignore", rodent.RodentWarning)  # crowded arenas have sealed corners
    chosen = sys.argv[1:] or SUITES
    if unknown := set(chosen) - set(SUITES):
        sys.exit(f"There is no suite {min(unknown)}. Choose from: {', '.join(SUITES)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in chosen:
        print(f"\n## {name}\n\n| Workload | Measured | Target |\n|---|---|---|")
        for row in importlib.import_module(f"tests.benchmarks.{name}").measure():
            print(f"| {' | '.join(row)} |", flush=True)


main()
