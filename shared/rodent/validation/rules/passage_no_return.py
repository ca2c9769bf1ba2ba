"""A two-way passage without its way back."""

from collections.abc import Iterator

from rodent.schemas import Point, limits
from rodent.validation.findings import Code, Finding, Fix, put, unused_id
from rodent.validation.pairing import partners
from rodent.validation.placing import NoRepair, Placer
from rodent.validation.protocol import Passage, Watch
from rodent.validation.subject import Subject

CODE = Code(
    "passage-no-return",
    "warning",
    "broken-passage",
    "The other passage of a pair is missing, is disabled, or leads elsewhere.",
    "Creates the return passage, or pairs or enables one that is there. Unsafe.",
)


def check(subject: Subject) -> Iterator[Finding]:
    if not (subject.pairs and subject.knows("trigger", "rat")):
        return
    returns = _Returns(subject)
    for passage in subject.passages:
        pair = passage.action.pair
        if not (pair and passage.trigger.enabled) or passage.action.one_way:
            continue
        if len(subject.pairs[pair]) > 2:
            continue  # `passage-pair-crowded` comes first
        other = next((one for one in subject.pairs[pair] if one is not passage), None)
        if not (trouble := _trouble(passage, other)):
            continue
        try:
            fix, advice = returns.repair(passage, other), 'Give it one, or set "one_way" to true.'
        except NoRepair as why:
            fix, advice = None, str(why)
        yield Finding(
            (*passage.path, "pair"),
            f"{passage.name} has no way back: {trouble}. {advice}",
            tuple(dict.fromkeys(one.trigger.id for one in (passage, other) if one)),
            fix,
        )


def _trouble(passage: Passage, other: Passage | None) -> str | None:
    if other is None:
        return f"no other passage has the pair id '{passage.action.pair}'"
    counterpart = f"its counterpart in trigger '{other.trigger.id}'"
    if other.origin is not passage.target or other.target is not passage.origin:
        route = f"from arena '{other.origin.arena.id}' to arena '{other.target.arena.id}'"
        return f"{counterpart} leads {route}"
    if not other.leads_back(passage):
        return f"{counterpart} leads to another part of arena '{other.target.arena.id}'"
    return None if other.trigger.enabled else f"{counterpart} is disabled"


class _Returns:
    """Makes ways back that do not clash with one another."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.placer, self.partners = subject, Placer(subject), partners(subject)
        self.triggers = {trigger.id for trigger in subject.document.triggers}
        self.pairs = set(subject.pairs)

    def repair(self, passage: Passage, other: Passage | None) -> Fix:
        if passage in self.partners:
            partner, _ = self.partners[passage]
            patch = [put((*partner.path, "pair"), passage.action.pair)]
            return Fix(f"Pair it with the passage of '{partner.trigger.id}'", False, patch)
        if other and other.leads_back(passage) and self._has_room(other.watch):
            patch = [put((*other.watch.path, "enabled"), True)]
            return Fix(f"Enable trigger '{other.trigger.id}'", False, patch)
        return self._create(passage, is_pair_taken=other is not None)

    def _has_room(self, watch: Watch) -> bool:
        """Whether enabling a trigger certainly sets no two passages against each other."""
        exits = self.subject.exits[watch.site]
        is_clear = not any(watch.ground.intersects(other.ground) for other in exits)
        return is_clear and len(watch.passages) == 1

    def _create(self, passage: Passage, is_pair_taken: bool) -> Fix:
        self.placer.begin()
        if len(self.triggers) >= limits.TRIGGERS:
            raise NoRepair(f"No trigger can be added: the limit is {limits.TRIGGERS}.")
        home, name = passage.origin, f"{passage.trigger.id[:80]}_return"
        arrival = _arrival(passage)
        departure = _arrival(passage.previous) if passage.previous else passage.watch
        entry = self.placer.entry_point(home, name, departure)
        zone = self.placer.zone(passage.target, arrival)
        patch = [*home.room_for("entry_points"), put((*home.path, "entry_points", "-"), entry)]
        pair = passage.action.pair
        if is_pair_taken:
            self.pairs.add(pair := unused_id(passage.trigger.id, self.pairs))
            patch.append(put((*passage.path, "pair"), pair))
        self.triggers.add(name := unused_id(name, self.triggers))
        back = {"type": "passage", "arena": home.arena.id, "entry_point": entry["id"], "pair": pair}
        trigger = {"id": name, "zone": zone, "repeat": True, "actions": [back]}
        patch.append(put(("triggers", "-"), trigger))
        title = f"Create the return passage '{name}' at {zone['circle'][:2]}"
        return Fix(f"{title} in arena '{zone['arena']}'", False, patch)


def _arrival(passage: Passage) -> Point:
    if not (passage.entry and passage.target.shut_floor.holds(passage.entry.position)):
        raise NoRepair("No repair is offered until its entry point is mended.")
    return passage.entry.position
