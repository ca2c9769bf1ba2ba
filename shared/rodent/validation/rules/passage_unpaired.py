"""A passage that does not say whether there is a way back."""

from collections.abc import Iterator

from rodent.validation.findings import MOST_SEARCHES, Code, Finding, Fix, put, unused_id
from rodent.validation.pairing import lacks_pair, partners
from rodent.validation.protocol import Passage
from rodent.validation.subject import Subject

CODE = Code(
    "passage-unpaired",
    "warning",
    "broken-passage",
    "An enabled passage has no pair id, and is not marked `one_way`.",
    "Fills in a pair id, shared with the passage that leads back. Safe if just one does.",
)


def check(subject: Subject) -> Iterator[Finding]:
    unpaired = [*filter(lacks_pair, subject.passages)]
    matches = partners(subject) if unpaired else {}
    taken, fixes = set(subject.pairs), dict[Passage, Fix]()
    for number, passage in enumerate(unpaired):
        partner, is_sure = matches.get(passage, (None, False))
        both = [passage, partner] if partner else [passage]
        advice = 'Give it the pair id of its way back, or set "one_way" to true.'
        if not subject.knows("trigger"):
            advice += " No repair is offered until the triggers' errors are mended."
        elif number >= MOST_SEARCHES and not partner:
            advice += " A repair is offered once those above are mended."
        elif passage not in fixes:
            taken.add(pair := both[-1].action.pair or unused_id(passage.trigger.id, taken))
            patch = [put((*one.path, "pair"), pair) for one in both if not one.action.pair]
            whom = f"it and the passage of '{partner.trigger.id}'" if partner else "it"
            fixes[passage] = Fix(f"Give {whom} the pair id '{pair}'", is_sure, patch)
            if partner:
                title = f"Give it and the passage of '{passage.trigger.id}' the pair id '{pair}'"
                fixes[partner] = Fix(title, is_sure, patch)
        yield Finding(
            passage.path,
            f"{passage.name} does not say whether the rat can come back. {advice}",
            tuple(dict.fromkeys(one.trigger.id for one in both)),
            fixes.get(passage),
        )
