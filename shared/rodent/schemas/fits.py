"""What a fit of the baseline leaves in a document."""

from typing import Annotated, Any

from pydantic import Field

from rodent.schemas import limits
from rodent.schemas.base import Flag, Label, Model, Number, Seed

FIT_PARTS = 1000
"""A fit's progress adds up to this."""
MISSED_ABOVE = 0.2
"""A measure is missed if its relative error on the held-out data is larger."""


class FittedTrack(Model):
    file: Label | None
    sha256: Label
    duration_s: Number
    simulated: Flag
    held_out: Flag
    """Whether all of it was held out."""


class FittedMeasure(Model):
    """One measure, of the typical animal."""

    measure: Label
    fitted_to: Number
    held_out: Number
    simulated: Number
    error: Number
    """Between `simulated` and `held_out`, relative to the latter."""
    missed: Flag


class Fit(Model):
    """How the baseline was fitted, and how well it matched data that it had not seen."""

    tracks: Annotated[list[FittedTrack], Field(max_length=2 * limits.FIT_TRACKS)]
    seed: Seed
    parameters: Annotated[dict[Label, Number], Field(max_length=50)]
    """As they were fitted. The report holds only while the controller keeps them."""
    measures: Annotated[list[FittedMeasure], Field(max_length=50 + limits.REGIONS)]
    mean_error: Number
    """Over the measures of movement, which are all but the regions' shares."""
    own_error: Number
    """The same, for the data fitted to in place of the baseline: about the best to hope for."""


class FitResult(Model):
    """What a hosted fit made."""

    document: dict[str, Any]
    """The version that was fitted, with the fit in its `controller` and `rat`."""
    report: Fit
    """The document's `controller.fit`."""
    warnings: list[str]
