"""Registers the presets with Gymnasium, if and when a program imports it."""

from typing import Any

from rodent_presets import preset_paths

_ACRONYMS = {"mcsf": "MCSF"}


def environment_ids() -> dict[str, str]:
    """Return each preset's id, such as `rodent/OpenField-v0`."""
    names = {name: _ACRONYMS.get(name) or name.title().replace("_", "") for name in preset_paths()}
    return {preset: f"rodent/{name}-v0" for preset, name in names.items()}


def register_presets(gymnasium: Any) -> None:
    for preset, name in environment_ids().items():
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                entry_point="rodent.api.gym_entry:make",
                vector_entry_point="rodent.api.gym_entry:make_vec",
                kwargs={"source": preset},
            )
