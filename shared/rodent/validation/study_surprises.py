"""Groups that are sound, but do not differ from the control as they seem to."""

from collections.abc import Iterator

from rodent.schemas import Document
from rodent.schemas.controller import PROFILES

CODE = "group-surprise"


def surprises(group: Document, base: Document) -> Iterator[str]:
    """These are likeliest in a fitted experiment, whose parameters the user never chose."""
    own, shared = (d.controller.parameters.model_dump(exclude_none=True) for d in (group, base))
    if own and (dropped := [name for name in shared if name not in own]):
        yield (
            f"The overrides put {', '.join(dropped)} back to the profile's. To change one "
            "parameter and keep the rest, name it, as in controller.parameters.run_speed."
        )
    new, old = (PROFILES[document.controller.profile] for document in (group, base))
    if held := [
        name for name in shared if new[name] != old[name] and own.get(name) == shared[name]
    ]:
        yield (
            f"The profile does not change {', '.join(held)}, which the experiment sets. Override "
            "those that should differ, as in controller.parameters.run_speed."
        )
    effect, values = group.treatment.assumed_effect, group.controller.resolved_parameters()
    for name, factor in effect.factors.items() if effect else ():
        if values[name] <= 0 and factor != 1:
            change = values[name] * (factor - 1)
            result = "raises it" if change > 0 else "lowers it" if change else "does nothing"
            yield (
                f"{name} is {values[name]:g}, so the effect's factor of {factor:g} {result}. "
                f"Check that this is meant, or override controller.parameters.{name} instead."
            )
