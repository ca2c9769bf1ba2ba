"""A pair id that more than two passages have."""

from collections.abc import Iterator

from rodent.validation.findings import Code, Finding
from rodent.validation.subject import Subject

CODE = Code("passage-pair-crowded", "error", "broken-passage", "Over two passages share a pair id.")


def check(subject: Subject) -> Iterator[Finding]:
    for pair, passages in subject.pairs.items():
        if len(passages) > 2:
            yield Finding(
                (*passages[2].path, "pair"),
                f"{len(passages)} passages share the pair id '{pair}', and a pair has two. No "
                "repair can tell which two belong together: give the others ids of their own.",
                tuple(dict.fromkeys(passage.trigger.id for passage in passages)),
                about=("pairs", pair),
            )
