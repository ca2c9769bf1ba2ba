"""The digests that define an engine version. Renew them with `python -m tests.engine.digests`."""

import json
from pathlib import Path

import rodent
from tests.support.documents import CLOSED_LOOP_PRESETS, PRESETS

FILE = Path(__file__).with_suffix(".json")


def preset_digest(name):
    return rodent.experiment(name).run(6000, seed=1).digest()


if __name__ == "__main__":
    versions = json.loads(FILE.read_text()) if FILE.exists() else {}
    versions[str(rodent.ENGINE_VERSION)] = {
        name: preset_digest(name) for name in PRESETS + CLOSED_LOOP_PRESETS
    }
    FILE.write_text(json.dumps(versions, indent=2) + "\n")
