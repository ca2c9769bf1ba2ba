"""Documents whose triggers do all that triggers can, differently for each seed."""

import pytest

from tests.support.documents import action, case, passage, source, trigger

# The annex sends the rat home after a while, on purpose.
allow_being_sent_on = pytest.mark.filterwarnings("ignore:.*arrival-retriggers")


def busy(ends=False):
    """Two rooms and an annex. Doors, odour, light and the rat's place all follow the rat."""
    document = case("two_rooms")
    document["arena"]["entry_points"] = [{"id": "back", "position": [30, 80], "heading": 300}]
    document["arenas"] = [
        {
            "id": "annex",
            "width": 30,
            "depth": 24,
            "regions": [{"id": "annex_floor", "rect": [0, 0, 30, 24]}],
            "entry_points": [{"id": "in", "position": [15, 12]}],
        }
    ]
    document["stimuli"].append(source("odour", (25, 5), 40, id="scent", arena="annex"))
    shut_for_a_while = [
        action("door", door="gate", open=False),
        action("door", door="gate", open=True, delay_s=1.3),
    ]
    triangle = {"polygon": [[0, 30], [30, 45], [0, 60]]}
    document["triggers"] = [
        trigger("slam", [44, 40, 12, 20], *shut_for_a_while, repeat=True),
        trigger("scent_off", triangle, action("source", source="food", active=False), repeat=True),
        trigger(
            "scent_on",
            triangle,
            action("source", source="food", active=True, delay_s=0.25),
            when="leave",
            repeat=True,
        ),
        trigger(
            "dim",
            "west",
            action("source", source="lamp", active=False),
            action("treatment"),
            when="stay",
            stay_s=7,
        ),
        trigger(
            "out",
            {"circle": [8, 92, 22]},
            action("mark", name="out"),
            passage("in", arena="annex"),
            repeat=True,
        ),
        trigger(
            "home", "annex_floor", passage("back", arena="main"), when="stay", stay_s=3, repeat=True
        ),
    ]
    if ends:
        document["triggers"].append(trigger("over", [0, 0, 100, 22], action("end", delay_s=0.5)))
    return document


def without_odour(document):
    """The rats of a batch then share their air, and run in whole blocks."""
    document["stimuli"] = [s for s in document["stimuli"] if s["type"] != "odour"]
    document["triggers"] = [t for t in document["triggers"] if not t["id"].startswith("scent")]
    return document


def with_shared_odour(document):
    """No trigger moves a door or an odour."""
    kept = [t for t in document["triggers"] if not t["id"].startswith(("scent", "slam"))]
    return document | {"triggers": kept}


def closed_loop_documents(ends):
    return {
        "own odour": busy(ends),
        "no odour": without_odour(busy(ends)),
        "shared odour": with_shared_odour(busy(ends)),
    }
