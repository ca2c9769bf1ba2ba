"""Triggers and passages, against paths that can be worked out by hand."""

import numpy as np
import pytest
import shapely

import rodent
from rodent.geometry.shapes import region_corners
from rodent.schemas import limits
from tests.engine.test_same_bits import assert_in_batch
from tests.support.documents import action, build, divider, door, passage, source, trigger
from tests.support.protocols import busy, closed_loop_documents

pytestmark = pytest.mark.filterwarnings("ignore::rodent.RodentWarning")
MARK = action("mark", name="here")


def walked(*triggers, steps=12, start=(10, 50), speed=1, **fields):
    """Walk east at 5 cm a step, so that row k is at x = 10 + 5 k."""
    simulation = build(start=start, triggers=list(triggers), **fields).start()
    return simulation.step(steps, action=(0, speed)).to_run()


def told(run, *kinds):
    return [(e["step"], e["id"]) for e in run.events if e["type"] in (kinds or ("trigger",))]


def test_entering_leaving_and_staying():
    band = [22, 0, 20, 100]
    run = walked(
        trigger("in", band),
        trigger("out", band, when="leave"),
        trigger("stays", band, when="stay", stay_s=0.3),
        trigger("never", band, when="stay", stay_s=0.4),
        trigger("off", band, enabled=False),
        trigger("begins_inside", [0, 0, 11, 100]),
    )
    assert told(run) == [(0, "begins_inside"), (3, "in"), (6, "stays"), (7, "out")]
    assert run.summary()["triggers"]["out"] == {"firings": 1, "first_firing_s": 0.7}
    assert run.summary()["triggers"]["off"] == {"firings": 0, "first_firing_s": None}


def test_a_region_counts_whole_whatever_is_drawn_on_it():
    regions = [{"id": "arm", "rect": [22, 0, 78, 100]}, {"id": "food", "circle": [40, 50, 6]}]
    run = walked(
        trigger("out", "arm", when="leave"), trigger("in", "arm", repeat=True), regions=regions
    )
    assert told(run) == [(3, "in")]


@pytest.mark.parametrize(("repeat", "steps"), [(False, [1]), (True, [1, 3, 5])])
def test_once_or_repeating(repeat, steps):
    teeth = [[[x, 10], [x, 90], [x + 4, 90], [x + 4, 10]] for x in (13, 23, 33)]
    comb = {"polygon": [[13, 0], *(corner for tooth in teeth for corner in tooth), [37, 0]]}
    assert [step for step, _ in told(walked(trigger("t", comb, repeat=repeat)))] == steps


@pytest.mark.parametrize(
    "zone",
    [
        {"rect": [51.3, 0, 0.001, 100]},
        {"rect": [51.3, 20, 0.001, 60], "rotation": 30},
        {"circle": [51.3, 50, 0.001]},
        {"polygon": [[51.3, 0], [51.301, 100], [51.3, 100]]},
    ],
)
def test_a_fast_rat_cannot_skip_a_thin_zone(zone):
    far = trigger("far", [70, 0, 0.001, 100])
    triggers = far, trigger("out", zone, when="leave"), trigger("in", zone)
    run = walked(*triggers, steps=1, dt=1, rat={"max_speed": 80})
    assert run.to_dataframe().x[1] == pytest.approx(90)
    assert told(run) == [(1, "in"), (1, "out"), (1, "far")]


def test_of_two_halves_the_rat_leaves_one_before_it_enters_the_other():
    run = walked(
        trigger("east", [32.1, 0, 60, 100], action("source", source="sound", active=True)),
        trigger(
            "west", [0, 0, 32.1, 100], action("source", source="sound", active=False), when="leave"
        ),
        stimuli=[source("sound", (50, 50))],
    )
    assert told(run) == [(5, "west"), (5, "east")]
    assert run.to_dataframe()["sound.active"].all()


@pytest.mark.parametrize(("seed", "dt"), [(1, 0.1), (2, 0.5), (3, 1.0)])
def test_firings_are_the_crossings_of_the_recorded_path(seed, dt):
    random = np.random.default_rng(seed)
    zones = []
    for x, z, size in random.uniform((10, 10, 0.01), (70, 70, 25), (4, 3)).tolist():
        star = [
            (x + 15 + r * np.cos(a), z + 15 + r * np.sin(a))
            for a, r in zip(np.arange(10) * np.pi / 5, [14, 3] * 5, strict=True)
        ]
        zones += [
            {"rect": [x, z, size, 0.2]},
            {"rect": [z, x, 20, size], "rotation": 9 * size},
            {"polygon": star},
        ]
    triggers = [trigger(f"t{n}", zone, repeat=True) for n, zone in enumerate(zones)]
    exp = build(
        dt=dt, triggers=triggers, controller={"parameters": {"wall_following": 0, "run_speed": 40}}
    )
    run = exp.run(1500, seed=seed)
    path = run.to_dataframe()[["x", "z"]].to_numpy()
    moves = shapely.linestrings(np.stack([path[:-1], path[1:]], axis=1))
    for name, watched in exp.triggers.items():
        shape = shapely.Polygon(region_corners(watched.zone))
        inside = shapely.intersects_xy(shape, *path.T)
        pieces = shapely.get_num_geometries(
            parts := shapely.intersection(moves, shape)
        ) * ~shapely.is_empty(parts)
        entries = np.where(shapely.length(moves) > 0, pieces - inside[:-1], 0)
        expected = [0] * int(inside[0]) + np.repeat(np.arange(1, 1501), entries).tolist()
        assert [step for step, fired in told(run) if fired == name] == expected
    assert len(told(run)) > 50


def test_actions_come_in_order_after_their_delays():
    actions = [
        action("door", door="gate", open=True, delay_s=0.5),
        action("door", door="gate", open=False),
        action("source", source="light", active=False, delay_s=0.2),
        action("treatment", delay_s=0.2),
        action("door", door="idle", open=False),
        action("mark", name="too_late", delay_s=60),
    ]
    run = walked(
        trigger("t", [22, 0, 5, 100], *actions),
        walls=[divider()],
        doors=[door((50, 50)), door((50, 20), id="idle", enabled=False)],
        stimuli=[source("light", (20, 20))],
        treatment={"id": "saline", "condition": "placebo", "administration_step": 1},
    )
    assert told(run, "door", "source", "treatment", "mark") == [
        (3, "gate"),
        (5, "saline"),
        (5, "light"),
        (8, "gate"),
    ]
    assert run.events[1] == {
        "step": 3,
        "time": 0.3,
        "type": "door",
        "id": "gate",
        "origin": "trigger",
        "open": False,
        "trigger": "t",
    }
    rows = run.to_dataframe()
    assert rows["light.active"].tolist() == [True] * 6 + [False] * 7
    assert rows.x[8:10].tolist() == pytest.approx([46.5, 51.5], abs=1e-5)


def test_a_triggered_run_equals_one_with_the_same_changes_by_hand():
    document = busy()
    document["triggers"] = document["triggers"][:4]
    run, changes = rodent.experiment(document).run(3000), {}
    for event in run.events:
        if event["origin"] == "trigger" and event["type"] in ("door", "source"):
            kind, value = ("doors", "open") if event["type"] == "door" else ("stimuli", "active")
            changes.setdefault(event["step"], []).append({kind: {event["id"]: event[value]}})
    assert len(changes) > 10
    assert (
        rodent.experiment(document | {"triggers": []}).run(3000, changes=changes).digest()
        == run.digest()
    )


def test_triggers_that_only_mark_change_nothing(exp):
    plain = exp.run(2000)
    exp.triggers.add(**trigger("t", "east", MARK, repeat=True))
    assert exp.run(2000).digest() == plain.digest()


@pytest.mark.parametrize(("delay", "steps"), [(0, 3), (0.4, 7)])
def test_a_trigger_ends_the_run(delay, steps):
    run = walked(trigger("t", [22, 0, 5, 100], action("end", delay_s=delay), MARK))
    assert (run.summary()["steps"], run.provenance["steps"], len(run.to_dataframe())) == (
        steps,
        steps,
        steps + 1,
    )
    assert sorted(told(run, "end", "mark"), key=str) == sorted(
        [(3, "here"), (steps, None)], key=str
    )


@pytest.mark.parametrize("name", closed_loop_documents(ends=True))
@pytest.mark.parametrize(("size", "workers"), [(5, 1), (140, 2)])
def test_runs_of_a_batch_end_each_at_its_own_step(name, size, workers):
    exp, done = rodent.experiment(closed_loop_documents(ends=True)[name]), []
    changes = {150: {"stimuli": {"lamp": {"position": [20, 20]}}}, 590: {"doors": {"gate": False}}}
    batch = exp.run_batch(range(size), 600, changes=changes, workers=workers, progress=done.append)
    assert len(set(batch.columns["steps"].tolist())) > 3
    assert sum(done) == size * 600
    for seed in range(0, size, 1 + size // 20):
        assert_in_batch(batch, exp.run(600, seed=seed, changes=changes))


def test_a_passage_adds_no_distance_and_nothing_beyond_it_fires():
    annex = {
        "id": "annex",
        "width": 40,
        "depth": 60,
        "entry_points": [{"id": "in", "position": [20, 10], "heading": 90}],
        "regions": [{"id": "far", "rect": [0, 0, 40, 60]}],
    }
    run = walked(
        trigger("beyond", [24, 0, 0.5, 100]),
        trigger("tube", [22, 0, 1, 100], passage("in", arena="annex")),
        trigger("arrived", "far"),
        steps=5,
        arenas=[annex],
        stimuli=[source("sound", (20, 20), arena="annex")],
    )
    rows = run.to_dataframe()
    assert told(run, "trigger", "passage") == [(3, "tube"), (3, "in"), (3, "arrived")]
    assert rows.arena.tolist() == ["main"] * 4 + ["annex"] * 2
    assert rows[["x", "z"]][3:].to_numpy() == pytest.approx(
        np.array([[25, 50], [20, 15], [20, 20]])
    )
    assert run.summary()["distance_cm"] == pytest.approx(25)
    assert run.summary()["regions"]["far"] == pytest.approx(
        {"steps": 2, "time_s": 0.2, "distance_cm": 10, "entries": 1, "first_entry_s": 0.4}
    )
    assert rows["sound.exposure"].tolist() == pytest.approx([0, 0, 0, 0, 0.95, 1])
    assert rows["sound.distance"].tolist() == pytest.approx([np.nan] * 4 + [5, 0], nan_ok=True)


def test_passages_that_fire_one_another_stop_at_the_bound():
    entries = [{"id": "a", "position": [25, 50]}, {"id": "b", "position": [75, 50]}]
    run = walked(
        trigger("to_b", [22, 0, 20, 100], passage("b"), repeat=True),
        trigger("to_a", [70, 0, 20, 100], passage("a"), repeat=True),
        steps=4,
        entry_points=entries,
    )
    assert told(run, "passage") == [(3, "b"), (3, "a")] * (limits.JUMPS_A_STEP // 2)
    assert [(e["id"], e["limit"]) for e in run.events if e["type"] == "skipped"] == [
        ("to_b", "jumps_a_step")
    ]
    assert run.to_dataframe().x[4] == 30


def test_only_so_many_firings_wait_for_their_delays():
    late = action("mark", name="late", delay_s=10)
    loop = trigger("loop", [12, 0, 9, 100], passage("back"), repeat=True)
    counted = trigger("counted", [11, 0, 9, 100], late, repeat=True)
    run = walked(loop, counted, steps=102, entry_points=[{"id": "back", "position": [10, 50]}])
    fired = [step for step, name in told(run) if name == "counted"]
    assert fired == [*range(1, limits.WAITING_FIRINGS + 1), 102]
    assert told(run, "mark") == [(101, "late"), (102, "late")]
    assert len(told(run, "skipped")) == 102 - len(fired)


def test_a_long_log_is_whole_and_an_endless_one_is_refused(monkeypatch):
    loop = trigger("loop", [12, 0, 9, 100], passage("back"), MARK, repeat=True)
    fields = {"entry_points": [{"id": "back", "position": [10, 50]}]}
    assert told(walked(loop, steps=5000, **fields)) == [(step, "loop") for step in range(1, 5001)]
    monkeypatch.setattr(limits, "TRIGGER_EVENTS", 10_000)
    with pytest.raises(rodent.RodentError, match="over 10,000 events"):
        walked(loop, steps=5000, **fields)


@pytest.mark.parametrize("height", [0, 40])
def test_each_arena_has_fields_of_its_own(height):
    floor = {"width": 60, "depth": 60, "wall_height": height, "wall_material": "wire_mesh"}
    kinds = [source(kind, (58, 20), 200) for kind in ("light", "sound", "odour")]
    kinds.append(source("light", (58, 20), 500, id="overhead", mount="overhead"))
    alone = build(
        start=(20, 20), size=(60, 60), stimuli=kinds, wall_height=height, wall_material="wire_mesh"
    )
    linked = alone.copy()
    linked.arenas.add(id="next", **floor)
    linked.arenas.add(id="last", **floor)
    moved = linked.copy()
    for placed in moved.stimuli.values():
        placed.arena = "last"
    points = np.random.default_rng(1).uniform(2.5, 57.5, (200, 2))
    expected = alone.sense(points, after_steps=200)
    for exp, arena in ((linked, None), (moved, "last")):
        own, other = (exp.sense(points, after_steps=200, arena=name) for name in (arena, "next"))
        for name, exposures in expected.items():
            assert own[name] == pytest.approx(exposures, abs=1e-5), name
            assert not other[name].any(), name


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
def test_a_run_through_linked_arenas_is_read_back(suffix, tmp_path):
    run = rodent.experiment(busy()).run(1500)
    assert set(run.to_dataframe().arena) == {"main", "annex"}
    again = rodent.load_run(run.export(tmp_path / f"run{suffix}"))
    assert (again.digest(), again.events, again.summary()) == (
        run.digest(),
        run.events,
        run.summary(),
    )


def test_a_plotted_path_never_joins_two_arenas():
    run = rodent.experiment("home_cage_open_field").run()
    (line,) = (c for c in run.plot().axes[0].collections if c.get_array() is not None)
    lengths = np.concatenate(
        [np.hypot(*np.diff(piece.vertices, axis=0).T) for piece in line.get_paths()]
    )
    assert np.nanmax(lengths) <= 5
    assert np.isnan(lengths).sum() == 2 * len(told(run, "passage")) > 0


def test_the_t_maze_runs_whole_trials_and_the_tone_follows_the_rat():
    for seed in range(5):
        run = rodent.experiment("t_maze_trials").run(seed=seed)
        regions = run.to_dataframe().region
        for step, side in told(run, "mark"):
            assert set(regions[step : step + 101]) == {f"{side}_arm"}
            assert set(regions[step + 101 : step + 151]) <= {"start_box"}
        assert len(told(run, "mark")) > 10
    rows = rodent.experiment("place_preference").run().to_dataframe()
    assert rows["tone.active"][1:].tolist() == (rows.x >= 40)[:-1].tolist()
