"""A document with two arenas and a two-way tube, and faults to put into it."""

import random
from typing import NamedTuple

from tests.support.documents import divider, document, door, source, wall
from tests.validation.support import GONE, edited, misplaced, plain

CAGE, OUT, BACK, NEW = "/arenas/0", "/triggers/0", "/triggers/1", "/triggers/-"
GO, RETURN, ARRIVAL = f"{OUT}/actions/1", f"{BACK}/actions/0", f"{CAGE}/entry_points/0"


def passage(entry_point, arena=None, **fields):
    given = {"type": "passage", "entry_point": entry_point, **({"arena": arena} if arena else {})}
    return given | (fields or {"one_way": True})


def trigger(id, rect, *actions, arena=None, **fields):
    zone = {"rect": rect, **({"arena": arena} if arena else {})}
    return {"id": id, "zone": zone, "actions": list(actions), **fields}


def linked(changes=None):
    """Each arena has a divider with a door. The tube joins the field's west to the cage's west."""
    made = document(
        regions=[{"id": "east", "rect": [50, 0, 50, 100]}, {"id": "mouth", "rect": [0, 0, 10, 10]}],
        walls=[divider()],
        doors=[door((50, 50))],
        entry_points=[{"id": "home", "position": [20, 20]}],
        stimuli=[source("sound", (110, 20), arena="cage")],
    )
    cage = {
        "id": "cage",
        "width": 120,
        "depth": 40,
        "regions": [{"id": "nest", "rect": [60, 0, 60, 40]}],
        "walls": [wall((60, 0), (60, 40), "screen")],
        "doors": [door((60, 20), id="flap", wall="screen")],
        "entry_points": [{"id": "inside", "position": [25, 20]}],
    }
    go = [{"type": "mark", "name": "left"}, passage("inside", "cage", pair="tube")]
    triggers = [
        {"id": "out", "region": "mouth", "repeat": True, "actions": go},
        trigger("back", [0, 15, 10, 10], passage("home", "main", pair="tube"), arena="cage"),
    ]
    return edited(made | {"arenas": [cage], "triggers": triggers}, changes or {})


class Case(NamedTuple):
    code: str
    changes: dict
    pointer: str
    words: str
    related: list
    safe: bool | None = None
    """Of its repair; None if it has none."""


def setting(code, pointer, value, *rest):
    return Case(code, {pointer: value}, pointer, *rest)


def action(code, field, made, *rest):
    """A fault in the last of three actions."""
    return Case(code, {f"{OUT}/actions/-": made}, f"{OUT}/actions/2{field}", *rest)


def added(code, pointer, made, *rest):
    return Case(code, {NEW: made}, f"/triggers/2{pointer}", *rest)


UNKNOWN, TWICE, MISSING = "unknown-reference", "duplicate-id", "entry-point-missing"
BLOCKED, OVERLAP, AGAIN = "entry-point-blocked", "passages-overlap", "arrival-retriggers"
NO_RETURN, NEVER = "passage-no-return", "trigger-unreachable"
SPOT, FLAP = f"{ARRIVAL}/position", f"{CAGE}/doors/0"
SHUT_FLAP = {f"{FLAP}/open": False}
OPEN_FLAP = {"type": "door", "door": "flap", "open": True}
HUSH = {"type": "source", "source": "suond", "active": False}
FAR = [70, 70, 10, 10]
CASES = [
    action(UNKNOWN, "/door", OPEN_FLAP | {"door": "flapp"}, "'flap'?", ["out", "flapp"], True),
    action(UNKNOWN, "/source", HUSH, "'sound'?", ["out", "suond"], True),
    action("invalid-value", "/type", {"type": "pasage"}, "Did you mean 'passage'?", ["out"]),
    action("treatment-not-set", "", {"type": "treatment"}, "no_treatment", ["out"]),
    setting(UNKNOWN, f"{GO}/arena", "cgae", "'cage'?", ["out", "cgae"], True),
    setting(UNKNOWN, f"{OUT}/region", "mout", "'mouth'?", ["out", "mout"], True),
    setting(UNKNOWN, f"{BACK}/zone/arena", "box", "main, cage", ["back", "box"]),
    setting(UNKNOWN, "/stimuli/0/arena", "Cage", "'cage'?", ["sound", "Cage"], True),
    setting(UNKNOWN, f"{FLAP}/wall", "wall", "in another arena", ["flap", "wall"], True),
    setting("invalid-value", f"{CAGE}/width", -1, "arenas['cage'].width", ["cage"]),
    Case(
        "invalid-value",
        {f"{BACK}/when": "stya", f"{BACK}/stay_s": 2},
        f"{BACK}/when",
        "'stay'?",
        ["back"],
    ),
    setting(TWICE, f"{BACK}/id", "out", "Another trigger", ["out"], True),
    setting(TWICE, f"{FLAP}/id", "gate", "all arenas", ["gate"], True),
    setting(TWICE, f"{CAGE}/regions/0/id", "mouth", "all arenas", ["mouth"], False),
    Case(
        TWICE,
        {f"{CAGE}/walls/0/id": "wall", f"{FLAP}/wall": "wall"},
        f"{CAGE}/walls/0/id",
        "Another wall",
        ["wall"],
        True,
    ),
    Case(
        TWICE,
        {f"{CAGE}/entry_points/-": {"id": "inside", "position": [40, 9]}},
        f"{CAGE}/entry_points/1/id",
        "Another entry point",
        ["inside"],
        False,
    ),
    setting(
        "door-off-wall", f"{FLAP}/position", [65, 20], "Arena 'cage'", ["flap", "screen"], True
    ),
    setting("outside-arena", f"{CAGE}/regions/0/rect", [60, 0, 60, 50], "10 cm", ["nest"], True),
    setting("stimulus-outside-arena", "/stimuli/0/position", [20, 60], "20 cm", ["sound"], False),
    Case("region-unreachable", SHUT_FLAP, f"{CAGE}/regions/0", "door", ["nest", "flap"], False),
    Case(
        "region-unreachable",
        {f"{CAGE}/doors": GONE},
        f"{CAGE}/regions/0",
        "wall 'screen'",
        ["nest", "screen"],
        False,
    ),
    setting(MISSING, f"{GO}/entry_point", "porch", "arena 'cage'", ["out", "porch"], False),
    setting(MISSING, f"{GO}/entry_point", "a porch!", "not have", ["out", "a porch!"], False),
    setting(MISSING, f"{RETURN}/entry_point", "hoem", "arena 'main'", ["back", "hoem"], True),
    setting(BLOCKED, SPOT, [25, 50], "10 cm off the floor", ["inside", "out"], False),
    setting(BLOCKED, SPOT, [25, 1], "outer wall", ["inside", "out"], True),
    setting(BLOCKED, SPOT, [59.5, 20], "closed", ["inside", "out", "flap", "screen"], False),
    added(
        "passage-pair-crowded",
        "/actions/0/pair",
        trigger("third", FAR, passage("inside", "cage", pair="tube")),
        "3 passages",
        ["out", "back", "third"],
    ),
    added(OVERLAP, "/zone", trigger("b", [5, 5, 9, 9], passage("home")), "No repair", ["b", "out"]),
    action(OVERLAP, "", passage("home"), "same step", ["out"]),
    added(
        "passage-unpaired",
        "/actions/0",
        trigger("hop", FAR, passage("home", one_way=False)),
        "one_way",
        ["hop"],
        False,
    ),
    Case(NO_RETURN, {BACK: GONE}, f"{GO}/pair", "no other passage", ["out"], False),
    Case(NO_RETURN, {f"{BACK}/enabled": False}, f"{GO}/pair", "disabled", ["out", "back"], False),
    Case(
        NO_RETURN,
        {RETURN: passage("inside", pair="tube", one_way=True)},
        f"{GO}/pair",
        "to arena 'cage'",
        ["out", "back"],
        False,
    ),
    setting(AGAIN, SPOT, [6, 20], "sent on", ["inside", "back", "out"], False),
    Case(
        AGAIN,
        {NEW: trigger("stray", [0, 0, 40, 100], passage("home"), when="leave")},
        GO,
        "fires on leaving",
        ["out", "stray"],
    ),
    Case("arena-unreachable", {"/triggers": GONE}, f"{CAGE}/id", "no passage", ["cage"]),
    Case(
        "arena-unreachable",
        {"/triggers/0/enabled": False, f"{RETURN}/one_way": True},
        f"{CAGE}/id",
        "disabled",
        ["cage", "out"],
    ),
    added(NEVER, "/zone", trigger("t", [200, 0, 9, 9]), "off the floor", ["t"]),
    added(NEVER, "/zone", trigger("t", [20, 0, 9, 2]), "fits nowhere", ["t"]),
    Case(
        NEVER,
        {BACK: trigger("t", [0, 0, 120, 40], when="leave", arena="cage"), f"{GO}/one_way": True},
        f"{BACK}/zone",
        "cannot leave",
        ["t"],
    ),
]


def tangled(seed):
    """Return a document of sound structure, with mistakes in its passages and its second arena."""
    rng, made = random.Random(seed), linked()
    if seed % 3 == 0:
        spare = misplaced(seed)["arena"]
        names = {item["id"] for item in made["arena"]["regions"]} | {"nest", "wall", "gate"}
        held = (item["id"] for f in ("regions", "walls", "doors") for item in spare.get(f, ()))
        made["arenas"] += [spare | {"id": "spare"}] if names.isdisjoint(held) else []
    arenas = [made["arena"] | {"id": "main"}, *made["arenas"]]

    def point(arena):
        return [round(rng.uniform(-5, arena[side] + 5), 1) for side in ("width", "depth")]

    for number in range(rng.randint(1, 4)):
        here, there = rng.choice(arenas), rng.choice(arenas)
        name = rng.choice(("home", "inside", f"entry{number}"))
        pairing = rng.choice(({"one_way": True}, {"one_way": False}, {"pair": f"p{number // 2}"}))
        condition = rng.choice(({}, {}, {"when": "leave"}, {"when": "stay", "stay_s": 1}))
        actions = [OPEN_FLAP, passage(name, there["id"], **pairing)][rng.randrange(2) :]
        rect, enabled = [*point(here), 15, 15], rng.random() > 0.2
        made["triggers"].append(
            trigger(f"t{number}", rect, *actions, arena=here["id"], enabled=enabled, **condition)
        )
    arena = rng.choice(arenas[:2])
    arena["entry_points"][0]["position"] = point(arena)
    arena["doors"][0]["open"] = rng.random() < 0.5
    return plain(made)


def chain(arenas, triggers):
    """Return arenas joined in a row by two-way passages, with further triggers that work doors."""
    floors, listed = [], []
    for n in range(arenas):
        entries = [{"id": "west", "position": [20, 50]}, {"id": "east", "position": [80, 50]}]
        floors.append(
            {"id": f"a{n}", "width": 100, "depth": 100, "entry_points": entries}
            | {"regions": [{"id": f"r{n}", "rect": [50, 0, 50, 100]}]}
            | {"walls": [divider(id=f"w{n}")]}
            | {"doors": [door((50, 50), id=f"d{n}", wall=f"w{n}", open=False)]}
        )
        if n:
            on, back = (
                passage("west", f"a{n}", pair=f"p{n}"),
                passage("east", f"a{n - 1}", pair=f"p{n}"),
            )
            listed.append(trigger(f"on{n}", [90, 45, 10, 10], on, arena=f"a{n - 1}"))
            listed.append(trigger(f"back{n}", [0, 45, 10, 10], back, arena=f"a{n}"))
    for n in range(triggers - len(listed)):
        opens = OPEN_FLAP | {"door": f"d{n % arenas}"}
        listed.append(trigger(f"t{n}", [10 + n / 10, 70, 9, 9], opens, arena=f"a{n % arenas}"))
    return plain(document() | {"arena": floors[0], "arenas": floors[1:], "triggers": listed})
