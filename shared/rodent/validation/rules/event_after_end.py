"""An event that the run ends before."""

from collections.abc import Iterator

from rodent.schemas import Door, Source
from rodent.schemas.diagnostics import Path
from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code(
    "event-after-end",
    "warning",
    "schedule",
    "A door's or source's event, or a treatment that no trigger gives, is due at or after "
    "the last step.",
)


def check(subject: Subject) -> Iterator[Finding]:
    if not subject.knows("simulation"):
        return
    steps, treatment = subject.document.simulation.steps, subject.document.treatment
    ending = f"but the run ends at step {steps:,}. Make it earlier, or the run longer."
    owners: list[tuple[str, Path, Door | Source]] = [
        *(("Door", path, door) for site in subject.sites for path, door, _ in site.doors),
        *(("Source", path, source) for path, source in subject.sources()),
    ]
    for noun, path, owner in owners:
        for number, step in enumerate(event.step for event in owner.events):
            if owner.enabled and step >= steps:
                message = f"{noun} '{owner.id}' has an event at step {step:,}, {ending}"
                yield Finding((*path, "events", number, "step"), message, (owner.id,))
    is_scheduled = subject.knows("trigger") and subject.document.treatment_is_scheduled
    if is_scheduled and treatment.administration_step >= steps:
        message = f"The treatment is due at step {treatment.administration_step:,}, {ending}"
        yield Finding(("treatment", "administration_step"), message, (treatment.id,))
