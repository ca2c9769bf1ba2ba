"""The geometric rules. Each file has a `CODE` that explains it, and a `check` of a subject."""

from collections.abc import Iterator
from typing import Protocol

from rodent.validation.findings import Code, Finding
from rodent.validation.rules import (
    bridge_by_name_only,
    door_off_wall,
    door_too_narrow,
    door_wider_than_wall,
    elevation_mismatch,
    event_after_end,
    outside_arena,
    region_cut_off,
    region_unreachable,
    start_blocked,
    stimulus_outside_arena,
)
from rodent.validation.subject import Subject


class Rule(Protocol):
    CODE: Code

    def check(self, subject: Subject) -> Iterator[Finding]: ...


RULES: list[Rule] = [
    door_off_wall,
    door_wider_than_wall,
    outside_arena,
    start_blocked,
    region_unreachable,
    region_cut_off,
    door_too_narrow,
    elevation_mismatch,
    stimulus_outside_arena,
    bridge_by_name_only,
    event_after_end,
]
