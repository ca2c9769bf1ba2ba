"""Following a rat through triggers and passages: live, in replay and in the results."""

import numpy as np
import pytest
from playwright.sync_api import expect

import rodent
from tests.support.browser import press, review
from tests.support.scene import drawn
from tests.support.team import ok
from tests.support.watching import (
    COARSE,
    at_step,
    cells,
    choose,
    painted,
    save_and_open,
    start,
    uploaded,
)


def arrivals(run):
    return [event["step"] + 1 for event in run.events if event["type"] == "passage"]


def scene_at(page, run, step):
    """Return what is drawn, once it is known to have the rat where the run has it."""
    scene, row = drawn(page, step), run.to_dataframe().iloc[step]
    assert scene["arena"] == row.get("arena", "main")
    assert scene["rat"]["position"] == pytest.approx([row.x, row.elevation, row.z], abs=0.01)
    return scene


def seek(page, run, step):
    page.get_by_role("slider", name="Timeline").fill(str(step))
    return scene_at(page, run, step)


def test_the_rat_is_followed_from_its_cage_to_the_field(visitor, team):
    exp = rodent.experiment("home_cage_open_field")
    ending = [{"type": "end", "delay_s": 40}]
    exp.triggers.add(id="timer", label="Timer", region="periphery", actions=ending)
    ok(team.save(exp.to_dict()))
    run = exp.run(1000)
    (arrival,), last = arrivals(run), run.summary()["steps"]
    page = visitor(team.lead, **COARSE).open(f"{team.experiment}/live")
    name = page.get_by_role("group", name="The rat's arena")

    start(page, 1000)
    at_step(page, 0)
    home = scene_at(page, run, 0)
    assert home["zones"] == {"to_field": pytest.approx([51, 13.5, 55, 21.5], abs=0.01)}
    assert set(home["sources"]) == {"cage_light", "bedding"}
    expect(name).to_have_text("Home cage")
    choose(page, "Overlay", "Light")
    choose(page, "Speed", "1000×")  # noqa: RUF001
    press(page, "Resume")
    expect(page.get_by_text("Ended by a trigger")).to_be_visible()
    field = scene_at(page, run, last)
    assert (set(field["zones"]), set(field["sources"])) == ({"to_home", "timer"}, {"field_light"})
    assert field["overlay"]
    # A ring of 2.5 cm round (10, 50), and an arrow along x.
    assert field["entries"] == {"tube_end": pytest.approx([7.5, 47.5, 15, 52.5], abs=0.01)}
    expect(name).to_have_text("Open field")
    events = page.get_by_role("group", name="Events")
    expect(events).to_contain_text("The rat arrives in Open field, at tube_end")
    review(page, "following-live")

    save_and_open(page)
    assert seek(page, run, arrival - 1)["trail"] > 0
    review(page, "following-cage")
    assert seek(page, run, arrival)["trail"] == 0
    with page.expect_response("**/fields") as reply:
        choose(page, "Overlay", "Light")
    assert reply.value.json()["arena"] == "field"
    assert seek(page, run, 0)["builds"] == 2
    press(page, "Show the plan")
    page.get_by_role("slider", name="Timeline").fill(str(arrival + 20))
    expect(page.locator("[data-kind=trigger]")).to_have_count(2)
    points = page.locator("svg[role=application] polyline").get_attribute("points").split()
    rows = run.to_dataframe()[1:]
    since = rows.loc[arrival : arrival + 20]
    assert points[::-1] == [f"{x:.1f},{z:.1f}" for x, z in zip(since.x, since.z, strict=True)]
    review(page, "following-plan")

    page.get_by_role("link", name="Results", exact=True).click()
    first = f"{(arrival - 1) / 10:g}"
    assert cells(page, "Firings by trigger") == [
        ["To the field", "1", first],
        ["Home", "0", "Never"],
        ["Timer", "1", first],
    ]
    for arena, label, size in (
        ("home", "Home cage", (35, 55)),
        ("field", "Open field", (100, 100)),
    ):
        heat, here = painted(page, f"Heat map of the run in {label}"), rows[rows.arena == arena]
        visits, *_ = np.histogram2d(here.z, here.x, heat.shape, [(0, side) for side in size])
        np.testing.assert_array_equal(heat, visits > 0)
    page.get_by_role("img", name="Path of the run in Home cage").scroll_into_view_if_needed()
    review(page, "following-results")


def test_a_trial_shuts_its_doors_and_the_way_back_is_not_drawn(visitor, team):
    exp = rodent.experiment("t_maze_trials")
    ok(team.save(exp.to_dict()))
    run = exp.run(260)
    (arrival,) = arrivals(run)
    page = visitor(team.lead, **COARSE).open(f"/runs/{uploaded(team, run)}")

    chosen = seek(page, run, arrival - 1)
    assert chosen["doors"] == {"start_door": 0, "left_door": 1, "right_door": 0}
    assert chosen["zones"]["right_choice"] == pytest.approx([63.5, 0, 110, 10], abs=0.01)
    review(page, "following-trial")
    back = seek(page, run, arrival)
    assert (back["trail"], back["doors"]) == (0, {"start_door": 0, "left_door": 1, "right_door": 1})

    page.get_by_role("link", name="Results", exact=True).click()
    assert [row[:2] for row in cells(page, "Events")[2:5]] == [
        ["right_door closes", "Trigger: Right choice"],
        ["start_door closes", "Trigger: Right choice"],
        ["The rat arrives at start", "Trigger: Right choice"],
    ]
    path = painted(page, "Path of the run")
    down, across = np.array(path.nonzero()) * 110 / path.shape[1]
    assert across.max() > 63.5
    assert down[across > 61].max() < 10  # a line back to the start box would leave the arm
    review(page, "following-trial-results")
