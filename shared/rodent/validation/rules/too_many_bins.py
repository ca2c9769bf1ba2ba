"""Time bins so short that a run of the document's length would be refused."""

import math
from collections.abc import Iterator

from rodent.errors import RodentError
from rodent.schemas import limits
from rodent.schemas.readouts import count_bins
from rodent.validation.findings import Code, Finding, Fix, put
from rodent.validation.subject import Subject

CODE = Code(
    "too-many-bins",
    "warning",
    "schedule",
    f"A run of `simulation.steps` would have over {limits.BINS:,} time bins, and so be refused.",
    "Lengthens the bins. Unsafe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    clock, place = subject.document.simulation, ("simulation", "bin_s")
    if not subject.knows("simulation"):
        return
    try:
        count_bins(clock.steps * clock.dt, clock.bin_s)
    except RodentError as refusal:
        longer = math.ceil(clock.steps * clock.dt / limits.BINS)
        fix = Fix(f"Use bins of {longer:,} s", False, [put(place, longer)])
        yield Finding(place, str(refusal), fix=fix)
