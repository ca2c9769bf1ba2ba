"""An assumed effect on a treatment that is no medicine."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code(
    "effect-unused",
    "warning",
    "schedule",
    "The treatment has an effect, but its condition is not `medicine`.",
)


def check(subject: Subject) -> Iterator[Finding]:
    treatment = subject.document.treatment
    if treatment.effect and not treatment.assumed_effect and subject.knows("treatment"):
        yield Finding(
            ("treatment", "effect"),
            f"The treatment's effect is left out, since its condition is '{treatment.condition}'. "
            "Set the condition to 'medicine', or remove the effect.",
            (treatment.id,),
        )
