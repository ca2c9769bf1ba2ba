"""What the tests of validation share."""

import copy
import json
import random
import re

import jsonpatch

import rodent
from rodent.schemas.layout import format_json
from rodent.validation import Edit, EditBus
from rodent_presets import preset_paths
from tests.support.arenas import random_document
from tests.support.documents import PRESETS, case, document, wall

GONE = object()


def preset(name):
    return json.loads(preset_paths()[name].read_text(encoding="utf-8"))


def plain(value):
    """Return a copy with lists in place of tuples."""
    return json.loads(json.dumps(value))


def edited(original, changes):
    """Return a copy with a value set, or GONE, at each pointer."""
    steps = [
        {"op": "remove", "path": path}
        if value is GONE
        else {"op": "replace" if path[-1].isdigit() else "add", "path": path, "value": plain(value)}
        for path, value in changes.items()
    ]
    return jsonpatch.apply_patch(plain(original), steps)


def rooms(changes):
    """Return the two-room example with some changes."""
    return edited(case("two_rooms"), changes)


def strip(count, **fields):
    """Return rooms in a row, each sealed from the next, with the rat in the first."""
    return document(
        (20 * count, 40),
        (10, 20),
        regions=[{"id": f"room{n}", "rect": [20 * n, 0, 20, 40]} for n in range(count)],
        walls=[wall((20 * n, 0), (20 * n, 40), f"wall{n}") for n in range(1, count)],
        **fields,
    )


def codes(source):
    return [found.code for found in rodent.validate(source).diagnostics]


def only(source, code):
    (found,) = (d for d in rodent.validate(source).diagnostics if d.code == code)
    return found


def keys(diagnostics):
    return {found.key for found in diagnostics}


def as_text(value):
    return format_json(plain(value))


def covered(text, found):
    """Return the text that a diagnostic's span covers."""
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    first = starts[found.line - 1] + found.column - 1
    return text[first : starts[found.end_line - 1] + found.end_column - 1]


def mended(original, found):
    """Make a repair, check that it clears its fault and can be undone, and return the result."""
    bus = EditBus(original)
    undo = bus.apply(Edit("repair", found.repair.patch))
    result = bus.document
    assert result == jsonpatch.apply_patch(plain(original), found.repair.patch), found
    before, after = (rodent.validate(d).diagnostics for d in (original, result))
    # Faults that share a key are numbered, so one fewer is as good as none.
    stem = found.key.partition("#")[0]
    counts = [sum(d.key.partition("#")[0] == stem for d in side) for side in (before, after)]
    assert counts[1] < counts[0], (found, after)
    bus.apply(undo)
    assert bus.document == plain(original), found
    return result


def places(value):
    """Yield (holder, key) for everything in a document."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def sample(seed):
    """Return a preset, or a random arena, that has no errors."""
    if seed % 2:
        return preset(PRESETS[seed // 2 % len(PRESETS)])
    return plain(random_document(seed, regions=5, doors=4, sources=("sound", "floor")))


def misplaced(seed):
    """Return a document whose structure is sound, with mistakes in its geometry."""
    rng, made = random.Random(seed), sample(seed)
    arena = made["arena"]

    def nudge(point, by=None):
        by = by or rng.choice((3, 10, 60))
        point[:2] = (round(value + rng.uniform(-by, by), 1) for value in point[:2])

    def point():
        return [round(rng.uniform(-10, arena[side] + 10), 1) for side in ("width", "depth")]

    def shift(region):
        if "polygon" in region:
            dx = rng.uniform(-40, 40)
            region["polygon"] = [[x + dx, z] for x, z in region["polygon"]]
        else:
            nudge(region.get("rect") or region["circle"])

    def add_wall(_):
        walls = arena.setdefault("walls", [])
        walls.append(wall(point(), point(), f"extra{len(walls)}"))

    mistakes = [
        ("doors", lambda door: nudge(door["position"])),
        ("doors", lambda door: door.update(width=rng.choice((0.5, 4, 5, 90, 400)))),
        ("doors", lambda door: door.update(open=False, events=[])),
        ("doors", lambda door: door.update(events=[{"step": 0, "open": False}])),
        ("doors", lambda door: door.update(enabled=False)),
        ("walls", lambda item: nudge(item[rng.choice(("start", "end"))])),
        ("walls", lambda item: nudge(item["end"], 200)),
        ("regions", shift),
        ("regions", lambda region: region.update(elevation=rng.choice((0, 7)))),
        ("regions", lambda region: region.update(kind=rng.choice(("bridge", "platform", "ramp")))),
        ("stimuli", lambda source: nudge(source["position"], 300)),
        ("rat", lambda rat: rat.update(start=point())),
        ("rat", lambda rat: rat.update(radius=rng.choice((1, 4, 6)))),
        ("rat", add_wall),
    ]
    lists = arena | {"stimuli": made.get("stimuli"), "rat": [made["rat"]]}
    for name, mistake in rng.choices(mistakes, k=rng.randint(1, 4)):
        if lists.get(name):
            mistake(rng.choice(lists[name]))
    return made


def mistyped(seed, clean=None):
    """Return a document with one slip in a key or a name, and the document without it."""
    rng, clean = random.Random(seed), clean or sample(seed)
    made = copy.deepcopy(clean)
    names = ("wall", "region", "material", "wall_material", "door", "arena", "entry_point")
    holder, key = rng.choice([(h, k) for h, k in places(made) if isinstance(k, str)])

    def slip(word):
        at = rng.randrange(len(word))
        return word[:at] + word[at] + word[at:]

    if key in names and isinstance(holder[key], str):
        holder[key] = slip(holder[key])
    else:
        holder[slip(key)] = holder.pop(key)
    return made, clean


ODD_VALUES = (
    *(None, True, False, 0, -1, 1, 2, 0.001, 1e-300, 1e308, 10**400, -(10**30), 5000, 9999.5),
    *(float("nan"), float("inf"), "", " ", "12", "open", "unassigned", "\ud800", "\0", "鼠" * 200),
    *([], [[]], [0], [0, 0], [1, 1, 1], [None, None], [{}], ["a", "b"], [[0, 0]] * 3, "{0}", "-"),
    *({}, {"id": 1}, {"id": []}, {"id": "a"}, {"type": []}, {"[key]": {"[key]": 1}}, {"step": {}}),
    json.loads("[" * 30 + "]" * 30),
)
ODD_KEYS = ("", "-", "0", "a/b", "~", "[key]", "light", "state", "rubber", "id", "\udc00", "é")
ODD_KEYS += ("outline", "polygon", "circle", "rotation", "materials", "events", "default_state")


def garbled(seed, made=None):
    """Return a document with odd values and keys anywhere."""
    rng = random.Random(seed)
    made = made or (rooms({"/materials": {"rubber": {}}}) if seed % 3 == 0 else sample(seed))
    for _ in range(rng.randint(1, 5)):
        everything = list(places(made))
        if not everything:
            break
        outer = [(holder, key) for holder, key in everything if holder in (made, made.get("arena"))]
        holder, key = rng.choice(outer if rng.random() < 0.2 else everything)
        other, name = rng.choice(everything)
        value = copy.deepcopy(rng.choice((rng.choice(ODD_VALUES),) * 3 + (other[name],)))
        match rng.randrange(5), holder:
            case 0, _:
                del holder[key]
            case 1, dict():
                holder[rng.choice(ODD_KEYS)] = value
            case 1, list():
                holder.append(copy.deepcopy(holder[key]))
            case _:
                holder[key] = value
    return made
