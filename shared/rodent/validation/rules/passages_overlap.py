"""Two passages that would take the rat from one spot to different places."""

from collections.abc import Iterator

from rodent.errors import shorten
from rodent.validation.findings import Code, Finding
from rodent.validation.protocol import Passage, Watch
from rodent.validation.subject import Subject

CODE = Code(
    "passages-overlap",
    "error",
    "broken-passage",
    "Two destinations from one spot: enabled triggers with the same condition share floor that "
    "the rat fits on, or one list has two passages with the same delay.",
)
_WHY_NONE = "No repair can tell which is meant"


def check(subject: Subject) -> Iterator[Finding]:
    for exits in subject.exits.values():
        for number, watch in enumerate(exits):
            yield from _in_one_list(watch)
            for earlier in exits[:number] if subject.knows("rat") else ():
                if rivals := _rivals(watch, earlier):
                    yield _across_triggers(*rivals)
                    break


def _in_one_list(watch: Watch) -> Iterator[Finding]:
    firsts: dict[int, Passage] = {}
    for passage in watch.passages:
        first = firsts.setdefault(passage.delay, passage)
        if first.destination != passage.destination:
            yield Finding(
                passage.path,
                f"Trigger '{watch.trigger.id}' sends the rat to {_end(first)} and to "
                f"{_end(passage)} at the same step. {_WHY_NONE}: remove one, or delay it.",
                (watch.trigger.id,),
                about=watch.path,
            )


def _rivals(one: Watch, other: Watch) -> tuple[Passage, Passage] | None:
    """Return two passages that compete: each trigger's first, or two that are due together."""
    conditions = {(w.trigger.when, max(w.steps(w.trigger.stay_s), 1)) for w in (one, other)}
    if len(conditions) > 1 or not one.shape.intersects(other.shape):
        return None
    due = {passage.delay: passage for passage in other.passages}
    together = ((passage, due[passage.delay]) for passage in one.passages if passage.delay in due)
    for ours, theirs in ((one.passages[0], other.passages[0]), *together):
        if ours.destination != theirs.destination:
            return (ours, theirs) if one.ground.intersects(other.ground) else None
    return None


def _across_triggers(later: Passage, earlier: Passage) -> Finding:
    watch, names = later.watch, (later.trigger.id, earlier.trigger.id)
    return Finding(
        (*watch.path, "zone" if watch.trigger.zone else "region"),
        f"Triggers '{names[0]}' and '{names[1]}' share floor, and send the rat to {_end(later)} "
        f"and to {_end(earlier)}. {_WHY_NONE}: draw them apart, or disable one.",
        names,
        about=("triggers", *sorted(names)),
    )


def _end(passage: Passage) -> str:
    arena, entry = passage.destination
    return f"{shorten(entry)} in arena '{arena}'"
