"""What can be told of a fit before any track is read."""

from rodent.errors import RodentError
from rodent.schemas import Document


def check_fittable(document: Document) -> None:
    if document.controller.model:
        raise RodentError("Only the baseline can be fitted. Set controller.model to None.")
    if document.arenas:
        raise RodentError(
            "A fit takes one arena. Fit an experiment that has only the filmed one, then give its "
            "controller to this one."
        )
