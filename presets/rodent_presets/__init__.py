"""The supplied experiments, one JSON document each."""

from pathlib import Path


def preset_paths() -> dict[str, Path]:
    """Return each preset's file by name, in alphabetical order."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}
