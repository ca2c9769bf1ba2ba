"""A ratio that names a ratio, which could lead in a circle."""

from collections.abc import Iterator

from rodent.schemas.readouts import Ratio
from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code("ratio-of-ratios", "error", "reference", "A ratio read-out names a ratio.")


def check(subject: Subject) -> Iterator[Finding]:
    listed = zip(subject.paths["readouts",], subject.document.readouts, strict=True)
    ratios = [(path, readout) for path, readout in listed if isinstance(readout, Ratio)]
    names = {ratio.id for _, ratio in ratios}
    for path, ratio in ratios:
        for field, terms in (("of", ratio.of), ("over", ratio.over)):
            for number, name in enumerate(terms):
                if name in names:
                    yield Finding(
                        (*path, field, number),
                        f"The ratio '{ratio.id}' names '{name}', which is a ratio too. "
                        "Name the times, distances or counts that it is made of.",
                        tuple(dict.fromkeys((ratio.id, name))),
                    )
