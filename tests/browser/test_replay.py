"""Replaying stored runs."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import press, review
from tests.support.scene import NO_WEBGL, drawn

CHANGES = {100: {"doors": {"gate": False}, "stimuli": {"lamp": {"position": [60, 80]}}}}


@pytest.fixture
def run(deployment, team):
    """Made in Python, and uploaded."""
    hosted = deployment.login(team.lead.token).project(team.id).experiments()[0]
    made = hosted.run(steps=600, changes=CHANGES)
    made.save()
    return made


def test_a_link_from_python_opens_at_its_step_and_the_controls_move_it(visitor, team, run):
    rows = run.to_dataframe()
    page = visitor(team.lead).open(run.review_link(step=400))
    step = page.get_by_role("textbox", name="Step")

    def shows(number, gate_is_open):
        expect(step).to_have_value(str(number))
        scene, row = drawn(page, number), rows.iloc[number]
        assert scene["rat"]["position"] == pytest.approx([row.x, row.elevation, row.z], abs=1e-3)
        assert scene["doors"]["gate"] == gate_is_open

    shows(400, False)
    for source in ("lamp", "food"):
        bar = page.get_by_role("progressbar", name=f"Exposure to {source}")
        exposure = float(bar.get_attribute("aria-valuenow"))
        assert exposure == pytest.approx(100 * rows[f"{source}.exposure"][400], abs=1e-3)
    review(page, "replay")

    page.get_by_role("button", name="10 s: Placebo is given, and 2 more").click()
    shows(101, False)
    press(page, "Step back")
    shows(100, True)
    page.keyboard.press(".")
    expect(page).to_have_url(run.review_link(step=101))
    page.get_by_role("slider", name="Timeline").fill("590")
    press(page, "Play")
    shows(600, False)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    press(page, "Restart")
    shows(0, True)

    # A list or the timeline that was just used leaves the keys to the run and the cameras.
    for number, (role, name) in enumerate([("combobox", "Speed"), ("slider", "Timeline")], 1):
        page.get_by_role(role, name=name).focus()
        for key in (".", str(number + 1), "f"):
            page.keyboard.press(key)
        expect(page.get_by_role("button", name="Leave focus mode")).to_be_visible()
        page.keyboard.press("Escape")
        assert drawn(page, number)["camera"]["name"] == ["Fly", "Follow"][number - 1]

    press(page, "Fold the controls away")
    expect(step).to_be_hidden()
    press(page, "Focus mode")
    assert page.locator("canvas").bounding_box() == {"x": 0, "y": 0} | page.viewport_size
    expect(page.get_by_role("button", name="Step forward")).to_be_visible()
    expect(page.get_by_role("radio", name="Orbit")).to_be_hidden()


def test_without_webgl_the_plan_shows_the_run_and_its_field(visitor, team, run):
    observer = visitor(team.add("observer"))
    observer.context.add_init_script(NO_WEBGL)
    page = observer.open(run.review_link(step=300))
    row = run.to_dataframe().iloc[300]
    pose = """(rat) => {
        const {a, b, e, f} = rat.transform.baseVal.consolidate().matrix;
        return [e, f, Math.atan2(b, a)];
    }"""
    x, z, angle = page.locator("[data-kind=rat]").evaluate(pose)
    assert (x, z, math.degrees(angle) % 360) == pytest.approx(
        (row.x, row.z, row.heading % 360), abs=1e-2
    )
    expect(page.locator("[data-kind=door]")).to_have_attribute("data-open", "false")
    expect(page.get_by_role("button", name="Show it in 3D")).to_be_disabled()
    expect(page.get_by_role("button", name="Continue live from here")).to_be_disabled()

    page.get_by_role("combobox", name="Overlay").click()
    with page.expect_response("**/fields") as reply:
        page.get_by_role("option", name="Light").click()
    values = np.array(reply.value.json()["values"])
    brightest = np.array(np.unravel_index(values.argmax(), values.shape)) * 100 / len(values)
    assert brightest == pytest.approx([80, 60], abs=8)  # where the lamp was moved to
    expect(page.locator("[data-field=light]")).to_be_visible()
    review(page, "replay-plan")


def test_only_the_screens_that_draw_in_3d_load_its_code(visitor, team):
    user, scripts = visitor(team.lead), []
    user.context.on("response", lambda reply: reply.url.endswith(".js") and scripts.append(reply))

    def has_three():
        return any("WebGLRenderer" in script.text() for script in scripts)

    page = user.open(f"/runs/{team.run_id}/results")
    expect(page.get_by_role("link", name="CSV", exact=True)).to_be_visible()
    page.get_by_role("link", name="Two rooms", exact=True).first.click()
    page.get_by_role("link", name="Arena").click()
    expect(page.get_by_text("No problems")).to_be_visible()
    assert not has_three()
    page.get_by_role("link", name="Live").click()
    drawn(page)
    assert has_three()
