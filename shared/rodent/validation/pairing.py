"""Finds the passages that are each other's way back, and do not say so."""

from collections import defaultdict

import shapely

from rodent.validation.findings import MOST_SEARCHES
from rodent.validation.protocol import Passage
from rodent.validation.subject import Subject


def lacks_pair(passage: Passage) -> bool:
    return passage.trigger.enabled and not (passage.action.pair or passage.action.one_way)


def partners(subject: Subject) -> dict[Passage, tuple[Passage, bool]]:
    """Return the nearest way back of each, and whether neither had any other to choose from.

    One of the two has no pair id. The other may have one that no second passage shares.
    """
    lone = [p for p, *others in subject.pairs.values() if not (others or p.action.one_way)]
    unpaired = [*filter(lacks_pair, subject.passages)]
    by_route = defaultdict(list)
    for passage in (*unpaired, *(p for p in lone if p.trigger.enabled)):
        by_route[passage.origin, passage.target].append(passage)
    choices = [
        (one, other)
        for one in unpaired[:MOST_SEARCHES]
        for other in by_route[one.target, one.origin][: 4 * MOST_SEARCHES]
        if one.leads_back(other) and other.leads_back(one)
    ]
    rivals = defaultdict(set)
    for one, other in choices:
        rivals[one].add(other)
        rivals[other].add(one)
    found: dict[Passage, tuple[Passage, bool]] = {}
    for one, other in sorted(choices, key=lambda two: _gap(*two) + _gap(*two[::-1])):
        if one not in found and other not in found:
            is_sure = len(rivals[one]) == len(rivals[other]) == 1
            found |= {one: (other, is_sure), other: (one, is_sure)}
    return found


def _gap(arriving: Passage, leaving: Passage) -> float:
    entry = arriving.entry
    return leaving.watch.shape.distance(shapely.Point(entry.position)) if entry else 0.0
