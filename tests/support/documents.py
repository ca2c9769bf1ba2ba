"""Short ways to write experiment documents."""

import json
from pathlib import Path

import rodent

CASES = Path(__file__).parents[1] / "cases"
PRESETS = (
    *("mcsf", "complex_habitat", "four_room_arena", "light_dark_box", "open_field", "t_maze"),
    *("elevated_plus_maze", "y_maze", "radial_arm_maze", "barnes_maze"),
)
CLOSED_LOOP_PRESETS = ("t_maze_trials", "place_preference", "home_cage_open_field")
_TOP_LEVEL = {"stimuli", "materials", "controller", "treatment", "triggers", "arenas"}


def case(name):
    """Return an example document."""
    return json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))


def document(size=(100, 100), start=(20, 50), *, dt=0.1, rat=None, **fields):
    """Return a document. Fields of the arena are given beside those of the top level."""
    top = {name: fields.pop(name) for name in _TOP_LEVEL & fields.keys()}
    return {
        "simulation": {"dt": dt, **fields.pop("simulation", {})},
        "rat": {"start": start, **(rat or {})},
        "arena": {"width": size[0], "depth": size[1], **fields},
        **top,
    }


def build(*args, **fields):
    """Return the experiment of `document(...)`."""
    return rodent.experiment(document(*args, **fields))


def wall(start, end, id="wall", **fields):
    return {"id": id, "start": start, "end": end, **fields}


def door(position, width=12, id="gate", wall="wall", **fields):
    return {"id": id, "wall": wall, "position": position, "width": width, **fields}


def divider(**fields):
    """Return a wall down the middle of the usual floor."""
    return wall((50, 0), (50, 100), **fields)


def source(kind, position, radius=100, **fields):
    """Return a source named after its type, with an exposure of 1 where it stands."""
    given = {"id": kind, "type": kind, "position": position, "radius": radius}
    return given | {"intensity": 1000 if kind == "light" else 1} | fields


def trigger(id, place, *actions, **fields):
    """`place` is a region's id, a rect, or a whole zone."""
    where = (
        {"region": place}
        if isinstance(place, str)
        else {"zone": place if isinstance(place, dict) else {"rect": place}}
    )
    return {"id": id, **where, "actions": list(actions), **fields}


def action(kind, **fields):
    return {"type": kind, **fields}


def passage(entry_point, **fields):
    return action("passage", entry_point=entry_point, **{"one_way": "pair" not in fields} | fields)


def bridge(height=10, rotation=0, decimals=None):
    """Return the fields of a bridge 20 cm wide about [100, 100]: ramp, deck, ramp, 40 cm each."""

    def place(along, across):
        point = turned((100 + along, 100 + across), rotation)
        return point if decimals is None else [round(value, decimals) for value in point]

    def part(name, along, **fields):
        x, z = place(along, 0)
        return {"id": name, "rect": [x - 20, z - 10, 40, 20], "rotation": rotation, **fields}

    ramps = [
        {"region": name, "low_end": place(60 * side, 0), "high_end": place(20 * side, 0)}
        for name, side in (("up", -1), ("down", 1))
    ]
    return {
        "size": (200, 200),
        "regions": [
            part("deck", 0, kind="bridge", elevation=height),
            part("up", -40, kind="ramp"),
            part("down", 40, kind="ramp"),
        ],
        "bridges": [{"id": "span", "deck": ["deck"], "ramps": ramps}],
    }


def turned(point, degrees, about=(100, 100)):
    """Return a point turned clockwise, seen from above."""
    offset = complex(point[0] - about[0], point[1] - about[1]) * 1j ** (degrees / 90)
    return [about[0] + offset.real, about[1] + offset.imag]
