"""A study for users to start from."""

from typing import Any

from rodent.api.experiment import experiment


def starter_study(preset: str) -> dict[str, Any]:
    """Return a placebo and two doses in a preset, with effects that are only examples."""
    chosen = experiment(preset)

    def dose(name: str, run_speed: float, pause_s: float) -> dict[str, Any]:
        effect = {"factors": {"run_speed": run_speed, "pause_s": pause_s}, "onset_s": 60}
        overrides = {"treatment.condition": "medicine", "treatment.effect": effect}
        return {"name": name, "overrides": overrides}

    return {
        "name": f"Two doses: {chosen.name}",
        "notes": "The effects are made-up examples. Replace them with what you expect.",
        "experiment": preset,
        "groups": [
            {"name": "placebo", "overrides": {"treatment.condition": "placebo"}},
            dose("low dose", 0.9, 1.15),
            dose("high dose", 0.75, 1.4),
        ],
        "animals": 12,
        "readouts": list(chosen.readouts)[:4],
        "seed": 1,
        "power": {"alpha": 0.05, "correction": "groups", "target": 0.8},
    }
