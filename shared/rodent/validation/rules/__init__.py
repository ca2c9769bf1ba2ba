"""The rules. Each file has a `CODE` that explains it, and a `check` of a subject."""

from collections.abc import Callable, Iterator
from typing import Protocol

from rodent.validation.findings import Code, Finding
from rodent.validation.rules import (
    arena_unreachable,
    arrival_retriggers,
    bridge_by_name_only,
    door_off_wall,
    door_too_narrow,
    door_wider_than_wall,
    effect_unused,
    elevation_mismatch,
    entry_point_blocked,
    entry_point_missing,
    event_after_end,
    outside_arena,
    passage_no_return,
    passage_pair_crowded,
    passage_unpaired,
    passages_overlap,
    ratio_of_ratios,
    region_cut_off,
    region_unreachable,
    start_blocked,
    stimulus_outside_arena,
    too_many_bins,
    treatment_not_set,
    trigger_unreachable,
)
from rodent.validation.subject import Subject


class Rule(Protocol):
    CODE: Code

    @property
    def check(self) -> Callable[[Subject], Iterator[Finding]]: ...


RULES: list[Rule] = [
    door_off_wall,
    door_wider_than_wall,
    outside_arena,
    start_blocked,
    entry_point_missing,
    entry_point_blocked,
    passage_pair_crowded,
    passages_overlap,
    ratio_of_ratios,
    passage_unpaired,
    passage_no_return,
    arrival_retriggers,
    arena_unreachable,
    region_unreachable,
    region_cut_off,
    trigger_unreachable,
    door_too_narrow,
    elevation_mismatch,
    stimulus_outside_arena,
    bridge_by_name_only,
    event_after_end,
    too_many_bins,
    treatment_not_set,
    effect_unused,
]
