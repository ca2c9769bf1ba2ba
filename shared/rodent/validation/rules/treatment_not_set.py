"""A trigger that gives a treatment which the document does not have."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code(
    "treatment-not-set",
    "warning",
    "schedule",
    "An enabled trigger gives the treatment, whose condition is `no_treatment`.",
)


def check(subject: Subject) -> Iterator[Finding]:
    if subject.document.treatment.condition != "no_treatment" or not subject.knows("treatment"):
        return
    for watch in subject.watches:
        for path, action in watch.actions() if watch.trigger.enabled else ():
            if action.type == "treatment":
                yield Finding(
                    path,
                    f"Trigger '{watch.trigger.id}' gives the treatment, but treatment.condition is "
                    "'no_treatment'. Only you can say which is meant: choose a condition, or "
                    "remove the action.",
                    (watch.trigger.id,),
                    about=watch.path,
                )
