"""Large arenas to time."""

import json
from pathlib import Path

import numpy as np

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
