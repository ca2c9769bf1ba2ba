"""Work that is too large is refused before it starts, and the largest arenas still run."""

import tracemalloc

import pytest

import rodent
from rodent.schemas import limits
from tests.support.crowded import crowded_document
from tests.support.documents import build, source

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")


def test_a_recording_over_the_limit_is_refused_before_any_step():
    simulation = build().start()
    with pytest.raises(rodent.RodentError, match="summary only"):
        simulation.step(limits.STEPS)
    assert simulation.steps_done == 0
    assert simulation.step(10).to_run().digest() == build().run(10).digest()


def test_odour_work_over_the_limit_is_refused_before_any_step():
    experiment = build(stimuli=[source("odour", (50, 50), diffusion=1e6)])
    reports = []
    with pytest.raises(rodent.RodentError, match="Odour would need"):
        experiment.run(100_000, progress=reports.append)
    with pytest.raises(rodent.RodentError, match="Odour would need"):
        experiment.run_batch(range(300), 100_000, progress=reports.append)
    assert not reports


def test_tables_over_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "FIELD_TABLE_BYTES", 1_000_000)
    with pytest.raises(rodent.RodentError, match="too intricate"):
        rodent.experiment(crowded_document(walls=300, sources=3)).run(1)


@pytest.mark.parametrize(
    "sizes",
    [
        {"walls": limits.WALLS, "sources": 3},
        {"regions": limits.REGIONS},
        {"sources": limits.SOURCES, "side": 500},
    ],
    ids=["walls", "regions", "sources"],
)
def test_an_arena_at_a_limit_runs(sizes):
    summary = rodent.experiment(crowded_document(**sizes)).run(2000).summary()
    assert summary["distance_cm"] > 500
    assert sum(region["steps"] for region in summary["regions"].values()) == 2000


def test_the_memory_of_a_batch_does_not_grow_with_its_steps():
    experiment = rodent.experiment("t_maze")

    def peak(steps):
        tracemalloc.start()
        experiment.run_batch(range(8), steps, workers=1)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    experiment.run_batch(range(8), 1)
    # The allowance is for Python's own cache of attribute names, which fills with the calls.
    assert peak(1_000_000) < peak(10_000) + 300_000
