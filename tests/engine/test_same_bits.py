"""A run is a pure function of its document, seed and interventions."""

import json
import subprocess
import sys

import numpy as np
import pytest

import rodent
from rodent.analysis.summary import flatten_summary
from tests.engine import digests
from tests.support.arenas import SOURCE_KINDS, random_document
from tests.support.documents import (
    CLOSED_LOOP_PRESETS,
    PRESETS,
    build,
    case,
    divider,
    door,
    source,
    wall,
)
from tests.support.preparing import untraced
from tests.support.protocols import closed_loop_documents

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")

STEPS = 1000
FLAPPING = [{"step": step, "open": bool(step % 2)} for step in range(3, STEPS, 7)]
DOCUMENTS = {
    "two_rooms": case("two_rooms"),
    "mcsf": "mcsf",
    "random": random_document(3, regions=8, sources=SOURCE_KINDS, events=STEPS, dt=0.03),
    # Some rats hold this door up and some do not, so those of one batch differ in their doors.
    "cramped": build(
        (30, 30),
        (15, 15),
        walls=[wall((x, 0), (x, 30), f"at{x}") for x in (15, 10, 20)],
        doors=[door((15, 15), 20, wall="at15", events=FLAPPING), door((20, 8), 8, "b", "at20")],
        stimuli=[source(kind, (25, 20)) for kind in ("light", "sound", "odour")],
    ).to_dict(),
    **closed_loop_documents(ends=False),
}


@pytest.fixture(params=DOCUMENTS)
def experiment(request):
    return rodent.experiment(DOCUMENTS[request.param])


def bits(run):
    return run.digest(), run.summary()


def assert_in_batch(batch, run):
    row = batch.seeds.index(run.provenance["seed"])
    for name, value in flatten_summary(run.summary()).items():
        found = batch.columns[name][row]
        assert np.isnan(found) if value is None else found == value, name


def test_a_seed_gives_one_run_and_another_seed_another(experiment):
    first, again, other = (experiment.run(STEPS, seed=seed).digest() for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize(
    ("size", "workers"), [(1, 1), (7, 3), (9, 1), (128, 1), (131, 2), (300, 5)]
)
def test_a_seed_inside_any_batch(experiment, size, workers):
    seeds = [2**63 - 1 - 3 * number for number in range(size)]
    batch = experiment.run_batch(seeds, STEPS, workers=workers)
    for seed in {seeds[0], seeds[size // 3], seeds[size // 2], seeds[-1]}:
        assert_in_batch(batch, experiment.run(STEPS, seed=seed))


def test_summary_only(experiment):
    assert experiment.run(STEPS, summary_only=True).summary() == experiment.run(STEPS).summary()


def test_two_runs_stepped_in_turn_and_looked_at(experiment):
    simulations = {seed: experiment.start(seed=seed) for seed in (1, 2)}
    for step in range(STEPS):
        for simulation in simulations.values():
            simulation.step()
            if step % 100 == 7:
                simulation.change().sense([(10, 10)])
    for seed, simulation in simulations.items():
        assert bits(simulation.to_run()) == bits(experiment.run(STEPS, seed=seed))


@pytest.mark.parametrize("midway", [0, 1, 601])
def test_a_copy_goes_on_by_itself(experiment, midway):
    original = experiment.start().step(midway)
    twin, wayward = original.copy(), original.copy()
    original.step(STEPS - midway)
    wayward.change(
        doors=dict.fromkeys(wayward.doors, False),
        stimuli={name: {"position": wayward.position} for name in wayward.exposures},
        controller={"profile": "shelter_seeker"},
    ).step(50, action=(1, 1))
    twin.step(STEPS - midway)
    assert bits(twin.to_run()) == bits(original.to_run()) == bits(experiment.run(STEPS))


def test_recorded_actions_rebuild_a_run(experiment):
    run = experiment.run(STEPS)
    actions = run.to_dataframe()[["turn", "speed"]][1:]
    assert bits(experiment.start(seed=99).step(STEPS, action=actions).to_run()) == bits(run)


def test_changes_equal_scheduled_events(experiment):
    scheduled, changes = experiment.run(STEPS), {}
    for part in (*experiment.arena.doors, *experiment.document.stimuli):
        part.events = []
    for event in scheduled.events:
        if event["type"] in ("door", "source"):
            group, value = ("doors", "open") if event["type"] == "door" else ("stimuli", "active")
            change = changes.setdefault(event["step"], {})
            change.setdefault(group, {})[event["id"]] = event[value]
    assert bits(experiment.run(STEPS, changes=changes)) == bits(scheduled)


def test_changes_are_the_same_in_a_run_a_batch_and_by_hand():
    stimuli = [source("light", (80, 20)), source("odour", (80, 80))]
    experiment = build(walls=[divider()], doors=[door((50, 50))], stimuli=stimuli, dt=0.02)
    changes = {
        0: {"stimuli": {"light": False}},
        203: {"doors": {"gate": False}, "controller": {"profile": "explorer"}},
        611: {"stimuli": {"odour": {"position": (9, 9)}, "light": True}},
    }
    run, simulation = experiment.run(STEPS, changes=changes), experiment.start()
    for step, change in changes.items():
        simulation.step(step - simulation.steps_done).change(**change)
    assert bits(simulation.step(STEPS - 611).to_run()) == bits(run) != bits(experiment.run(STEPS))
    assert_in_batch(experiment.run_batch(range(20), STEPS, changes=changes), run)


def test_a_processor_without_vector_extensions():
    script = (
        "import json, sys, rodent\n"
        "for document in json.load(sys.stdin): print(rodent.experiment(document).run().digest())"
    )
    documents = [*DOCUMENTS.values(), *PRESETS]
    generic = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps(documents),
        env=untraced() | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert generic.stdout.split() == [rodent.experiment(each).run().digest() for each in documents]


@pytest.mark.parametrize("preset", PRESETS + CLOSED_LOOP_PRESETS)
def test_presets_keep_their_digests(preset):
    kept = json.loads(digests.FILE.read_text()).get(str(rodent.ENGINE_VERSION), {})
    assert digests.preset_digest(preset) == kept.get(preset), (
        f"'{preset}' no longer gives the bits of engine version {rodent.ENGINE_VERSION}. A changed "
        "digest means a new engine version: raise ENGINE_VERSION, then run "
        "`python -m tests.engine.digests`."
    )
