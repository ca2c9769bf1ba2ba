"""Checking documents that have never been seen, so that no cache helps."""

import itertools
import json

import rodent
from tests.benchmarks.arenas import four_rooms
from tests.benchmarks.timing import one_core, seconds

_FRESH = itertools.count()


def unseen_seconds(document):
    def check():
        document["arena"]["regions"][0]["label"] = str(next(_FRESH))
        return rodent.validate(json.dumps(document).encode())

    assert check().ok
    return seconds(check, repeats=3)


def measure():
    with one_core():
        times = {
            name: unseen_seconds(rodent.experiment(name).to_dict()) for name in rodent.templates()
        }
        slowest = max(times, key=times.get)
        yield f"The slowest preset, `{slowest}`", f"{times[slowest] * 1e3:.1f} ms", "under 20 ms"
        for scale, kind in ((4, "scattered"), (1, "so crowded that most floor is sealed")):
            taken = unseen_seconds(four_rooms(walls=500, scale=scale))
            yield f"500 walls, {kind}", f"{taken * 1e3:.0f} ms", "under 1 s"
        too_many = json.dumps(four_rooms(walls=10_000, scale=4)).encode()
        taken = seconds(lambda: rodent.validate(too_many))
        yield "Refusing 10,000 walls", f"{taken * 1e3:.0f} ms", "under 1 s"
