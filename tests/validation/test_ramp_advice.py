import pytest

import rodent
from tests.support.documents import document


@pytest.mark.parametrize(
    ("length", "ends", "advice"),
    [
        (29, ([30, 50], [60, 50]), "Ramp 'up' stops 1 cm short"),
        (30, ([60, 50], [30, 50]), "Ramp 'up' has its low_end at the deck"),
        (30, None, "arena.bridges lists both"),
    ],
)
def test_raised_floor_out_of_reach_is_told_what_its_ramp_lacks(length, ends, advice):
    regions = [
        {"id": "up", "kind": "ramp", "rect": [30, 43, length, 14]},
        {"id": "top", "kind": "platform", "elevation": 15, "rect": [60, 35, 30, 30]},
        {"id": "spot", "circle": [75, 50, 6]},
    ]
    ramps = [{"region": "up", "low_end": ends[0], "high_end": ends[1]}] if ends else []
    bridges = [{"id": "climb", "deck": ["top"], "ramps": ramps}] if ends else []
    report = rodent.validate(document(regions=regions, bridges=bridges))
    messages = {found.related[0]: found.message for found in report.warnings}
    assert advice in messages["top"]
    assert advice in messages["spot"]
