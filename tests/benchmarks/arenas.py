"""Large arenas to time."""

import json
from pathlib import Path

import numpy as np

from tests.support.documents import action, case, trigger

FOUR_ROOMS = Path(__file__).parents[1] / "cases" / "bench_four_rooms.json"


def four_rooms(walls=2, scale=1):
    """The benchmark arena, enlarged, with barriers at random places and angles up to `walls`."""
    document = json.loads(FOUR_ROOMS.read_text())
    arena, rat = document["arena"], document["rat"]
    for part in (arena, rat, *arena["regions"], *arena["walls"], *arena["doors"]):
        for name in part.keys() & {"rect", "start", "end", "position"}:
            part[name] = [value * scale for value in part[name]]
    for source in document["stimuli"]:
        source["position"] = [value * scale for value in source["position"]]
        source["radius"] *= scale
    arena["width"] = arena["depth"] = 100 * scale
    random = np.random.default_rng(0)
    while len(arena["walls"]) < walls:
        middle, angle = random.uniform(3, 97, 2) * scale, random.uniform(0, np.pi)
        half = np.array([np.cos(angle), np.sin(angle)]) * scale
        if np.hypot(*(middle - rat["start"])) > 4 * scale + 5:
            ends = {"start": (middle - half).tolist(), "end": (middle + half).tolist()}
            arena["walls"].append({"id": f"barrier_{len(arena['walls'])}", "thickness": 1, **ends})
    return document


def with_triggers(count, odour):
    """The four rooms, with repeating triggers: a door shuts for 2 s behind a rat that passes it."""
    document = case("bench_four_rooms")
    document["stimuli"] = [s for s in document["stimuli"] if odour or s["type"] != "odour"]

    def switch(name, place, when, source, active):
        return trigger(
            name, place, action("source", source=source, active=active), when=when, repeat=True
        )

    triggers = [
        trigger(
            door["id"],
            {"circle": [*door["position"], 8]},
            action("door", door=door["id"], open=False),
            action("door", door=door["id"], open=True, delay_s=2),
            when="leave",
            repeat=True,
        )
        for door in document["arena"]["doors"]
    ]
    triggers += [
        switch("lamp_on", "north_east", "enter", "lamp", True),
        switch("lamp_off", "north_east", "leave", "lamp", False),
        switch("tone_on", "south_west", "enter", "tone", True),
        switch("tone_off", "south_west", "leave", "tone", False),
        switch("corner", [0, 0, 20, 20], "enter", "lamp", True),
        switch("rest", "south_east", "stay", "tone", True) | {"stay_s": 5},
    ]
    return document | {"triggers": triggers[:count]}
