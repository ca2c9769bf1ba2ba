"""A live run is the run that the library makes, however it is driven."""

import re
from pathlib import Path

import numpy as np
import pytest

import rodent
from rodent.client.connection import ServiceError
from rodent.errors import RodentError, RodentWarning
from tests.support.documents import action, passage, trigger
from tests.support.protocols import allow_being_sent_on, busy

# Step 600 also has a scheduled event.
CHANGES = {
    0: {"stimuli": {"lamp": False}},
    150: {"doors": {"gate": False}, "stimuli": {"lamp": True}},
    600: {"stimuli": {"tone": False, "food": {"position": [20, 80]}}},
    700: {"doors": {"gate": True}, "stimuli": {"lamp": {"position": [30, 30]}}},
}


def play(live, until=1000, after=-1, between=lambda: None):
    for step, change in CHANGES.items():
        if after < step < until:
            if step > live.state.step:
                live.step(step - live.state.step)
            between()
            live.change(**change)
            between()
    live.step(until - live.state.step)
    return live.save()


def unsigned(events):
    return [{key: value for key, value in event.items() if key != "author"} for event in events]


@pytest.fixture(params=["baseline", "model"])
def driver(request):
    return request.getfixturevalue("model") if request.param == "model" else None


def begin(hosted, driver, steps=1000):
    live = hosted.live(steps)
    if driver:
        live.change(model=driver)
    return live


def closed_loop():
    """Whatever drives it, the rat is in the annex for a while, and the run ends at step 900.

    It jumps and fires at steps that have interventions and scheduled events too.
    """
    document = busy()
    timed = [
        action("door", door="gate", open=False),
        action("source", source="food", active=False, delay_s=10),
        passage("in", arena="annex", delay_s=15),
        action("mark", name="cue", delay_s=60),
        passage("in", arena="annex", delay_s=64),
        action("end", delay_s=90),
    ]
    document["triggers"].append(trigger("clock", [20, 45, 10, 10], *timed))
    return document


@pytest.fixture
def linked(project):
    return project.create_experiment("Linked", document=closed_loop())


@pytest.mark.parametrize(("kind", "steps"), [("hosted", 1000), ("linked", 900)])
@allow_being_sent_on
def test_saved_continued_and_reconnected_runs_equal_the_local_one(
    project, kind, steps, driver, request
):
    hosted = request.getfixturevalue(kind)
    local = hosted.run(1000, changes=CHANGES, model=driver)
    assert local.summary()["steps"] == steps
    assert local.digest() != hosted.run(1000, model=driver).digest()
    with begin(hosted, driver) as live:
        live.show_field("odour")
        saved = play(live)
        assert live.events == saved.events
    assert (saved.digest(), saved.summary()) == (local.digest(), local.summary())
    assert unsigned(e for e in saved.events if e["type"] != "controller") == local.events

    with begin(hosted, driver) as live:
        assert play(live, between=live.close).digest() == local.digest()
        assert live.events == saved.events
    for middle in (600, 650):
        with project.continue_live(saved, middle) as live:
            again = play(live, after=middle - 1)
        assert (again.digest(), again.events) == (local.digest(), saved.events)


@allow_being_sent_on
def test_frames_follow_the_rat_into_an_arena_and_to_the_end(project, linked):
    local = linked.run(1000)
    rows = local.to_dataframe()
    with linked.live(1000) as live:
        live.show_field("scent")
        assert (live.state.arena, live.field.arena, np.max(live.field.values)) == (
            "main",
            "main",
            0,
        )
        for count, jumped, since in ((645, True, 641), (3, False, 646)):
            frame = live.step(count)
            path = rows[since : frame.step + 1]
            assert (frame.arena, frame.jumped) == ("annex", jumped)
            assert frame.trail == list(zip(path.x, path.z, path.elevation, strict=True))
            assert (frame.x, frame.z) == frame.trail[-1][:2]
        assert (live.field.arena, np.shape(live.field.values)) == ("annex", (52, 64))
        assert np.max(live.field.values) > 0

        live.set_speed(1000)
        live.resume()
        list(live.frames())
        live.close()
        for frame in (live.state, live.resume(), live.step()):
            assert (frame.step, frame.ended, frame.running) == (900, True, False)
        saved = live.save()
        assert (saved.digest(), live.events) == (local.digest(), local.events)
        assert not live.reset().ended
        with pytest.raises(ServiceError, match="off the floor"):
            live.change(stimuli={"scent": {"position": [60, 60]}})
    with project.continue_live(saved, 900) as live:
        assert live.state.ended


def test_frames_and_fields_show_what_triggers_switch_and_its_events_play_it_back(client, linked):
    with linked.live() as live:
        before, after = live.step(100), live.step()
        assert (before.sources["food"].active, after.sources["food"].active) == (True, False)
        assert not after.doors["gate"]
        live.step(300)
        shown, changes = live.show_field("odour"), {}
        for event in live.events:
            if event["type"] in ("door", "source"):
                part, to = ("doors", "open") if "open" in event else ("stimuli", "active")
                changes.setdefault(event["step"], []).append({part: {event["id"]: event[to]}})

    def mapped(changes):
        asked = {"stimulus": "odour", "arena": shown.arena, "after_steps": 401, "cells": 64}
        asked |= {"document": linked.to_dict(), "changes": changes}
        return client.connection.call("POST", "/fields", json=asked)["values"]

    assert mapped(changes) == shown.values != mapped({})


def test_events_that_come_in_another_order_are_listed_as_a_saved_run_lists_them(linked):
    with linked.live() as live:
        live.change(controller={"profile": "explorer"})
        live.step(600)
        assert (live.events[-1]["step"], live.events[-1]["origin"]) == (600, "trigger")
        live.step()
        assert live.events == live.save().events


@pytest.mark.parametrize("speed", [30, 1000])
def test_speed_never_changes_a_result(hosted, driver, speed):
    with begin(hosted, driver, 200) as live:
        live.set_speed(speed)
        live.resume()
        live.change(doors={"gate": False})
        made_at = live.state.step
        list(live.frames())
        assert (live.state.step, live.state.running, live.state.speed) == (200, False, speed)
        local = hosted.run(200, changes={made_at: {"doors": {"gate": False}}}, model=driver)
        assert live.save().digest() == local.digest()


def test_frames_tell_the_recorded_path(hosted):
    rows = hosted.run(30, seed=3).to_dataframe()
    with hosted.live(30, seed=3) as live:
        trail = live.state.trail + live.step(7).trail + live.pause().trail + live.step(99).trail
        assert trail == list(zip(rows.x, rows.z, rows.elevation, strict=True))
        for name in ("step", "time", "x", "z", "heading", "region"):
            assert getattr(live.state, name) == rows[name].iloc[-1]
        assert live.state.sources["lamp"].exposure == rows["lamp.exposure"].iloc[-1]
        assert not live.resume().running
        assert live.change(doors={"gate": False}).doors == {"gate": False}


def test_a_stream_of_commands_does_not_hold_the_rat_still(hosted):
    with hosted.live(paused=False) as live:
        assert any(live.show_field(None) or live.state.step >= 3 for _ in range(5000))


def test_pause_reset_and_end(project, hosted, model):
    with hosted.live(paused=False) as live:
        next(live.frames())
        paused = live.pause()
        assert live.step().step == paused.step + 1 > 1
        live.change(model=model, doors={"gate": False})
        live.step(20)
        start = live.reset()
        assert (start.step, start.model, start.doors, live.events) == (0, None, {"gate": True}, [])
        with pytest.raises(ServiceError, match="no steps to save"):
            live.save()
        live.step(50)
        live.close()
        assert live.save().digest() == hosted.run(50).digest()
        assert [(found["id"], found["step"]) for found in project.live_runs()] == [(live.id, 50)]
        live.end()
        live.end()
        with pytest.raises(ServiceError, match="no such thing"):
            live.step()
    assert project.live_runs() == []


def test_switches_between_profile_and_model(client, project, hosted, model):
    def finish(live):
        live.step(100 - live.state.step)
        assert live.change(controller={"profile": "explorer"}).model is None
        live.step(50)
        live.close()
        return live.save()

    with hosted.live() as live:
        live.step(50)
        assert live.change(model=model).model.name == "Walker"
        saved = finish(live)
    rows = saved.to_dataframe()
    assert rows[:51].equals(hosted.run(50).to_dataframe())
    assert not rows[:101].equals(hosted.run(100).to_dataframe())
    (named,) = saved.provenance["controller"]["models"]
    assert (named["name"], named["version"]) == ("Walker", 1)
    assert named["sha256"] == model.details["sha256"]
    assert [e["author"] for e in saved.events if e["type"] == "controller"] == [
        client.user["id"]
    ] * 2
    with project.continue_live(saved, 75) as live:
        assert finish(live).digest() == saved.digest()
        live.end()
    with pytest.raises(ServiceError, match="has used this model"):
        model.delete()


def test_a_model_without_an_episode_length_goes_on_as_it_began(project, hosted, layers):
    model = project.save_model("Timeless", layers)
    queued = hosted.submit_run(200, model=model).wait()
    with project.continue_live(queued, 100) as live:
        live.step(50)
        live.close()
        live.step(50)
        saved = live.save()
    assert saved.digest() == queued.digest()
    assert saved.provenance["controller"]["name"] == "Timeless"


def test_a_run_by_a_local_controller_goes_on_under_the_baseline(project, hosted):
    local = hosted.run(200, model=lambda observation: 1)
    with project.continue_live(local, 100) as live:
        live.step(50)
        saved = live.save()
    assert saved.to_dataframe()[:101].equals(local.to_dataframe()[:101])
    assert saved.provenance["changes"] == {"100": [{"controller": {"model": None}}]}
    with pytest.raises(ServiceError, match="steps 0 to 200"):
        project.continue_live(local, 201)
    with pytest.raises(ServiceError, match="at least 100"):
        project.continue_live(local, 100, steps=50)


def test_another_dt_is_pointed_out(project, hosted, layers):
    model = project.save_model("Quick", layers, dt=0.05)
    with hosted.live() as live, pytest.warns(RodentWarning, match="trained with dt 0.05"):
        live.change(model=model)


def test_a_refused_change_leaves_no_trace(hosted):
    refused = {
        "nope": {"doors": {"nope": True}},
        "off the floor": {"doors": {"gate": False}, "stimuli": {"lamp": {"position": [900, 5]}}},
        "no version 9": {"controller": {"model": {"name": "Absent", "version": 9}}},
        "changes nothing": {},
        "at most 65,536 bytes": {"doors": {f"door{n}": True for n in range(9000)}},
    }
    with hosted.live() as live:
        for reason, change in refused.items():
            with pytest.raises(RodentError, match=reason):
                live.change(**change)
        live.close()
        live.step(50)
        assert (live.save().digest(), live.events) == (hosted.run(50).digest(), [])


def centres(cells):
    along = (np.arange(cells) + 0.5) * 100 / cells
    return [[x, z] for z in along for x in along]


@pytest.mark.parametrize("after_steps", [0, 600, 700, 2500])
def test_fields_are_what_the_library_senses(client, hosted, after_steps):
    sensed = hosted.sense(centres(8), after_steps=after_steps)
    for stimulus, source in {"light": "lamp", "tone": "tone", "odour": "food"}.items():
        asked = {"stimulus": stimulus, "after_steps": after_steps, "cells": 8}
        found = client.connection.call(
            "POST", "/fields", json=asked | {"document": hosted.to_dict()}
        )
        assert np.ravel(found["values"]).tolist() == sensed[source].round(4).tolist()


def test_a_field_follows_the_changes_made_before_its_step(client, hosted):
    def brightest(after_steps):
        asked = {"document": hosted.to_dict(), "stimulus": "light", "after_steps": after_steps}
        asked["changes"] = {"50": [{"stimuli": {"lamp": False}}]}
        return np.max(client.connection.call("POST", "/fields", json=asked)["values"])

    assert brightest(0) == brightest(50) > brightest(51) == 0


@allow_being_sent_on
def test_a_field_is_of_one_arena_and_ignores_triggers(client, linked):
    def mapped(**asked):
        asked |= {"document": linked.to_dict(), "after_steps": 950, "cells": 5}
        return client.connection.call("POST", "/fields", json=asked)

    found = mapped(stimulus="scent", arena="annex")
    points = [[x, z] for z in range(3, 24, 6) for x in range(3, 30, 6)]
    sensed = linked.sense(points, after_steps=950, arena="annex")["scent"].round(4)
    assert (found["arena"], np.ravel(found["values"]).tolist()) == ("annex", sensed.tolist())
    assert sensed.max() > 0
    with pytest.raises(ServiceError, match="annex"):
        mapped(stimulus="odour", arena="annexe")


def test_the_overlay_follows_changes_reconnections_and_resets(hosted):
    with hosted.live() as live:
        lit = live.show_field("lamp").values
        assert np.ravel(lit).tolist() == hosted.sense(centres(64))["lamp"].round(4).tolist()
        with pytest.raises(ServiceError, match="lamp"):
            live.show_field("lamb")
        live.close()
        live.change(stimuli={"lamp": False})
        assert np.max(live.field.values) == 0
        live.reset()
        assert live.field.values == lit
        assert live.show_field(None) is None


def test_the_manuals_examples_run(deployment, layers):
    token = deployment.new_user()[1]
    project = deployment.login(token).create_project("Anxiety")
    project.create_experiment("Rooms", template="four_room_arena")
    project.save_model("Forager", layers)
    manual = (Path(__file__).parents[3] / "docs" / "live.md").read_text()
    names = {"URL": deployment.url, "TOKEN": token, "rodent": rodent}
    for example in re.findall(r"```py\n(.*?)```", manual, re.S):
        exec(example, names)
    names["lab"].connection.http.close()
    assert [run["origin"] for run in project.runs()] == ["live", "live"]


def test_a_document_that_names_a_model_is_run_by_it(hosted, model):
    hosted.controller.model = {"name": "Walker", "version": 1}
    with hosted.save().live(100) as live:
        live.step(30)
        live.reset()
        live.step(100)
        saved, local = live.save(), hosted.run(100)
    assert saved.digest() == local.digest()
    assert saved.provenance["controller"].items() >= local.provenance["controller"].items()


def test_a_model_chosen_after_a_first_change_acts_as_it_does_locally(hosted, model):
    change = {"stimuli": {"lamp": False, "tone": False, "food": {"position": [20, 80]}}}
    with hosted.live(50) as live:
        live.change(**change)
        live.change(model=model)
        live.step(50)
        assert live.save().digest() == hosted.run(50, changes={0: change}, model=model).digest()


def test_a_queued_model_keeps_the_other_first_changes(project, hosted, model, join):
    doors, response = {"doors": {"gate": False}}, {"light": {"preference": 0.9}}
    first = doors | {"controller": {"stimulus_response": response}}
    local = hosted.run(100, changes={0: first}, model=model)
    assert local.digest() != hosted.run(100, changes={0: doors}, model=model).digest()
    assert hosted.submit_run(100, changes={0: first}, model=model).wait().digest() == local.digest()

    first["controller"]["model"] = {"name": "Walker", "version": 1}
    queued = hosted.submit_run(100, changes={0: first}).wait()
    with join().project(project.id).continue_live(queued, 50) as live:
        live.step(50)
        assert live.save().digest() == queued.digest() == local.digest()


def test_a_run_goes_on_without_a_version_that_never_drove_it(project, hosted, model, layers):
    hosted.controller.model = {"name": "Walker", "version": 1}
    second = project.save_model("Walker", layers, episode_length=400)
    queued = hosted.save().submit_run(100, model=second).wait()
    model.delete()
    with project.continue_live(queued, 50) as live:
        with pytest.raises(ServiceError, match="no version 1"):
            live.reset()
        live.step(50)
        assert live.save().digest() == queued.digest()
